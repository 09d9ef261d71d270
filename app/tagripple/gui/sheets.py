"""Photos as grids show them: cells, in sections."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Literal, NamedTuple

from tagripple.gui.text import day, photo_count, tr
from tagripple_core import Photo, Source, tags

_GAP_BETWEEN_EVENTS = timedelta(hours=6)


class Cell(NamedTuple):
    file: str
    caption: str = ""
    mark: Literal["", "done", "guess"] = ""
    crop: tuple[float, float, float, float] | None = None
    """The part to show: left, top, width and height, in fractions of the photo."""


@dataclass
class Sheet:
    """What a grid shows. It takes time to make for a large album, so any thread may."""

    titles: list[str] = field(default_factory=list)
    sizes: list[int] = field(default_factory=list)
    cells: list[Cell] = field(default_factory=list)
    places: dict[str, int] = field(default_factory=dict)

    def add(self, title: str, cells: Sequence[Cell]) -> "Sheet":
        if cells:
            self.titles.append(title)
            self.sizes.append(len(cells))
            self.places.update((cell.file, at) for at, cell in enumerate(cells, len(self.cells)))
            self.cells += cells
        return self


def cell_of(photo: Photo) -> Cell:
    caption = ", ".join(tags.levels(tag.name)[-1] for tag in photo.tags)
    guessed = any(tag.source == Source.INFERRED for tag in photo.tags)
    return Cell(photo.file, caption, "done" if photo.answered else "guess" if guessed else "")


def by_event(photos: Iterable[Photo]) -> Sheet:
    """The photos come in the order in which they were taken, with the undated ones last."""
    events: list[list[Photo]] = []
    for photo in photos:
        if not events or _starts_event(events[-1][-1], photo):
            events.append([])
        events[-1].append(photo)
    sheet = Sheet()
    for event in events:
        sheet.add(_title(event), list(map(cell_of, event)))
    return sheet


def _starts_event(previous: Photo, photo: Photo) -> bool:
    if previous.taken and photo.taken:
        return photo.taken - previous.taken > _GAP_BETWEEN_EVENTS
    return previous.taken is not None


def _title(event: list[Photo]) -> str:
    ends = (day(photo.taken) if photo.taken else tr("Undated") for photo in (event[0], event[-1]))
    days = " – ".join(dict.fromkeys(ends))
    return f"{days}  ·  {photo_count(len(event))}" if len(event) > 3 else days
