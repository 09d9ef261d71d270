"""Every change to the user's decisions goes through here, so that each can be undone."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any, NamedTuple

from tagripple_core.library.database import Database
from tagripple_core.library.decisions import Basis, Decision, FileIds
from tagripple_core.library.shapes import Marked
from tagripple_core.library.vocabulary import Vocabulary
from tagripple_core.records import Action

EDITS_KEPT = 500

_Values = Sequence[Any] | None


class _Row(NamedTuple):
    """An answer has no tag, a spelling has no file, and a decision or a mark has both."""

    file_id: int | None
    tag_id: int | None
    is_mark: bool = False


class Step(NamedTuple):
    """One edit in an album's history."""

    id: int
    action: Action
    tag: str | None
    file_ids: list[int]


class Editor:
    """Makes the changes of one edit, and notes how it found each row."""

    def __init__(self, database: Database, vocabulary: Vocabulary) -> None:
        self._database = database
        self._tag_id = cache(vocabulary.id_of)
        self.found: dict[_Row, _Values] = {}

    def mark_answered(self, ids: FileIds, basis: Basis) -> None:
        for file_id in ids:
            self._set(_Row(file_id, None), [basis])

    def decide(self, ids: FileIds, name: str, *, applies: bool, passed: bool = False) -> None:
        for file_id in ids:
            self._set(_Row(file_id, self._tag_id(name)), Decision(applies, passed=passed))

    def mark(self, ids: FileIds, name: str, marked: Marked) -> None:
        for file_id in ids:
            self._set(_Row(file_id, self._tag_id(name), is_mark=True), [json.dumps(marked)])

    def revoke(self, ids: FileIds, name: str) -> None:
        for file_id in ids:
            self._set(_Row(file_id, self._tag_id(name)), None)

    def respell(self, tag_id: int, name: str) -> None:
        self._set(_Row(None, tag_id), [name])

    def _set(self, row: _Row, values: _Values) -> None:
        earlier = _swap(self._database, row, values)
        if row in self.found or earlier != (values and tuple(values)):
            self.found.setdefault(row, earlier)


class Journal:
    def __init__(self, database: Database, vocabulary: Vocabulary) -> None:
        self._database = database
        self._vocabulary = vocabulary
        self.has_changed = False

    @contextmanager
    def edit(self, album_id: int, action: Action, tag: str | None = None) -> Iterator[Editor]:
        """One transaction and one step of undo."""
        query = self._database.query
        with self._database.transaction():
            editor = Editor(self._database, self._vocabulary)
            yield editor
            if not editor.found:
                return
            self.has_changed = True
            query(
                """DELETE FROM edit WHERE album_id = ?1 AND (undone OR id <= (
                       SELECT id FROM edit WHERE album_id = ?1 ORDER BY id DESC LIMIT 1 OFFSET ?2
                   ))""",
                *(album_id, EDITS_KEPT),
            )
            # Undoing an older edit in a parent or child album must not tear this one apart.
            query(
                """DELETE FROM edited_row WHERE file_id IN (SELECT value FROM json_each(?))
                   AND (SELECT album_id FROM edit WHERE id = edit_id) != ?""",
                *(json.dumps([row.file_id for row in editor.found]), album_id),
            )
            [(edit_id,)] = query(
                "INSERT INTO edit (album_id, action, tag) VALUES (?, ?, ?) RETURNING id",
                *(album_id, action, tag),
            )
            self._database.execute_many(
                """INSERT INTO edited_row (edit_id, file_id, tag_id, is_mark, other)
                   VALUES (?, ?, ?, ?, ?)""",
                [(edit_id, *row, json.dumps(values)) for row, values in editor.found.items()],
            )

    def next_step(self, album_id: int, *, undone: bool) -> Step | None:
        """The edit to redo if `undone`, or else the one to undo."""
        for edit_id, action, tag in self._database.query(
            """SELECT id, action, tag FROM edit WHERE album_id = ?1 AND undone = ?2
               ORDER BY iif(?2, id, -id) LIMIT 1""",
            *(album_id, undone),
        ):
            files = self._database.query(
                "SELECT DISTINCT file_id FROM edited_row WHERE edit_id = ? AND file_id", edit_id
            )
            return Step(edit_id, Action(action), tag, [file_id for (file_id,) in files])
        return None

    def reverse(self, album_id: int, *, undone: bool) -> Step | None:
        """Carry out `next_step`."""
        query = self._database.query
        with self._database.transaction():
            if step := self.next_step(album_id, undone=undone):
                self.has_changed = True
                query("UPDATE edit SET undone = NOT undone WHERE id = ?", step.id)
                for rowid, *row, other in query(
                    """SELECT rowid, file_id, tag_id, is_mark, other FROM edited_row
                       WHERE edit_id = ?""",
                    step.id,
                ):
                    present = _swap(self._database, _Row(*row), json.loads(other))
                    query(
                        "UPDATE edited_row SET other = ? WHERE rowid = ?",
                        json.dumps(present),
                        rowid,
                    )
        return step


def _swap(database: Database, row: _Row, values: _Values) -> _Values:
    """Give a row these values, or remove it, and return those that it had."""
    query = database.query
    if row.is_mark:
        earlier = query("SELECT shapes FROM mark WHERE file_id = ? AND tag_id = ?", *row[:2])
        # An empty row stays, to tell the next export that the marks are gone.
        query("REPLACE INTO mark VALUES (?, ?, ?)", *row[:2], *values or ["[]"])
    elif row.file_id is None:
        earlier = query("SELECT name FROM tag WHERE id = ?", row.tag_id)
        query("UPDATE tag SET name = ? WHERE id = ?", *values or (), row.tag_id)
    elif row.tag_id is None:
        earlier = query("DELETE FROM answer WHERE file_id = ? RETURNING basis", row.file_id)
        if values:
            query("INSERT INTO answer VALUES (?, ?)", row.file_id, *values)
    else:
        return _swap_decision(database, row, values)
    return earlier[0] if earlier else None


def _swap_decision(database: Database, row: _Row, values: _Values) -> _Values:
    """A decision that a sidecar has felt is not removed but revoked, for an export to reverse."""
    rows = database.query(
        """DELETE FROM decision WHERE file_id = ? AND tag_id = ?
           RETURNING applies, exported, revoked, passed, felt""",
        *row[:2],
    )
    earlier, felt = (Decision(*rows[0][:-1]), rows[0][-1]) if rows else (None, False)
    if not values and earlier and felt:
        values = earlier._replace(revoked=True)
    if values:
        database.query("INSERT INTO decision VALUES (?, ?, ?, ?, ?, ?, ?)", *row[:2], *values, felt)
    return earlier
