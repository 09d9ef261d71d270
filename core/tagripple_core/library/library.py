"""The one library that all of a user's albums share."""

import logging
from pathlib import Path

from tagripple_core.errors import DamagedDatabaseError, TagrippleError
from tagripple_core.library import backups, schema
from tagripple_core.library.albums import Albums
from tagripple_core.library.database import Database
from tagripple_core.library.decisions import Decisions
from tagripple_core.library.exports import Exports
from tagripple_core.library.files import Files
from tagripple_core.library.journal import Journal
from tagripple_core.library.shapes import Shapes
from tagripple_core.library.vocabulary import Vocabulary

_log = logging.getLogger(__name__)


class Library:
    def __init__(self, path: Path) -> None:
        # SQLite would take an emptied file for a new one, whose backups would push out the old.
        if path.is_file() and path.stat().st_size == 0 and backups.backups_of(path):
            raise DamagedDatabaseError(path, "the file is empty")
        self._database = Database(path)
        try:
            schema.upgrade(self._database, schema.migrations())
            self._database.query("PRAGMA foreign_keys = ON")
            # With less, a power cut can bring back the journal, and so undo the last commit.
            self._database.query("PRAGMA synchronous = EXTRA")
            self._database.query("PRAGMA fullfsync = ON")  # A plain one stops short on macOS.
        except BaseException:
            self._database.close()
            raise
        self.version = self._database.version
        self.files = Files(self._database)
        self.vocabulary = Vocabulary(self._database)
        self.decisions = Decisions(self._database)
        self.journal = Journal(self._database, self.vocabulary)
        self.shapes = Shapes(self._database, self.vocabulary)
        self.albums = Albums(self._database)
        self.exports = Exports(self._database)

    def close(self) -> None:
        try:
            if self.journal.has_changed:
                backups.back_up(self._database)
        except DamagedDatabaseError as error:
            _log.warning("%s Run 'tagripple restore' to go back to its newest backup.", error)
        except (OSError, TagrippleError) as error:
            _log.warning("The library could not be backed up: %s", error)
        finally:
            self._database.close()
