"""Keeping track of an album's rounds."""

from collections.abc import Callable, Collection

from tagripple_core.library.albums import Albums, Exemplar
from tagripple_core.records import Round
from tagripple_core.workflows.indexing import Index

FIRST_ROUND_SIZE = 20
LATER_ROUND_SIZE = 10


class Rounds:
    """The rounds as they stand, for one set of answered photos. Photos are listing positions."""

    def __init__(
        self, albums: Albums, album_id: int, index: Index, answered: Collection[int]
    ) -> None:
        self._albums, self._album_id = albums, album_id
        self._index, self._answered = index, answered
        stored = albums.rounds(album_id)
        last = stored[-1] if stored else []
        self._done = [at for at in self._present(last, shelved=False) if at in answered]
        self._waiting = self._unanswered(last, shelved=False)
        self._shelved = self._unanswered(last, shelved=True)
        self.completed = len(stored) - bool(self._waiting)

    def current(self, size: int | None, choose: Callable[[set[int], int], list[int]]) -> Round:
        """The open round, or else a new one. With `size`, that many photos wait in it."""
        if self._waiting:
            done, queue = self._done, self._waiting + self._shelved
            size = size or len(self._waiting)
        else:
            done, queue = [], []
            size = size or (LATER_ROUND_SIZE if self._answered else FIRST_ROUND_SIZE)
        taken = {*self._answered, *queue}
        if len(queue) < size and not taken.issuperset(self._index.readable):
            queue = queue + choose(taken, size - len(queue))
        if not queue:
            return Round(self.completed, ())

        shots = self._index.listing.shots
        if queue[:size] != self._waiting:
            exemplars = [Exemplar(shots[at].ids[0]) for at in done + queue[:size]]
            exemplars += [Exemplar(shots[at].ids[0], shelved=True) for at in queue[size:]]
            self._albums.save_round(self._album_id, self.completed + 1, exemplars)
        return Round(
            self.completed + 1,
            photos=tuple(shots[at].name for at in queue[:size]),
            answered=tuple(shots[at].name for at in done),
        )

    def _present(self, exemplars: list[Exemplar], *, shelved: bool) -> list[int]:
        positions = self._index.listing.by_file_id
        ids = (exemplar.file_id for exemplar in exemplars if exemplar.shelved == shelved)
        return list(dict.fromkeys(positions[file_id] for file_id in ids if file_id in positions))

    def _unanswered(self, exemplars: list[Exemplar], *, shelved: bool) -> list[int]:
        return [
            at
            for at in self._present(exemplars, shelved=shelved)
            if at not in self._answered and at not in self._index.unreadable
        ]
