"""The graphs that tags spread along. A dense one would give every photo the commonest tags."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from tagripple_core.arrays import Floats, Indices, in_blocks
from tagripple_core.tagging.cues import Likeness
from tagripple_core.tagging.recipe import Recipe

Graph = sparse.csr_array[np.float64, tuple[int, int]]


@dataclass(frozen=True)
class Graphs:
    general: Graph
    """Follows all cues at once."""
    special: list[Graph]
    """One that mostly follows pixels, and one for each of time, place and folder."""


def build_graphs(likeness: Likeness, photos: Indices, recipe: Recipe) -> Graphs:
    """Symmetric graphs among `photos`, each with a mean degree of 1."""
    blocks = []
    for rows in in_blocks(np.arange(len(photos))):
        links = []
        for similarity in _similarities(likeness, photos[rows], photos, recipe):
            similarity[np.arange(len(rows)), rows] = 0
            links.append(strongest_links(similarity, recipe.neighbours, recipe.sharpness))
        blocks.append(links)
    directed = (Graph(sparse.vstack(parts)) for parts in zip(*blocks, strict=True))
    general, *special = (
        (w + w.T) * (len(photos) / max(2 * float(w.data.sum()), 1e-12)) for w in directed
    )
    return Graphs(general, special)


def outer_links(likeness: Likeness, photos: Indices, anchors: Indices, recipe: Recipe) -> Graph:
    """For each photo, the shares that its nearest anchors have in it."""
    blocks = (next(_similarities(likeness, rows, anchors, recipe)) for rows in in_blocks(photos))
    links = Graph(
        sparse.vstack(
            [strongest_links(block, recipe.neighbours, recipe.sharpness) for block in blocks]
        )
    )
    return Graph(sparse.diags_array(1 / links.sum(axis=1)) @ links)


def strongest_links(similarity: Floats, neighbours: int, sharpness: float) -> Graph:
    """Each row's highest similarities, raised to the power `sharpness`."""
    count = min(neighbours, similarity.shape[1])
    columns = np.argpartition(similarity, -count)[:, -count:]
    weights = np.take_along_axis(similarity, columns, axis=1).astype(float) ** sharpness
    starts = np.arange(len(similarity) + 1) * count
    return Graph((weights.ravel(), columns.ravel(), starts), shape=similarity.shape)


def _similarities(
    likeness: Likeness, rows: Indices, columns: Indices, recipe: Recipe
) -> Iterator[Floats]:
    """The general similarity, then each special one."""
    visual = likeness.visual(rows, columns)
    contexts = [likeness.in_context(context, rows, columns) for context in likeness.contexts]
    # Being close in context counts for more where the pictures agree as well.
    boost = 1 + 2 * visual
    overall = sum(contexts, np.zeros_like(visual)) / np.float32(max(len(contexts), 1))
    weighted = [(recipe.asking_weight, overall), (recipe.looks_weight, overall)]
    for weight, context in weighted + [(recipe.context_weight, one) for one in contexts]:
        yield np.asarray(visual + weight * boost * context, np.float32)
