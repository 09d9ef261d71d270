"""Where an album's photos and tags become arrays for `tagging`, and its results come back."""

from collections.abc import Collection
from datetime import datetime
from functools import cached_property

import numpy as np

from tagripple_core.arrays import Flags, Indices
from tagripple_core.errors import TagrippleError
from tagripple_core.features import paper
from tagripple_core.library.cache import Cache, Kind
from tagripple_core.records import Estimate
from tagripple_core.tagging.graph import Graph
from tagripple_core.tagging.inference import Evidence, infer, tag_graph
from tagripple_core.tagging.similarity import Cues
from tagripple_core.workflows.indexing import Index
from tagripple_core.workflows.testimony import Testimony


class Learner:
    """Photos go in and out as positions in the listing; the arrays have the readable ones."""

    def __init__(self, index: Index, cache: Cache) -> None:
        self._positions = np.array(index.readable, np.intp)
        self.cues = _load_cues(index, cache)

    @cached_property
    def _graph(self) -> Graph:
        return tag_graph(self.cues)

    def choose(self, taken: Collection[int], count: int) -> list[int]:
        """The photos to ask about next, given those that are answered or asked already."""
        from tagripple_core.tagging.selection import select_exemplars

        earlier = self._rows(taken)
        candidates = np.setdiff1d(np.arange(len(self.cues)), earlier)
        chosen = select_exemplars(self.cues, self.cues.similarity, candidates, earlier, count)
        return [int(at) for at in self._positions[chosen]]

    def infer(self, testimony: Testimony) -> tuple[list[dict[str, float]], Estimate | None]:
        """The guesses for each readable photo, and their estimated F1."""
        guesses: list[dict[str, float]] = [{} for _ in self._positions]
        if not guesses:
            return guesses, None
        shape = (len(guesses), len(testimony.vocabulary))
        answered = np.isin(np.arange(len(guesses)), testimony.answered)
        evidence = Evidence(answered, _table(shape, testimony.yes), _table(shape, testimony.no))
        result = infer(self._graph, evidence)
        for row, column in np.argwhere(result.chosen & ~answered[:, None]).tolist():
            guesses[row][testimony.vocabulary[column]] = round(
                float(result.chances[row, column]), 3
            )
        return guesses, result.estimate

    def _rows(self, positions: Collection[int]) -> Indices:
        return np.flatnonzero(np.isin(self._positions, list(positions)))


def _load_cues(index: Index, cache: Cache) -> Cues:
    keys = [shot.picture_key for shot in index.readable_shots]
    if not keys:
        return Cues(np.empty((0, 0), np.float32), np.empty(0))
    stored = cache.get(Kind.PAPER_VECTOR, keys)
    if len(stored) < len(set(keys)):
        raise TagrippleError("The cache was emptied while the album was open. Scan it again.")
    vectors = np.frombuffer(b"".join(stored[key] for key in keys), np.float32)
    seconds = [
        (shot.taken - datetime.min).total_seconds() if shot.taken else np.nan
        for shot in index.readable_shots
    ]
    return Cues(paper.normalise(vectors.reshape(len(keys), -1)), np.array(seconds))


def _table(shape: tuple[int, int], cells: list[tuple[int, int]]) -> Flags:
    table = np.zeros(shape, bool)
    table[tuple(np.array(cells, np.intp).reshape(-1, 2).T)] = True
    return table
