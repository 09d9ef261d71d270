"""One photo in the whole window."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent

from tagripple.gui.actions import Command, Handlers
from tagripple.gui.preferences import Preferences
from tagripple.gui.session import Session
from tagripple.gui.text import day_and_time, tr
from tagripple.gui.views.view import View
from tagripple.gui.widgets.building import STRETCH, ElidedLabel, Label, button, column, frame, row
from tagripple.gui.widgets.chips import Chip, ChipBox
from tagripple.gui.widgets.photo_canvas import ZOOM_STEP, PhotoCanvas
from tagripple_core import Source

Key = Qt.Key


class Viewer(View):
    closed = Signal(object)
    """With the file that was on show last."""

    def __init__(self, session: Session, preferences: Preferences) -> None:
        super().__init__(session, preferences)
        self._files: list[str] = []
        self._place = 0
        self.canvas = PhotoCanvas(session.pictures)
        self._name, self._details = ElidedLabel(role="strong"), Label(role="muted")
        self._chips = ChipBox(lambda _: None)
        back = button(tr("Back"), self._close)
        back.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        chips = column(STRETCH, self._chips, STRETCH, spacing=0)
        bar = row(
            back, 6, column(self._name, self._details, spacing=0), 16, chips, margin=10, grow=chips
        )
        self.setLayout(column(self.canvas, frame(bar, "panel"), spacing=0, grow=self.canvas))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def open(self, files: list[str], file: str) -> None:
        self._files, self._place = files, files.index(file)

    def handlers(self) -> Handlers:
        return {
            Command.PREVIOUS: partial(self._step, -1),
            Command.NEXT: partial(self._step, 1),
            Command.ZOOM_IN: partial(self.canvas.zoom_by, ZOOM_STEP),
            Command.ZOOM_OUT: partial(self.canvas.zoom_by, 1 / ZOOM_STEP),
        }

    def show_overview(self) -> None:
        if (photo := self.session.overview.photos.get(self._files[self._place])) is None:
            self._close()
            return
        self.canvas.show_photo(photo)
        self._name.setText(photo.file)
        self._details.setText(
            f"{day_and_time(photo.taken)}  ·  {self._place + 1} / {len(self._files)}"
        )
        self._chips.show_chips(
            [
                Chip(t.name, t.source, f"{t.confidence:.0%}" if t.source == Source.INFERRED else "")
                for t in photo.tags
            ]
        )
        for file in self._files[self._place : self._place + 2]:
            self.canvas.prefetch(file)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Key.Key_Left, Key.Key_Right):
            self._step(-1 if event.key() == Key.Key_Left else 1)
        elif event.key() in (Key.Key_Escape, Key.Key_Space, Key.Key_Return):
            self._close()
        else:
            event.ignore()

    def _step(self, by: int) -> None:
        self._place = min(max(self._place + by, 0), len(self._files) - 1)
        self.show_overview()

    def _close(self) -> None:
        self.closed.emit(self._files[self._place])
