"""Running work off the main thread, and bringing its result back."""

import logging
import sys
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from tagripple_core import CancelledError, TagrippleError

Result = TypeVar("Result")


class Lane(QObject):
    """Runs jobs in order of arrival. Their callbacks run on the main thread."""

    failed = Signal(TagrippleError)
    """For the jobs that have no `otherwise` of their own."""
    _posted = Signal(object)

    def __init__(self, name: str, parent: QObject, threads: int = 1) -> None:
        super().__init__(parent)
        self._pool = ThreadPoolExecutor(threads, f"tagripple-{name}")
        self._newest: dict[Hashable, object] = {}
        self._closed = self._finishing = False
        self.pending = 0
        self._posted.connect(self._run, Qt.ConnectionType.QueuedConnection)

    def submit(
        self,
        work: Callable[[], Result],
        then: Callable[[Result], object] = lambda _: None,
        otherwise: Callable[[TagrippleError], object] | None = None,
        *,
        key: Hashable = None,
    ) -> None:
        """A job makes earlier ones with its `key` stale: they are skipped, or their result is."""
        ticket = object()
        key = ticket if key is None else key
        self._newest[key] = ticket
        self.pending += 1

        def finish(callback: Callable[[], object]) -> None:
            self.pending -= 1
            if self._newest.get(key) is ticket:
                del self._newest[key]
                callback()

        def run() -> None:
            callback: Callable[[], object] = lambda: None  # noqa: E731
            try:
                if self._newest.get(key) is ticket:
                    callback = partial(then, work())
            except TagrippleError as error:
                if self._finishing:  # A last edit has failed, which must not pass in silence.
                    logging.getLogger(__name__).error("While closing: %s", error)
                    self.failed.emit(error)
                callback = partial(otherwise or self.failed.emit, error)
            except Exception as error:
                self.post(partial(sys.excepthook, type(error), error, error.__traceback__))
                callback = partial(otherwise or self.failed.emit, CancelledError())
            self.post(partial(finish, callback))

        self._pool.submit(run)

    def drop(self, key: Hashable) -> None:
        self._newest.pop(key, None)

    def post(self, callback: Callable[[], object]) -> None:
        """From any thread, have something run on the main one."""
        self._posted.emit(callback)

    def close(self, *, finish_waiting_jobs: bool = False) -> None:
        """Stop delivering results. `join` then waits for the threads."""
        self._closed, self._finishing = True, finish_waiting_jobs
        self._pool.shutdown(wait=False, cancel_futures=not finish_waiting_jobs)

    def join(self) -> None:
        self._pool.shutdown()

    def _run(self, callback: Callable[[], object]) -> None:
        if not self._closed:
            callback()
