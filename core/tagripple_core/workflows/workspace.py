"""An open album's state: its library, its cache, and what the latest scan found."""

import os
import threading
from collections.abc import Callable
from contextlib import ExitStack, closing
from pathlib import Path

from tagripple_core.errors import TagrippleError
from tagripple_core.features.engines import default_engine
from tagripple_core.library.cache import Cache, Kind
from tagripple_core.library.decisions import Verdicts
from tagripple_core.library.library import Library
from tagripple_core.locations import Locations
from tagripple_core.photos.trial import survives_reading
from tagripple_core.progress import UNWATCHED, Watcher
from tagripple_core.records import Settings
from tagripple_core.workflows.guessing import Guesser
from tagripple_core.workflows.indexing import Index, index_listing
from tagripple_core.workflows.latest import Latest
from tagripple_core.workflows.listing import Listing, Shot
from tagripple_core.workflows.surveying import list_folder
from tagripple_core.workflows.testimony import Testimony, gather_testimony


class Workspace:
    def __init__(
        self, folder: str | os.PathLike[str], locations: Locations, *, file_keywords: bool
    ) -> None:
        self.folder = _existing_folder(folder)
        self.locations = locations
        with ExitStack() as stack:
            self.library = stack.enter_context(closing(Library(locations.library_file)))
            self.cache = stack.enter_context(closing(Cache(locations.cache_file, survives_reading)))
            self.id = self.library.albums.open(self.folder)
            self.close = stack.pop_all().close
        self.choosing = threading.Lock()
        """Held while a round is changed, so that two threads do not both start one."""
        self._file_keywords = file_keywords
        self._key = ascii(f"{locations.data} {self.folder}")
        self._scanning = threading.RLock()
        self._listing_lock = threading.RLock()
        self._stale = False
        self._listing: Listing | None = None
        self._guesser: Guesser | None = None
        self._verdicts = Latest[dict[int, Verdicts]]()
        self._testimony = Latest[Testimony]()
        self._may_download = True

    def settings(self) -> Settings:
        return Settings(**self.library.albums.settings(self.id))

    def scan(
        self,
        watcher: Watcher,
        *,
        download: bool | None = None,
        early: Callable[[], object] | None = None,
    ) -> Guesser:
        """`download` holds for later scans too. With `early`, a sample's index is put to use."""
        with self._scanning:
            if download is not None:
                self._may_download = download
            listing, engine = self._list_again(watcher), self.settings().engine or default_engine()
            models = self.locations.models
            for index in index_listing(
                listing, engine, self.cache, models, watcher, download=self._may_download
            ):
                guesser = Guesser(index, self.cache, models, self._guesser)
                if not index.pending:
                    self._guesser = guesser
                elif early:
                    self._guesser = guesser
                    early()
            if index.notice:
                watcher.announce(index.notice)
                self._may_download = False  # It is not tried again each time the folder changes.
            return guesser

    def listing(self, watcher: Watcher = UNWATCHED) -> Listing:
        """Does not wait for indexing, so edits work while that runs."""
        with self._listing_lock:
            return self._listing if self._listing and not self._stale else self._list_again(watcher)

    def guesser(self) -> Guesser:
        if guesser := self._current_guesser():
            return guesser
        with self._scanning:
            return self._current_guesser() or self.scan(UNWATCHED)

    def sidecars_changed(self) -> None:
        self._stale = True

    def shot(self, path: str | os.PathLike[str]) -> Shot:
        """Waits for nothing once the folder has been listed, so its tags may be out of date."""
        listing = self._listing or self.listing()
        return listing.shots[listing.find(path)]

    def note_guesses_listed(self) -> None:
        if not self.has_listed_guesses():
            self.cache.put([(Kind.LISTED, self._key, b"")])

    def has_listed_guesses(self) -> bool:
        return bool(self.cache.holds(Kind.LISTED, [self._key]))

    def verdicts(self, listing: Listing) -> dict[int, Verdicts]:
        """Shared by all who ask until the library changes, so it must not be altered."""
        return self._verdicts.get(
            (self.library.version(), listing),
            lambda: self.library.decisions.of([shot.ids for shot in listing.shots]),
        )

    def testimony(self, index: Index, verdicts: dict[int, Verdicts], blind: set[int]) -> Testimony:
        inputs = index.digest, index.listing, verdicts, blind
        return self._testimony.get(inputs, lambda: gather_testimony(index, verdicts, blind))

    def _current_guesser(self) -> Guesser | None:
        guesser = self._guesser
        return (
            guesser
            if guesser and guesser.index.listing is self._listing and not self._stale
            else None
        )

    def _list_again(self, watcher: Watcher) -> Listing:
        with self._listing_lock:
            files = self.library.files
            listing = list_folder(self.folder, files, self.cache, watcher, self._listing)
            files.adopt_from_gone_twins(listing.by_file_id)
            self.library.albums.inherit_if_moved(self.id, listing.by_file_id)
            self._listing = listing if self._file_keywords else listing.without_keywords()
            self._stale = False
            return self._listing


def _existing_folder(folder: str | os.PathLike[str]) -> Path:
    path = Path(os.path.realpath(os.path.expanduser(folder)))  # noqa: PTH111
    if not os.fspath(folder) or not os.path.isdir(path):  # noqa: PTH112 (Path.is_dir can raise.)
        raise TagrippleError(f"{os.fspath(folder)!r} is not a folder.")
    return path
