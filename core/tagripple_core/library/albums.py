"""What belongs to an album rather than to its photos: settings and rounds."""

import json
import os
import time
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from tagripple_core.library.database import Database
from tagripple_core.records import RecentAlbum, Status


class Settings(NamedTuple):
    engine: str | None
    target: float | None


class Exemplar(NamedTuple):
    file_id: int
    shelved: bool = False


class Albums:
    def __init__(self, database: Database) -> None:
        self._database = database

    def open(self, folder: Path) -> int:
        [(album_id,)] = self._database.query(
            """INSERT INTO album (folder, opened_at) VALUES (?, ?)
               ON CONFLICT DO UPDATE SET opened_at = excluded.opened_at RETURNING id""",
            os.fsencode(folder),
            time.time(),
        )
        return int(album_id)

    def recent(self, limit: int) -> list[RecentAlbum]:
        rows = self._database.query(
            "SELECT folder, photos, answered, f1 FROM album WHERE photos > 0 "
            "ORDER BY opened_at DESC LIMIT ?",
            limit,
        )
        return [RecentAlbum(Path(os.fsdecode(folder)), *rest) for folder, *rest in rows]

    def settings(self, album_id: int) -> Settings:
        [row] = self._database.query("SELECT engine, target FROM album WHERE id = ?", album_id)
        return Settings(*row)

    def set_engine(self, album_id: int, engine: str) -> None:
        self._database.query("UPDATE album SET engine = ? WHERE id = ?", engine, album_id)

    def set_target(self, album_id: int, target: float) -> None:
        self._database.query("UPDATE album SET target = ? WHERE id = ?", target, album_id)

    def note_status(self, album_id: int, status: Status) -> None:
        f1 = status.f1.estimate if status.f1 else None
        self._database.query(
            """UPDATE album SET photos = ?1, answered = ?2, f1 = ?3
               WHERE id = ?4 AND (photos, answered, f1) IS NOT (?1, ?2, ?3)""",
            *(status.photos, status.answered, f1, album_id),
        )

    def rounds(self, album_id: int) -> list[list[Exemplar]]:
        rounds = defaultdict(list)
        for number, file_id, shelved in self._database.query(
            "SELECT round, file_id, shelved FROM exemplar WHERE album_id = ? ORDER BY round, rowid",
            album_id,
        ):
            rounds[number].append(Exemplar(file_id, bool(shelved)))
        return list(rounds.values())

    def save_round(self, album_id: int, number: int, exemplars: Sequence[Exemplar]) -> None:
        with self._database.transaction():
            self._database.query(
                "DELETE FROM exemplar WHERE album_id = ? AND round = ?", album_id, number
            )
            self._database.execute_many(
                "INSERT INTO exemplar VALUES (?, ?, ?, ?)",
                [(album_id, number, *exemplar) for exemplar in exemplars],
            )

    def inherit_if_moved(self, album_id: int, file_ids: Sequence[int]) -> None:
        """Take over the rounds, settings and exports of an album that was moved here."""
        if self.rounds(album_id):
            return
        query = self._database.query
        holders = query(
            """SELECT album.id, folder FROM album JOIN exemplar ON album_id = album.id
               GROUP BY album.id HAVING avg(file_id IN (SELECT value FROM json_each(?))) > 0.5""",
            json.dumps(file_ids),
        )
        gone = [old for old, folder in holders if not Path(os.fsdecode(folder)).exists()]
        for old in gone[:1]:
            with self._database.transaction():
                query("UPDATE exemplar SET album_id = ? WHERE album_id = ?", album_id, old)
                query("UPDATE export SET album_id = ? WHERE album_id = ?", album_id, old)
                query(
                    """UPDATE album SET engine = coalesce(album.engine, old.engine),
                                        target = coalesce(album.target, old.target)
                       FROM album AS old WHERE album.id = ? AND old.id = ?""",
                    album_id,
                    old,
                )
                query("UPDATE album SET photos = NULL WHERE id = ?", old)
