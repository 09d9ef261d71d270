"""All that people have said about an album, numbered for the engine. Guesses are no part of it."""

from collections.abc import Mapping
from typing import NamedTuple

from tagripple_core import tags
from tagripple_core.library.decisions import Verdicts
from tagripple_core.workflows.indexing import Index
from tagripple_core.workflows.settling import claims


class Testimony(NamedTuple):
    """Rows count the album's readable photos, and columns the vocabulary."""

    vocabulary: list[str]
    answered: list[int]
    yes: list[tuple[int, int]]
    no: list[tuple[int, int]]


def gather_testimony(index: Index, verdicts: Mapping[int, Verdicts]) -> Testimony:
    vocabulary = sorted({name for own in verdicts.values() for name in own.decisions}, key=tags.key)
    columns = {tags.key(name): column for column, name in enumerate(vocabulary)}
    testimony = Testimony(vocabulary, [], [], [])
    for row, (at, shot) in enumerate(zip(index.readable, index.readable_shots, strict=True)):
        own = verdicts.get(at) or Verdicts()
        if own.answered:
            testimony.answered.append(row)
        user, file, rejected = claims(shot.file_tags, own)
        applying = tags.implied_keys([*user, *file])
        for said, keys in ((testimony.yes, applying), (testimony.no, rejected - applying)):
            said += sorted((row, columns[key]) for key in keys if key in columns)
    return testimony
