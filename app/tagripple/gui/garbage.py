"""Collecting garbage on the main thread alone.

Python collects on whichever thread happens to allocate. A Qt object that is destroyed on a worker
can deadlock with the main thread, and a full collection of a large album takes several frames.
"""

import gc

from PySide6.QtCore import QObject, QTimer

_MILLISECONDS = 100


class GarbageCollector(QObject):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        gc.disable()
        self._timer = QTimer(self, interval=_MILLISECONDS)
        self._timer.timeout.connect(lambda: gc.collect(0))
        self._timer.start()

    def collect_soon(self) -> None:
        """All of it, for when an album has gone and a pause does not show."""
        QTimer.singleShot(_MILLISECONDS, self, gc.collect)

    def stop(self) -> None:
        self._timer.stop()
        gc.enable()
