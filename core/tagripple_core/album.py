"""The one door to the engine, for the window, the command line and Python programs."""

import os
import threading
from collections.abc import Iterable, Mapping
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING, Self

from tagripple_core import tags
from tagripple_core.errors import TagrippleError
from tagripple_core.features.engines import DEFAULT_ENGINE, checked_engine
from tagripple_core.library.cache import Cache
from tagripple_core.library.decisions import FileIds, Verdicts
from tagripple_core.library.library import Library
from tagripple_core.locations import Locations
from tagripple_core.progress import UNWATCHED, Watcher
from tagripple_core.records import ExportReport, Photo, RecentAlbum, Round, Status
from tagripple_core.workflows.describing import describe_photos
from tagripple_core.workflows.exporting import Export, undo_export
from tagripple_core.workflows.guessing import NO_GUESSES, Guesser
from tagripple_core.workflows.indexing import index_listing
from tagripple_core.workflows.listing import Listing, Shot, list_folder
from tagripple_core.workflows.rounds import FIRST_ROUND_SIZE, LATER_ROUND_SIZE, Rounds
from tagripple_core.xmp.targets import DEFAULT_TARGET, find_target

if TYPE_CHECKING:
    from tagripple_core.arrays import Pixels

DEFAULT_TARGET_F1 = 0.7


