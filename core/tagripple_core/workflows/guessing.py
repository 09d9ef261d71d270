"""The engine's guesses for an album, worked out again only when their inputs change."""

import hashlib
import json
import threading
from collections.abc import Mapping
from dataclasses import astuple, dataclass
from typing import TYPE_CHECKING

from tagripple_core import tags
from tagripple_core.library.cache import Cache, Kind
from tagripple_core.library.decisions import Verdicts
from tagripple_core.records import Estimate
from tagripple_core.workflows.indexing import Index
from tagripple_core.workflows.testimony import Testimony, gather_testimony

if TYPE_CHECKING:
    from tagripple_core.workflows.learning import Learner


@dataclass(frozen=True)
class Guesses:
    by_photo: Mapping[int, Mapping[str, float]]
    """Confidences, by the photo's position in the listing and the tag's name."""
    judged: set[str]
    estimate: Estimate | None


NO_GUESSES = Guesses({}, set(), None)


class Guesser:
    def __init__(self, index: Index, cache: Cache, previous: "Guesser | None" = None) -> None:
        self.index = index
        self._cache = cache
        self._lock = threading.RLock()
        self._learner: Learner | None = None
        if previous and previous.index.digest == index.digest:
            self._learner = previous._learner

    @property
    def learner(self) -> "Learner":
        from tagripple_core.workflows.learning import Learner

        with self._lock:
            self._learner = self._learner or Learner(self.index, self._cache)
            return self._learner

    def choose(self, taken: set[int], count: int) -> list[int]:
        return self.learner.choose(taken, count)

    def guesses(self, verdicts: Mapping[int, Verdicts]) -> Guesses:
        testimony = gather_testimony(self.index, verdicts)
        if not testimony.answered and not testimony.vocabulary:
            return NO_GUESSES
        with self._lock:
            rows, estimate = self._remembered(testimony)
        return Guesses(
            by_photo=dict(zip(self.index.readable, rows, strict=True)),
            judged=tags.keys(testimony.vocabulary),
            estimate=estimate,
        )

    def _remembered(self, testimony: Testimony) -> tuple[list[dict[str, float]], Estimate | None]:
        """Each album has one slot in the cache, which starts with a digest of the inputs."""
        slot = ascii(str(self.index.listing.folder))
        inputs = hashlib.sha256(json.dumps([self.index.digest, testimony]).encode()).digest()
        stored = self._cache.get(Kind.GUESSES, [slot]).get(slot, b"")
        if stored.startswith(inputs):
            rows, numbers = json.loads(stored[len(inputs) :])
            return rows, Estimate(*numbers) if numbers else None
        rows, estimate = self.learner.infer(testimony)
        payload = json.dumps([rows, estimate and astuple(estimate)]).encode()
        self._cache.put([(Kind.GUESSES, slot, inputs + payload)])
        return rows, estimate
