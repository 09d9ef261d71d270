"""An open album, as the views see it. All work on it happens in the background."""

import threading
import time
from collections.abc import Callable, Hashable
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QObject, Signal

from tagripple.gui.jobs import Lane
from tagripple.gui.overview import Overview, glance, survey
from tagripple.gui.pictures import Pictures
from tagripple_core import (
    Album,
    CancelledError,
    Progress,
    TagrippleError,
    Watcher,
)

Result = TypeVar("Result")

_SECONDS_BETWEEN_REPORTS = 0.05


class Session(QObject):
    changed = Signal()
    progressed = Signal(object)
    """With a Progress."""
    task_ended = Signal()
    edited = Signal()
    reversed = Signal(object)
    """With the Edit that was undone or redone, or None if there was none."""
    told = Signal(str)
    """With news for the user."""
    failed = Signal(TagrippleError)

    def __init__(self, album: Album, parent: QObject) -> None:
        super().__init__(parent)
        self.album = album
        self.overview = Overview()
        self.pictures = Pictures(album, self)
        self._indexed = False
        self._scans = 0
        self._stops: dict[threading.Event, Hashable] = {}
        # Edits have a lane of their own, so that they never wait for inference or an export.
        self._edits, self._work = Lane("edits", self), Lane("work", self)
        self._light, self._scanning = Lane("light", self), Lane("scanning", self)
        for lane in (self._edits, self._work, self._light):
            lane.failed.connect(self.failed)

    @property
    def is_idle(self) -> bool:
        return not (self._edits.pending or self._work.pending or self._light.pending or self.tasks)

    @property
    def tasks(self) -> int:
        """How many long tasks are running or waiting."""
        return len(self._stops)

    @property
    def stopped(self) -> bool:
        """Whether indexing was cancelled or has failed."""
        return self._scans > 0 and not self._indexed and not self.tasks

    def scan(self, engine: str | None, *, download: bool) -> None:
        """Show the photos as soon as they are listed, and the rest once they are indexed."""

        self.pictures.forget()

        def index(album: Album, watcher: Watcher) -> None:
            if not self._indexed:
                self._work.post(partial(self._show, glance(album, watcher)))
            self._indexed = False
            album.scan(engine, watcher, download=download, early=start_early)
            self._indexed = True

        def start_early() -> None:
            self._indexed = True
            self._work.post(self.refresh)

        self._scans += 1
        self.run(index, lane=self._scanning)

    def run(
        self,
        task: Callable[[Album, Watcher], Result],
        then: Callable[[Result], object] = lambda _: None,
        *,
        changes: bool = True,
        key: Hashable = None,
        lane: Lane | None = None,
    ) -> None:
        """Start a long task, with progress. `cancel` stops it, as does another with its `key`."""
        stop = threading.Event()
        self._stops[stop] = key
        for other, other_key in self._stops.items():
            if key is not None and key == other_key and other is not stop:
                other.set()

        def end(callback: Callable[[], object]) -> None:
            del self._stops[stop]
            if changes:
                self.refresh()
            callback()
            self.task_ended.emit()

        def fail(error: TagrippleError) -> None:
            end(lambda: None if isinstance(error, CancelledError) else self.failed.emit(error))

        watcher = Watcher(self._throttled(), stop.is_set)
        (lane or self._work).submit(
            lambda: task(self.album, watcher), lambda r: end(partial(then, r)), fail
        )

    def cancel(self) -> None:
        for stop in self._stops:
            stop.set()

    def edit(
        self,
        change: Callable[[Album], Result],
        then: Callable[[Result], object] = lambda _: None,
        otherwise: Callable[[], object] = lambda: None,
    ) -> None:
        """`then` runs once the change is on disk."""

        def succeed(result: Result) -> None:
            self.refresh()
            then(result)

        def fail(error: TagrippleError) -> None:
            self.refresh()
            otherwise()
            self.failed.emit(error)

        self._edits.submit(lambda: change(self.album), succeed, fail)
        self.edited.emit()

    def ask(
        self, key: Hashable, question: Callable[[Album], Result], then: Callable[[Result], object]
    ) -> None:
        """Only the newest question with this key is answered."""
        self._work.submit(lambda: question(self.album), then, key=key)

    def aside(
        self, key: Hashable, work: Callable[[], Result], then: Callable[[Result], object]
    ) -> None:
        """For quick work that needs no inference, and so need not wait for it."""
        self._light.submit(work, then, key=key)

    def undo(self) -> None:
        self.edit(Album.undo, self.reversed.emit)

    def redo(self) -> None:
        self.edit(Album.redo, self.reversed.emit)

    def refresh(self) -> None:
        def look(album: Album) -> Overview:
            return survey(album) if self._indexed else glance(album, Watcher())

        if self._indexed or self.overview.photos:
            self.ask("overview", look, self._show)

    def close(self) -> threading.Thread:
        """Returns at once, with the thread that lets the last edits finish and closes the album."""
        self.cancel()
        self._edits.close(finish_waiting_jobs=True)
        lanes = (self._work, self._light, self._scanning, *self.pictures.lanes)
        for lane in lanes:
            lane.close()

        def wind_down() -> None:
            for lane in (self._edits, *lanes):
                lane.join()
            self.album.close()

        closer = threading.Thread(target=wind_down, name="tagripple-close")
        closer.start()
        return closer

    def _show(self, overview: Overview) -> None:
        if self._edits.pending and self.overview.photos:
            return  # It may be from before that edit, which brings a new one when it is done.
        self.overview = overview
        self.changed.emit()

    def _throttled(self) -> Callable[[Progress], None]:
        last = 0.0

        def report(progress: Progress) -> None:
            nonlocal last
            if time.monotonic() - last > _SECONDS_BETWEEN_REPORTS:
                last = time.monotonic()
                self._work.post(partial(self.progressed.emit, progress))

        return report