class Album:
    """A folder of photos with its subfolders.

    Photos are named by their path below the folder. Methods scan first if they need to, raise
    TagrippleError on bad input and then change nothing, and may be called from any thread.
    """

    def __init__(
        self,
        folder: str | os.PathLike[str],
        locations: Locations | None = None,
        *,
        file_keywords: bool = True,
    ) -> None:
        """Without `file_keywords`, the engine neither lists nor learns from the files' tags."""
        self.folder = _existing_folder(folder)
        self._file_keywords = file_keywords
        locations = locations or Locations.default()
        with ExitStack() as stack:
            self._library = stack.enter_context(closing(Library(locations.library_file)))
            self._cache = stack.enter_context(closing(Cache(locations.cache_file)))
            self._id = self._library.albums.open(self.folder)
            self._open_files = stack.pop_all()
        self._listing: Listing | None = None
        self._guesser: Guesser | None = None
        self._scanning = threading.RLock()
        self._choosing = threading.Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._open_files.close()

    def scan(self, engine: str | None = None, watcher: Watcher = UNWATCHED) -> None:
        """Look at the folder again and index what is new. The album remembers `engine`."""
        if engine is not None:
            self._library.albums.set_engine(self._id, checked_engine(engine))
        self._rescan(watcher)

    def glance(self, watcher: Watcher = UNWATCHED) -> list[Photo]:
        """The photos without indexing or inference, which is much quicker on a new folder."""
        listing = self._listed(watcher)
        return describe_photos(listing, {}, self._verdicts(listing), NO_GUESSES)

    def find(self, path: str | os.PathLike[str]) -> str:
        """The album's name for a photo, from a path in any spelling, or to its RAW file."""
        return self._shot(path).name

    def status(self) -> Status:
        guesser = self._indexed()
        index, albums = guesser.index, self._library.albums
        verdicts = self._verdicts(index.listing)
        answered = _answered(verdicts)
        rounds = Rounds(albums, self._id, index, answered).completed
        # One round's answers say too little, however they were given.
        estimable = rounds >= 2 or len(answered) >= FIRST_ROUND_SIZE + LATER_ROUND_SIZE
        status = Status(
            photos=len(index.listing.shots),
            answered=len(answered),
            engine=index.engine,
            f1=guesser.guesses(verdicts).estimate if estimable else None,
            rounds=rounds,
            target=albums.settings(self._id).target or DEFAULT_TARGET_F1,
            problems=index.problems,
        )
        albums.note_status(self._id, status)
        return status

    def set_target(self, f1: float) -> None:
        """Set the estimated F1 at which `status().target_reached` suggests stopping."""
        if not 0 < f1 <= 1:
            raise TagrippleError(f"The target F1 must be above 0 and at most 1, not {f1}.")
        self._library.albums.set_target(self._id, f1)

    def next_round(self, size: int | None = None) -> Round:
        """The photos to tag now: exactly `size` if that many are left, the same until answered."""
        if size is not None and size < 1:
            raise TagrippleError(f"A round needs at least one photo, not {size}.")
        guesser = self._indexed()
        with self._choosing:
            answered = _answered(self._verdicts(guesser.index.listing))
            rounds = Rounds(self._library.albums, self._id, guesser.index, answered)
            return rounds.current(size, guesser.choose)

    def answer(self, answers: Mapping[str, Iterable[str]], *, prompted: bool = False) -> None:
        """Give any photos their complete lists of tags. An empty list means "no tags".

        Pass `prompted` if the person saw the engine's guesses while answering.
        """
        checked: dict[FileIds, list[str]] = {}
        for file, texts in answers.items():
            names = [tags.checked(text) for text in _several(texts)]
            if tags.keys(checked.setdefault(self._shot(file).ids, names)) != tags.keys(names):
                raise TagrippleError(f"The photo {file!r} has two different answers.")
        self._library.decisions.answer(checked, prompted=prompted)

    def accept(self, files: Iterable[str], tag: str) -> None:
        """Say that one tag applies to these photos, and nothing about their other tags."""
        self._library.decisions.accept(self._ids(files), tags.checked(tag))

    def reject(self, files: Iterable[str], tag: str) -> None:
        """Say that a tag does not apply. The next export removes it, whoever put it there."""
        self._library.decisions.reject(self._ids(files), tags.checked(tag))

    def photos(self, tag: str | None = None) -> list[Photo]:
        """All photos by name, or those with `tag`, with the tags that an export would write."""
        wanted = None if tag is None else tags.checked(tag)
        guesser = self._indexed()
        index = guesser.index
        verdicts = self._verdicts(index.listing)
        photos = describe_photos(
            index.listing, index.unreadable, verdicts, guesser.guesses(verdicts)
        )
        return [photo for photo in photos if wanted is None or photo.has(wanted)]

    def vocabulary(self) -> list[str]:
        """The user's tags from all albums, commonest first, then the keywords in this one."""
        keywords = (name for shot in self._listed().shots for name in shot.file_tags.keywords)
        return list(tags.distinct([*self._library.decisions.names_in_use(), *keywords]))

    def export(
        self, app: str = DEFAULT_TARGET, *, dry_run: bool = False, watcher: Watcher = UNWATCHED
    ) -> ExportReport:
        """Write the tags to XMP sidecars. One that fails is reported, and the rest are written."""
        target = find_target(app)
        guesser = self._rescan(watcher)
        listing = guesser.index.listing
        verdicts = self._verdicts(listing)
        export = Export(listing, verdicts, guesser.guesses(verdicts), target)
        if dry_run:
            return export.preview(watcher)
        try:
            return export.write(self._library, self._id, watcher)
        finally:
            self._forget_listing()

    def undo_export(self, *, dry_run: bool = False, watcher: Watcher = UNWATCHED) -> ExportReport:
        """Put back the sidecars as they were before the latest export that is not yet undone."""
        self._listed(watcher)  # Finds the exports of an album that was moved here.
        try:
            return undo_export(self.folder, self._library, self._id, watcher, dry_run=dry_run)
        finally:
            self._forget_listing()

    def thumbnail(self, file: str) -> bytes:
        """A small upright JPEG."""
        from tagripple_core.workflows import pictures

        return pictures.thumbnail(self._shot(file), self._cache)

    def picture(self, file: str, long_side: int) -> "Pixels":
        """Upright sRGB pixels, at least `long_side` along the longer side if the photo has them."""
        from tagripple_core.workflows import pictures

        return pictures.picture(self._shot(file), long_side)

    def _rescan(self, watcher: Watcher) -> Guesser:
        with self._scanning:
            listing = self._list(watcher)
            engine = self._library.albums.settings(self._id).engine or DEFAULT_ENGINE
            index = index_listing(listing, engine, self._cache, watcher)
            self._guesser = Guesser(index, self._cache, self._guesser)
            return self._guesser

    def _list(self, watcher: Watcher) -> Listing:
        listing = list_folder(self.folder, self._library.files, self._cache, watcher)
        if not self._file_keywords:
            listing = listing.without_keywords()
        self._library.albums.inherit_if_moved(self._id, list(listing.by_file_id))
        self._listing = listing
        return listing

    def _listed(self, watcher: Watcher = UNWATCHED) -> Listing:
        return self._listing or self._list(watcher)

    def _indexed(self) -> Guesser:
        with self._scanning:
            if self._guesser and self._guesser.index.listing is self._listing:
                return self._guesser
            return self._rescan(UNWATCHED)

    def _forget_listing(self) -> None:
        self._listing = None

    def _verdicts(self, listing: Listing) -> dict[int, Verdicts]:
        return self._library.decisions.of([shot.ids for shot in listing.shots])

    def _shot(self, path: str | os.PathLike[str]) -> Shot:
        listing = self._listed()
        return listing.shots[listing.find(os.fspath(path))]

    def _ids(self, files: Iterable[str]) -> list[FileIds]:
        return [self._shot(file).ids for file in _several(files)]


def recent_albums(limit: int = 10, locations: Locations | None = None) -> list[RecentAlbum]:
    """The albums that were opened last, with their status at the time."""
    with closing(Library((locations or Locations.default()).library_file)) as library:
        return library.albums.recent(limit)


def _existing_folder(folder: str | os.PathLike[str]) -> Path:
    path = Path(os.path.realpath(Path(folder).expanduser()))
    if not os.fspath(folder) or not os.path.isdir(path):  # noqa: PTH112 (Path.is_dir can raise.)
        raise TagrippleError(f"{os.fspath(folder)!r} is not a folder.")
    return path


def _answered(verdicts: Mapping[int, Verdicts]) -> set[int]:
    return {at for at, own in verdicts.items() if own.answer}


def _several(texts: Iterable[str]) -> Iterable[str]:
    """A lone string is one item, not a list of letters."""
    return [texts] if isinstance(texts, str) else texts
