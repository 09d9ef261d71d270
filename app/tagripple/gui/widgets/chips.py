"""Tags as chips. Their shape and mark tell their source, not their colour alone."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QAbstractButton, QSizePolicy, QWidget

from tagripple.gui.text import tag_path, tr
from tagripple.gui.theme import colour
from tagripple.gui.widgets.building import tooltip
from tagripple_core import Source

_GAP, _PADDING, _MARK = 6, 10, 16
_VCENTRE = Qt.AlignmentFlag.AlignVCenter


@dataclass(frozen=True)
class Chip:
    name: str
    source: Source | None
    """None for a tag that is only on offer."""
    note: str = ""
    """After the name: a confidence or a count."""
    key: str = ""
    """Before the name: the key that picks it."""
    removable: bool = False
    marked: bool = False


class _ChipButton(QAbstractButton):
    def __init__(self, chip: Chip, parent: QWidget) -> None:
        super().__init__(parent)
        self._chip = chip
        sources = {
            Source.USER: tr("yours"),
            Source.FILE: tr("from the file"),
            Source.INFERRED: tr("a guess"),
        }
        description = (
            f"{tag_path(chip.name)} ({sources[chip.source] if chip.source else tr('suggested')})"
        )
        self.setAccessibleName(description)
        self.setToolTip(tooltip(description))
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)

    def sizeHint(self) -> QSize:
        metrics = self.fontMetrics()
        text_width = metrics.horizontalAdvance(tag_path(self._chip.name)) + 2
        return QSize(self._before() + text_width + self._after(), metrics.height() + 10)

    def paintEvent(self, _: QPaintEvent) -> None:
        chip = self._chip
        outline = QRectF(self.rect()).adjusted(1, 1, -1, -1)
        fill = (
            {Source.USER: "tint", Source.FILE: "raised"}.get(chip.source)
            if chip.source
            else "raised"
        )
        lively = self.underMouse() or self.hasFocus() or chip.marked
        border = (
            "text"
            if lively
            else "accent"
            if chip.source in (Source.USER, Source.INFERRED)
            else "line"
        )
        dashes = Qt.PenStyle.DashLine if chip.source == Source.INFERRED else Qt.PenStyle.SolidLine
        radius = 3 if chip.source == Source.FILE else outline.height() / 2
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(colour(border), 1, dashes))
            painter.setBrush(colour(fill) if fill else Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(outline, radius, radius)
            name_box = self.rect().adjusted(self._before(), 0, -self._after(), 0)
            name = self.fontMetrics().elidedText(
                tag_path(chip.name), Qt.TextElideMode.ElideMiddle, name_box.width()
            )
            painter.setPen(colour("text"))
            painter.drawText(name_box, _VCENTRE, name)
            painter.setPen(colour("accent"))
            painter.drawText(self.rect().adjusted(_PADDING, 0, 0, 0), _VCENTRE, chip.key)
            painter.setPen(QPen(colour("muted"), 1.4))
            painter.drawText(
                self.rect().adjusted(name_box.right() + 5, 0, 0, 0), _VCENTRE, chip.note
            )
            if chip.removable:
                middle = QPointF(self.width() - _PADDING - 3, self.height() / 2)
                for arm in (QPointF(3, 3), QPointF(3, -3)):
                    painter.drawLine(middle - arm, middle + arm)

    def _before(self) -> int:
        return _PADDING + (
            self.fontMetrics().horizontalAdvance(self._chip.key) + _GAP if self._chip.key else 0
        )

    def _after(self) -> int:
        note = self.fontMetrics().horizontalAdvance(self._chip.note) + 4 if self._chip.note else 0
        return _PADDING + note + _MARK * self._chip.removable


class ChipBox(QWidget):
    """Chips that wrap like words."""

    def __init__(self, clicked: Callable[[Chip], object], *, focusable: bool = False) -> None:
        super().__init__()
        self.chips: Sequence[Chip] = ()
        self._clicked = clicked
        self._focus = Qt.FocusPolicy.TabFocus if focusable else Qt.FocusPolicy.NoFocus
        self._buttons: list[_ChipButton] = []
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def show_chips(self, chips: Sequence[Chip]) -> None:
        self.setVisible(bool(chips))
        if chips == self.chips:
            return
        self.chips = chips
        for old in self._buttons:
            old.hide()
            old.deleteLater()
        self._buttons = [_ChipButton(chip, self) for chip in chips]
        for chip, made in zip(chips, self._buttons, strict=True):
            made.setFocusPolicy(self._focus)
            made.clicked.connect(lambda _=False, chip=chip: self._clicked(chip))
            made.show()
        self._arrange()
        self.updateGeometry()

    def heightForWidth(self, width: int) -> int:
        return max((place.bottom() + 1 for place in self._places(width)), default=0)

    def resizeEvent(self, _: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        for made, place in zip(self._buttons, self._places(self.width()), strict=True):
            made.setGeometry(place)

    def _places(self, width: int) -> list[QRect]:
        places, x, y = [], 0, 0
        for size in (made.sizeHint() for made in self._buttons):
            if x and x + size.width() > width:
                x, y = 0, y + size.height() + _GAP - 2
            places.append(QRect(x, y, min(size.width(), width), size.height()))
            x += size.width() + _GAP - 2
        return places
