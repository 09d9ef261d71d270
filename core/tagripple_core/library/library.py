"""The one library that all of a user's albums share."""

from pathlib import Path

from tagripple_core.library import schema
from tagripple_core.library.albums import Albums
from tagripple_core.library.database import Database
from tagripple_core.library.decisions import Decisions
from tagripple_core.library.exports import Exports
from tagripple_core.library.files import Files


class Library:
    def __init__(self, path: Path) -> None:
        self._database = Database(path)
        try:
            schema.upgrade(self._database, schema.migrations())
            self._database.query("PRAGMA foreign_keys = ON")
        except BaseException:
            self.close()
            raise
        self.files = Files(self._database)
        self.decisions = Decisions(self._database)
        self.albums = Albums(self._database)
        self.exports = Exports(self._database)

    def close(self) -> None:
        self._database.close()
