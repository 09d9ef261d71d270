"""The user's answers and single decisions."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from tagripple_core import tags
from tagripple_core.library.database import Database

FileIds = tuple[int, ...]
"""The files of one photo. Each gets every decision, so that any of them may be deleted."""


class Answer(NamedTuple):
    position: int
    prompted: bool


class Decision(NamedTuple):
    applies: bool
    exported: bool


@dataclass
class Verdicts:
    """All that the user has said about one photo."""

    answer: Answer | None = None
    decisions: dict[str, Decision] = field(default_factory=dict)

    def names(self, *, applies: bool) -> list[str]:
        return [name for name, decision in self.decisions.items() if decision.applies == applies]


class Decisions:
    def __init__(self, database: Database) -> None:
        self._database = database

    def of(self, photos: Sequence[FileIds]) -> dict[int, Verdicts]:
        """The verdicts of those photos that have any, by their position in `photos`."""
        photo_of = {file_id: photo for photo, ids in enumerate(photos) for file_id in ids}
        wanted = json.dumps(list(photo_of))
        verdicts: dict[int, Verdicts] = defaultdict(Verdicts)
        # One statement, so that an answer and its tags are seen together or not at all.
        for file_id, name, first, second, _ in self._database.query(
            """SELECT file_id, NULL, position, prompted, position AS rank FROM answer
               WHERE file_id IN (SELECT value FROM json_each(?1))
               UNION ALL
               SELECT file_id, name, applies, exported, decision.rowid
               FROM decision JOIN tag ON tag.id = tag_id
               WHERE file_id IN (SELECT value FROM json_each(?1))
               ORDER BY rank""",
            wanted,
        ):
            own = verdicts[photo_of[file_id]]
            if name is None:
                own.answer = Answer(first, bool(second))
            else:
                own.decisions[name] = Decision(bool(first), bool(second))
        return dict(verdicts)

    def names_in_use(self) -> list[str]:
        """The tags that the user has given to any photo, the commonest first."""
        rows = self._database.query(
            """SELECT name FROM decision JOIN tag ON tag.id = tag_id WHERE applies
               GROUP BY tag_id ORDER BY count(*) DESC, tag_id"""
        )
        return [name for (name,) in rows]

    def answer(self, answers: Mapping[FileIds, Sequence[str]], *, prompted: bool) -> None:
        """Record complete lists. A tag that the user had given and now leaves out is rejected."""
        with self._database.transaction():
            [(last,)] = self._database.query("SELECT coalesce(max(position), 0) FROM answer")
            earlier = self.of(list(answers))
            for photo, (ids, names) in enumerate(answers.items()):
                self._database.execute_many(
                    """INSERT INTO answer VALUES (?, ?, ?)
                       ON CONFLICT DO UPDATE SET prompted = prompted OR excluded.prompted""",
                    [(file_id, last + 1 + photo, prompted) for file_id in ids],
                )
                given = earlier.get(photo, Verdicts()).names(applies=True)
                implied = tags.implied_keys(names)
                for name in given:
                    self._forget(ids, name)
                    if tags.key(name) not in implied:
                        self._record(ids, name, applies=False)
                for name in tags.distinct(names):
                    self.accept([ids], name)

    def accept(self, photos: Iterable[FileIds], name: str) -> None:
        ids = [file_id for photo in photos for file_id in photo]
        with self._database.transaction():
            self._database.execute_many(
                """DELETE FROM decision WHERE file_id = ? AND NOT applies
                   AND tag_id = (SELECT id FROM tag WHERE key = ?)""",
                [(file_id, key) for file_id in ids for key in tags.lineage(tags.key(name))[:-1]],
            )
            self._record(ids, name, applies=True)

    def reject(self, photos: Iterable[FileIds], name: str) -> None:
        """A child implies its parents, so the tag's children go with it."""
        ids = [file_id for photo in photos for file_id in photo]
        with self._database.transaction():
            self._database.execute_many(
                """UPDATE decision SET applies = 0, exported = 0 WHERE file_id = ?
                   AND (SELECT instr(key, ?) FROM tag WHERE id = tag_id) = 1""",
                [(file_id, tags.key(name) + tags.SEPARATOR) for file_id in ids],
            )
            self._record(ids, name, applies=False)

    def mark_exported(self, photos: Iterable[tuple[FileIds, Verdicts]]) -> None:
        """Marks only what was written: the user may have changed their mind meanwhile."""
        self._database.execute_many(
            """UPDATE decision SET exported = 1 WHERE file_id = ? AND applies = ?
               AND tag_id = (SELECT id FROM tag WHERE key = ?)""",
            [
                (file_id, decision.applies, tags.key(name))
                for ids, verdicts in photos
                for name, decision in verdicts.decisions.items()
                for file_id in ids
                if not decision.exported
            ],
        )

    def _record(self, ids: Iterable[int], name: str, *, applies: bool) -> None:
        tag_id = self._tag_id(name)
        self._database.execute_many(
            "REPLACE INTO decision (file_id, tag_id, applies) VALUES (?, ?, ?)",
            [(file_id, tag_id, applies) for file_id in ids],
        )

    def _forget(self, ids: Iterable[int], name: str) -> None:
        tag_id = self._tag_id(name)
        self._database.execute_many(
            "DELETE FROM decision WHERE file_id = ? AND tag_id = ?", [(i, tag_id) for i in ids]
        )

    def _tag_id(self, name: str) -> int:
        """Adds the tag and its parents if they are new. Each level keeps its first spelling."""
        parents: list[str] = []
        for level in tags.levels(name):
            typed = tags.SEPARATOR.join([*parents, level])
            [(tag_id, spelling)] = self._database.query(
                "SELECT id, name FROM tag WHERE key = ?", tags.key(typed)
            ) or self._database.query(
                "INSERT INTO tag (key, name) VALUES (?, ?) RETURNING id, name",
                tags.key(typed),
                typed,
            )
            parents = [spelling]
        return int(tag_id)
