"""An open album: its library, its cache, and the parts that keep state between calls."""

import os
import threading
from contextlib import ExitStack, closing
from pathlib import Path

from tagripple_core.errors import TagrippleError
from tagripple_core.library.cache import Cache, Kind
from tagripple_core.library.decisions import Verdicts
from tagripple_core.library.library import Library
from tagripple_core.locations import Locations
from tagripple_core.photos.trial import survives_reading
from tagripple_core.records import Settings
from tagripple_core.workflows.guessing.guesser import Guesser
from tagripple_core.workflows.latest import Latest
from tagripple_core.workflows.scanning.scanner import Scanner
from tagripple_core.workflows.scanning.shots import Listing, Shot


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
        self.scanner = Scanner(
            self.folder,
            self.id,
            self.library,
            self.cache,
            locations.models,
            file_keywords=file_keywords,
        )
        self.guesser = Guesser(self.cache, locations.models)
        self.choosing = threading.Lock()
        """Held while a round is changed, so that two threads do not both start one."""
        self._key = ascii(f"{locations.data} {self.folder}")
        self._verdicts = Latest[dict[int, Verdicts]]()

    def settings(self) -> Settings:
        return Settings(**self.library.albums.settings(self.id))

    def shot(self, path: str | os.PathLike[str]) -> Shot:
        listing = self.scanner.last_listing()
        return listing.shots[listing.find(path)]

    def verdicts(self, listing: Listing) -> dict[int, Verdicts]:
        """Shared by all who ask until the library changes, so it must not be altered."""
        return self._verdicts.get(
            (self.library.version(), listing),
            lambda: self.library.decisions.of([shot.ids for shot in listing.shots]),
        )

    def note_guesses_listed(self) -> None:
        if not self.has_listed_guesses():
            self.cache.put([(Kind.LISTED, self._key, b"")])

    def has_listed_guesses(self) -> bool:
        return bool(self.cache.holds(Kind.LISTED, [self._key]))


def _existing_folder(folder: str | os.PathLike[str]) -> Path:
    path = Path(os.path.realpath(os.path.expanduser(folder)))  # noqa: PTH111
    if not os.fspath(folder) or not os.path.isdir(path):  # noqa: PTH112 (Path.is_dir can raise.)
        raise TagrippleError(f"{os.fspath(folder)!r} is not a folder.")
    return path
