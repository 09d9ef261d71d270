"""The graphs that tags spread along. A dense one would give every photo the commonest tags."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import sparse

from tagripple_core.arrays import Floats, Indices, in_blocks
from tagripple_core.machine import on_all_cores
from tagripple_core.tagging.cues import Cues, Likeness
from tagripple_core.tagging.recipe import Recipe

Graph = sparse.csr_array[Any, tuple[int, int]]


def build_graphs(photos: Cues, recipe: Recipe) -> list[Graph]:
    """Symmetric graphs among the photos, each with a mean degree of 1.

    The first follows all cues. Where there is context, one more mostly follows pixels, and one
    each mostly follows time, place or folder.
    """
    likeness = Likeness(photos, recipe)

    def link(rows: Indices) -> list[Graph]:
        links = []
        for similarity in _similarities(likeness, photos.of(rows), recipe):
            similarity[np.arange(len(rows)), rows] = 0
            links.append(strongest_links(similarity, recipe.neighbours, recipe.sharpness))
        return links

    blocks = on_all_cores(link, in_blocks(np.arange(len(photos))))
    directed = (Graph(sparse.vstack(parts)) for parts in zip(*blocks, strict=True))
    return [(w + w.T) * (len(photos) / max(2 * float(w.data.sum()), 1e-12)) for w in directed]


def outer_links(photos: Cues, anchors: Cues, recipe: Recipe) -> Graph:
    """For each photo, the shares that its nearest anchors have in it."""
    likeness = Likeness(anchors, recipe)

    def link(rows: Indices) -> Graph:
        similarity = next(_similarities(likeness, photos.of(rows), recipe))
        return strongest_links(similarity, recipe.neighbours, recipe.sharpness)

    links = Graph(sparse.vstack(on_all_cores(link, in_blocks(np.arange(len(photos))))))
    return Graph(sparse.diags_array(1 / links.sum(axis=1)) @ links)


def strongest_links(similarity: Floats, neighbours: int, sharpness: float) -> Graph:
    """Each row's highest similarities, raised to the power `sharpness`."""
    count = min(neighbours, similarity.shape[1])
    columns = np.argpartition(similarity, -count)[:, -count:]
    weights = np.take_along_axis(similarity, columns, axis=1).astype(float) ** sharpness
    starts = np.arange(len(similarity) + 1) * count
    return Graph((weights.ravel(), columns.ravel(), starts), shape=similarity.shape)


def _similarities(likeness: Likeness, photos: Cues, recipe: Recipe) -> Iterator[Floats]:
    visual = likeness.visual(photos)
    if not (contexts := [likeness.in_context(name, photos) for name in likeness.contexts]):
        yield visual
        return
    overall = np.mean(contexts, axis=0)
    weighted = [(recipe.general_weight, overall), (recipe.looks_weight, overall)]
    # Being close in context counts for more where the pictures agree as well.
    boost = 1 + 2 * visual
    for weight, context in weighted + [(recipe.context_weight, one) for one in contexts]:
        yield np.asarray(visual + weight * boost * context, np.float32)
