"""Choosing which photos to see."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import date

from PySide6.QtCore import QDate, QSignalBlocker, Signal
from PySide6.QtWidgets import QComboBox, QDateEdit, QFrame, QLineEdit

from tagripple.gui.text import tr
from tagripple.gui.views.browse.query import matcher, searchable
from tagripple.gui.widgets.building import Label, named, row
from tagripple_core import Photo, Source


def _with(source: Source) -> Callable[[Photo], bool]:
    return lambda photo: any(tag.source == source for tag in photo.tags)


_KINDS: dict[str, Callable[[Photo], bool]] = {
    tr("All photos"): lambda _: True,
    tr("Untagged"): lambda photo: not photo.tags,
    tr("With your tags"): _with(Source.USER),
    tr("With file tags"): _with(Source.FILE),
    tr("With guesses"): _with(Source.INFERRED),
    tr("Unreadable"): lambda photo: photo.problem is not None,
}


@dataclass(frozen=True)
class Filter:
    query: str
    kind: str
    days: tuple[date, date] | None

    def apply(self, photos: Iterable[Photo], staying: set[str]) -> list[Photo]:
        photos = list(photos)
        tests = [_KINDS[self.kind]]
        if self.query.strip():
            known = searchable(list({tag.name for photo in photos for tag in photo.tags}))
            tests.append(matcher(self.query, known))
        if days := self.days:
            tests.append(lambda p: p.taken is not None and days[0] <= p.taken.date() <= days[1])
        return [p for p in photos if p.file in staying or all(test(p) for test in tests)]


class FilterBar(QFrame):
    changed = Signal()
    searched = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "bar")
        self.query = QLineEdit(
            placeholderText=tr("Tags: dog or cat, not night"),
            clearButtonEnabled=True,
            maxLength=300,
        )
        self.query.textChanged.connect(self.changed)
        self.search = QLineEdit(placeholderText=tr("Search the pictures"), clearButtonEnabled=True)
        self.search.returnPressed.connect(lambda: self.searched.emit(self.search.text()))
        self.search.textChanged.connect(lambda text: None if text else self.searched.emit(""))
        self.kind = named(QComboBox(), tr("Which photos"))
        self.kind.addItems(list(_KINDS))
        self.kind.currentIndexChanged.connect(self.changed)
        self.first, self.last = (
            named(QDateEdit(), tr("First day")),
            named(QDateEdit(), tr("Last day")),
        )
        for edit in (self.first, self.last):
            edit.setCalendarPopup(True)
            edit.setDisplayFormat("yyyy-MM-dd")
            edit.setMinimumDate(QDate(100, 1, 1))
            edit.dateChanged.connect(self.changed)
        self._whole_span = (self.first.date(), self.last.date())
        self._dash = Label("–", "muted")
        fields = row(
            named(self.query, tr("Filter by tags")), named(self.search, tr("Search by text"))
        )
        self.setLayout(
            row(fields, self.kind, self.first, self._dash, self.last, margin=10, grow=fields)
        )

    @property
    def filter(self) -> Filter:
        span = (self.first.date(), self.last.date())
        first, last = (date(day.year(), day.month(), day.day()) for day in span)
        everything = span[0] <= self._whole_span[0] and span[1] >= self._whole_span[1]
        return Filter(
            self.query.text(), self.kind.currentText(), None if everything else (first, last)
        )

    def show_span(self, days: tuple[date, date] | None) -> None:
        """The album's first and last day. The date filter is off while it covers them."""
        for widget in (self.first, self._dash, self.last):
            widget.setVisible(days is not None)
        if days and self.filter.days is None:
            for edit, day in zip((self.first, self.last), days, strict=True):
                with QSignalBlocker(edit):
                    edit.setDate(QDate(day.year, day.month, day.day))
            self._whole_span = (self.first.date(), self.last.date())
