"""Reading the user's answers and single decisions. `journal` is what changes them."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from tagripple_core import tags
from tagripple_core.library.database import Database

FileIds = tuple[int, ...]
"""The files of one photo. Each gets every decision, so that any of them may be deleted."""


class Basis(StrEnum):
    """How far an answer was the user's own."""

    UNAIDED = "unaided"
    AIDED = "aided"
    """Guesses were on show, and the user took some out."""
    ECHOED = "echoed"
    """Guesses were on show, and the user let them all pass, perhaps unread."""


class Decision(NamedTuple):
    applies: bool
    exported: bool = False
    revoked: bool = False
    """Taken back after it was exported. It only remains for the next export to reverse."""
    passed: bool = False
    """A guess that the user let stand. It is their tag, but no evidence."""


@dataclass
class Verdicts:
    """All that the user has said about one photo."""

    answer: Basis | None = None
    decisions: dict[str, Decision] = field(default_factory=dict)

    def names(self, *, applies: bool) -> list[str]:
        standing = ((name, made) for name, made in self.decisions.items() if not made.revoked)
        return [name for name, made in standing if made.applies == applies]

    @property
    def passed(self) -> set[str]:
        """The keys of the guesses that were only let stand."""
        if self.answer != Basis.ECHOED:
            return set()
        return tags.keys(name for name, made in self.decisions.items() if made.passed)


NO_VERDICTS = Verdicts()


class Decisions:
    def __init__(self, database: Database) -> None:
        self._database = database

    def of(self, photos: Sequence[FileIds]) -> dict[int, Verdicts]:
        """The verdicts of those photos that have any, by their position in `photos`."""
        photo_of = {file_id: photo for photo, ids in enumerate(photos) for file_id in ids}
        verdicts: dict[int, Verdicts] = defaultdict(Verdicts)
        # One statement, so that an answer and its tags are seen together or not at all.
        for _, file_id, name, *flags in self._database.query(
            """SELECT 0, file_id, NULL, basis, 0, 0, 0
               FROM json_each(?1) CROSS JOIN answer ON file_id = value
               UNION ALL
               SELECT decision.rowid, file_id, name, applies, exported, revoked, passed
               FROM json_each(?1) CROSS JOIN decision ON file_id = value JOIN tag ON tag.id = tag_id
               ORDER BY 1""",
            json.dumps(list(photo_of)),
        ):
            own = verdicts[photo_of[file_id]]
            if name is None:
                own.answer = Basis(flags[0])
            else:
                own.decisions[name] = Decision(*map(bool, flags))
        return dict(verdicts)

    def examples(self, except_ids: Sequence[int], limit: int) -> dict[str, list[str]]:
        """The tags of the files that were tagged last, by the fingerprint of their content."""
        rows = self._database.query(
            """SELECT content, json_group_array(name)
               FROM decision JOIN tag ON tag.id = tag_id JOIN file ON file.id = file_id
               WHERE applies AND NOT revoked AND NOT passed AND content NOT NULL
                     AND file_id NOT IN (SELECT value FROM json_each(?))
               GROUP BY file_id ORDER BY max(decision.rowid) DESC LIMIT ?""",
            *(json.dumps(except_ids), limit),
        )
        return {content: json.loads(names) for content, names in rows}

    def mark_exported(self, photos: Iterable[tuple[FileIds, Verdicts]]) -> None:
        """Marks only what was written: the user may have changed their mind meanwhile."""
        pending = [
            (file_id, tags.key(name), made.applies, made.revoked)
            for ids, verdicts in photos
            for name, made in verdicts.decisions.items()
            for file_id in ids
            if made.revoked or not made.exported
        ]
        unchanged = """file_id = ? AND tag_id = (SELECT id FROM tag WHERE key = ?)
                       AND applies = ? AND revoked = ?"""
        with self._database.transaction():
            self._database.execute_many(
                f"UPDATE decision SET exported = 1, felt = 1 WHERE {unchanged}", pending
            )
            self._database.execute_many(
                f"DELETE FROM decision WHERE revoked AND {unchanged}", pending
            )
