"""A row of small photos: as many as fit, around the current one."""

from collections.abc import Collection, Sequence

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from tagripple.gui.pictures import Pictures
from tagripple.gui.sheets import Cell
from tagripple.gui.widgets.cells import paint_cell

_GAP = 6


class PhotoStrip(QWidget):
    clicked = Signal(object, Qt.KeyboardModifier)
    """With the photo's file."""

    def __init__(self, pictures: Pictures, side: int, name: str, *, centred: bool = False) -> None:
        super().__init__()
        self.cells: Sequence[Cell] = ()
        self._pictures, self._side, self._centred = pictures, side, centred
        self._current: str | None = None
        self._selected: Collection[str] = ()
        self.setAccessibleName(name)
        self.setFixedHeight(side + 2 * _GAP)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        pictures.arrived.connect(self.update)

    def show_cells(
        self, cells: Sequence[Cell], current: str | None = None, selected: Collection[str] = ()
    ) -> None:
        self.cells, self._current, self._selected = cells, current, selected
        self.update()

    def paintEvent(self, _: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHints(
                QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
            )
            for cell, box in self._places():
                pixmap = self._pictures.thumbnail(cell.file)
                selected, current = cell.file in self._selected, cell.file == self._current
                paint_cell(
                    painter, box, cell, pixmap, selected=selected, current=current, fill=True
                )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for cell, box in self._places():
            if box.contains(event.position().toPoint()):
                self.clicked.emit(cell.file, event.modifiers())

    def _places(self) -> list[tuple[Cell, QRect]]:
        step = self._side + _GAP
        room = max((self.width() + (-_GAP if self._centred else _GAP)) // step, 1)
        current = next((at for at, cell in enumerate(self.cells) if cell.file == self._current), 0)
        first = max(min(current - room // 2, len(self.cells) - room), 0)
        shown = self.cells[first : first + room]
        left = (self.width() - len(shown) * step + _GAP) // 2 if self._centred else 0
        return [
            (cell, QRect(left + at * step, _GAP, self._side, self._side))
            for at, cell in enumerate(shown)
        ]
