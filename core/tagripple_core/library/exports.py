"""The journal from which exports are undone."""

import hashlib
import os
import zlib
from collections.abc import Iterable
from typing import NamedTuple

from tagripple_core.library.database import Database

EXPORTS_KEPT = 10


class Entry(NamedTuple):
    name: str
    before: bytes | None
    after_sha256: bytes

    def was_written_as(self, data: bytes | None) -> bool:
        return data is not None and hashlib.sha256(data).digest() == self.after_sha256


class Exports:
    def __init__(self, database: Database) -> None:
        self._database = database

    def begin(self, album_id: int) -> int:
        [(export_id,)] = self._database.query(
            "INSERT INTO export (album_id) VALUES (?) RETURNING id", album_id
        )
        return int(export_id)

    def record(self, export_id: int, writes: Iterable[tuple[str, bytes | None, bytes]]) -> None:
        """Note each sidecar's name, old bytes and new bytes, before it is replaced."""
        self._database.execute_many(
            "INSERT INTO exported_sidecar VALUES (?, ?, ?, ?)",
            [
                (
                    export_id,
                    os.fsencode(name),
                    old and zlib.compress(old),
                    hashlib.sha256(new).digest(),
                )
                for name, old, new in writes
            ],
        )

    def forget(self, export_id: int, names: Iterable[str]) -> None:
        self._database.execute_many(
            "DELETE FROM exported_sidecar WHERE export_id = ? AND name = ?",
            [(export_id, os.fsencode(name)) for name in names],
        )

    def prune(self, album_id: int) -> None:
        """Keep the newest exports that still have something to undo."""
        if len(kept := self._undoable(album_id)) > EXPORTS_KEPT:
            self._database.query(
                "DELETE FROM export WHERE album_id = ? AND id <= ?", album_id, kept[EXPORTS_KEPT]
            )

    def latest(self, album_id: int) -> int | None:
        return next(iter(self._undoable(album_id)), None)

    def entries(self, export_id: int) -> list[Entry]:
        rows = self._database.query(
            "SELECT name, before, after_sha256 FROM exported_sidecar WHERE export_id = ?", export_id
        )
        return [
            Entry(os.fsdecode(name), old and zlib.decompress(old), new) for name, old, new in rows
        ]

    def _undoable(self, album_id: int) -> list[int]:
        rows = self._database.query(
            """SELECT id FROM export WHERE album_id = ?
               AND EXISTS (SELECT 1 FROM exported_sidecar WHERE export_id = id) ORDER BY id DESC""",
            album_id,
        )
        return [export_id for (export_id,) in rows]
