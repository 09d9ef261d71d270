"""Rolling copies of the library: one for each of the last days on which it changed."""

import os
import secrets
import shutil
from contextlib import closing
from datetime import date, datetime
from pathlib import Path

from tagripple_core.errors import DamagedDatabaseError, TagrippleError, reason
from tagripple_core.library.database import Database

DAYS_KEPT = 7


def backups_of(library: Path) -> list[Path]:
    """The newest first."""
    return sorted(_folder(library).glob("library-????-??-??.sqlite"), reverse=True)


def back_up(database: Database) -> None:
    """A damaged library raises an error here, and never replaces a sound backup."""
    folder = _folder(database.path)
    staged = folder / f"{secrets.token_hex(8)}.partial"
    try:
        folder.mkdir(exist_ok=True)
        database.query("VACUUM INTO ?", str(staged))
        if not is_sound(staged):  # SQLite copies a damaged index as it is.
            raise DamagedDatabaseError(database.path, "it fails SQLite's integrity check")
        with staged.open("r+b") as stream:
            os.fsync(stream.fileno())
        staged.replace(folder / f"library-{date.today()}.sqlite")
        for stale in [*backups_of(database.path)[DAYS_KEPT:], *_abandoned(folder)]:
            stale.unlink(missing_ok=True)
    finally:
        staged.unlink(missing_ok=True)


def is_sound(path: Path) -> bool:
    if not path.exists() or path.stat().st_size == 0:
        return False
    try:
        with closing(Database(path)) as database:
            return database.query("PRAGMA integrity_check(1)") == [("ok",)]
    except DamagedDatabaseError:
        return False


def restore(library: Path) -> str:
    """Set a damaged library aside, and go back to the newest sound backup. Says what was done."""
    if is_sound(library):
        raise TagrippleError("The library is not damaged, so there is nothing to restore.")
    done = []
    try:
        if library.exists():
            aside = library.with_name(f"damaged-{datetime.now():%Y-%m-%d-%H%M%S-%f}.sqlite")
            if (journal := Path(f"{library}-journal")).exists():
                journal.rename(f"{aside}-journal")
            library.rename(aside)
            done.append(f"The damaged library is kept as {aside}.")
        if backup := next(filter(is_sound, backups_of(library)), None):
            Path(shutil.copyfile(backup, library.with_suffix(".partial"))).replace(library)
            saved = datetime.fromtimestamp(backup.stat().st_mtime)
            done.append(f"Restored the backup of {saved:%Y-%m-%d %H:%M}.")
        else:
            done.append("There is no backup, so a new library starts. Exported tags are safe.")
    except OSError as error:
        raise TagrippleError(f"Cannot restore {library}: {reason(error)}.") from error
    return " ".join(done)


def _folder(library: Path) -> Path:
    return library.parent / "backups"


def _abandoned(folder: Path) -> list[Path]:
    """Half-made backups of a process that was killed on an earlier day."""
    return [
        p for p in folder.glob("*.partial") if date.fromtimestamp(p.stat().st_mtime) < date.today()
    ]
