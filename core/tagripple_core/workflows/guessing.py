"""Running the engine on an index, and only when its inputs have changed."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import msgpack

from tagripple_core.library.cache import Cache, Kind
from tagripple_core.workflows.guesses import Guesses
from tagripple_core.workflows.indexing import Index
from tagripple_core.workflows.latest import Latest
from tagripple_core.workflows.testimony import Testimony

if TYPE_CHECKING:
    from tagripple_core.workflows.learning import Learner


class Guesser:
    def __init__(
        self, index: Index, cache: Cache, models: Path, previous: "Guesser | None"
    ) -> None:
        self.index = index
        self._cache, self._models = cache, models
        self._lock = threading.RLock()
        self._learner: Learner | None = None
        self._latest = Latest[Guesses]()
        if previous and previous.index.digest == index.digest:
            self._lock, self._learner, self._latest = (
                previous._lock,
                previous._learner,
                previous._latest,
            )

    @contextmanager
    def learner(self) -> Iterator["Learner"]:
        """For one thread at a time. The album must have a readable photo."""
        from tagripple_core.workflows.learning import Learner

        with self._lock:
            self._learner = self._learner or Learner(self.index, self._cache, self._models)
            yield self._learner

    def guesses(self, testimony: Testimony) -> Guesses:
        if not (testimony.answers or testimony.yes or testimony.keywords):
            return Guesses()
        with self._lock:
            return self._latest.get((testimony,), lambda: self._through_cache(testimony))

    def _through_cache(self, testimony: Testimony) -> Guesses:
        def infer() -> bytes:
            with self.learner() as learner:
                return msgpack.encode(learner.guesses(testimony))

        inputs = msgpack.encode([self.index.digest, testimony])
        stored = self._cache.remember(Kind.GUESSES, self.index.listing.folder, inputs, infer)
        return msgpack.decode(stored, type=Guesses)
