"""What belongs to an album rather than to its photos: settings, rounds and their scores."""

import json
import os
import time
from collections import defaultdict
from collections.abc import Container, Sequence
from dataclasses import astuple
from pathlib import Path
from statistics import fmean
from typing import Any, Literal, NamedTuple

from tagripple_core.library.database import Database
from tagripple_core.records import Estimate, RecentAlbum, RoundResult, Status

State = Literal["asked", "shelved", "skipped"]


class Exemplar(NamedTuple):
    file_id: int
    blind: bool
    state: State


class Albums:
    def __init__(self, database: Database) -> None:
        self._database = database

    def open(self, folder: Path) -> int:
        [(album_id,)] = self._database.query(
            """INSERT INTO album (folder, opened_at) VALUES (?, ?)
               ON CONFLICT DO UPDATE SET opened_at = excluded.opened_at RETURNING id""",
            *(os.fsencode(folder), time.time()),
        )
        return int(album_id)

    def recent(self, limit: int) -> list[RecentAlbum]:
        rows = self._database.query(
            """SELECT folder, photos, answered, f1 FROM album WHERE photos > 0
               ORDER BY opened_at DESC LIMIT ?""",
            limit,
        )
        return [RecentAlbum(Path(os.fsdecode(folder)), *rest) for folder, *rest in rows]

    def settings(self, album_id: int) -> dict[str, Any]:
        [(text,)] = self._database.query("SELECT settings FROM album WHERE id = ?", album_id)
        return dict(json.loads(text))

    def change_settings(self, album_id: int, **changes: object) -> None:
        sql = "UPDATE album SET settings = json_patch(settings, ?) WHERE id = ?"
        self._database.query(sql, json.dumps(changes), album_id)

    def note_status(self, album_id: int, status: Status) -> None:
        f1 = status.f1.estimate if status.f1 else None
        self._database.query(
            """UPDATE album SET photos = ?1, answered = ?2, f1 = ?3
               WHERE id = ?4 AND (photos, answered, f1) IS NOT (?1, ?2, ?3)""",
            *(status.photos, status.answered, f1, album_id),
        )

    def rounds(self, album_id: int) -> list[list[Exemplar]]:
        rounds = defaultdict(list)
        for number, file_id, blind, state in self._database.query(
            """SELECT round, file_id, blind, state FROM exemplar WHERE album_id = ?
               ORDER BY round, rowid""",
            album_id,
        ):
            rounds[number].append(Exemplar(file_id, bool(blind), state))
        return list(rounds.values())

    def save_round(self, album_id: int, number: int, exemplars: Sequence[Exemplar]) -> None:
        with self._database.transaction():
            sql = "DELETE FROM exemplar WHERE album_id = ? AND round = ?"
            self._database.query(sql, album_id, number)
            self._database.execute_many(
                "INSERT INTO exemplar VALUES (?, ?, ?, ?, ?)",
                [(album_id, number, *exemplar) for exemplar in exemplars],
            )

    def results(self, album_id: int) -> list[RoundResult]:
        rows = self._database.query(
            "SELECT round, answered, estimate, low, high FROM score WHERE album_id = ? ORDER BY 1",
            album_id,
        )
        return [RoundResult(number, answered, Estimate(*f1)) for number, answered, *f1 in rows]

    def save_result(self, album_id: int, result: RoundResult) -> None:
        self._database.query(
            "REPLACE INTO score VALUES (?, ?, ?, ?, ?, ?)",
            *(album_id, result.round, result.answered, *astuple(result.f1)),
        )

    def inherit_if_moved(self, album_id: int, file_ids: Container[int]) -> None:
        """Take over the rounds, history and settings of an album that was moved here."""
        if self.rounds(album_id):
            return
        query = self._database.query
        albums = query(
            """SELECT album.id, folder, json_group_array(file_id)
               FROM album JOIN exemplar ON album_id = album.id GROUP BY album.id"""
        )
        gone = [
            old
            for old, folder, exemplars in albums
            if fmean(file_id in file_ids for file_id in json.loads(exemplars)) > 0.5
            and not os.path.lexists(folder)
        ]
        for old in gone[:1]:
            with self._database.transaction():
                for table in ("exemplar", "score", "edit", "export"):
                    query(f"UPDATE {table} SET album_id = ? WHERE album_id = ?", album_id, old)
                self.change_settings(album_id, **self.settings(old) | self.settings(album_id))
                query("UPDATE album SET photos = NULL WHERE id = ?", old)
