"""The album at one moment, with all that takes time to work out for a large one."""

from dataclasses import dataclass, field, replace
from datetime import date

from tagripple.gui.completion import Completer
from tagripple.gui.sheets import Sheet, by_event
from tagripple_core import Album, History, Photo, Round, Status, Watcher


@dataclass(frozen=True)
class Overview:
    photos: dict[str, Photo] = field(default_factory=dict)
    """As they were taken, with the undated ones last."""
    sheet: Sheet = field(default_factory=Sheet)
    days: tuple[date, date] | None = None
    """The first and the last on which a photo was taken."""
    tagged: int = 0
    """How many unanswered photos have tags."""
    completer: Completer = field(default_factory=Completer)
    history: History = field(default_factory=History)
    status: Status | None = None
    """None until the album is indexed."""
    round: Round | None = None


def glance(album: Album, watcher: Watcher) -> Overview:
    return _overview(album, album.glance(watcher, sample=True))


def survey(album: Album) -> Overview:
    return replace(
        _overview(album, album.photos()), status=album.status(), round=album.open_round()
    )


def _overview(album: Album, photos: list[Photo]) -> Overview:
    photos = sorted(photos, key=lambda photo: (photo.taken is None, photo.taken or 0))
    days = [photo.taken.date() for photo in photos if photo.taken]
    return Overview(
        photos={photo.file: photo for photo in photos},
        sheet=by_event(photos),
        days=(days[0], days[-1]) if days else None,
        tagged=sum(bool(photo.tags) and not photo.answered for photo in photos),
        completer=Completer(album.vocabulary()),
        history=album.history(),
    )
