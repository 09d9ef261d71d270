"""A photo's tags, from its three sources. The user overrules the files, and both overrule us."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from tagripple_core import tags
from tagripple_core.library.decisions import NO_VERDICTS, Verdicts
from tagripple_core.records import Source, Tag
from tagripple_core.xmp.file_tags import NO_TAGS, FileTags


class Claims(NamedTuple):
    """What people have said about one photo, with their disagreements resolved."""

    user: list[str]
    file: list[str]
    rejected: set[str]
    """Keys. A rejected tag's children are rejected too."""


def claims(in_files: FileTags, verdicts: Verdicts) -> Claims:
    """Once a decision has been exported, a later edit in another program overrules it."""
    dropped, restored = tags.keys(in_files.dropped), tags.keys(in_files.restored)
    keywords = _as_if_never_exported(in_files, verdicts)
    user, rejected = [], set()
    for name, (applies, exported, revoked, _) in verdicts.decisions.items():
        if revoked or (exported and tags.key(name) in (dropped if applies else restored)):
            continue
        if applies:
            user.append(name)
        else:
            rejected.add(tags.key(name))
    given = tags.keys(user)
    file = [n for n in keywords if tags.key(n) not in given and not tags.is_under(n, rejected)]
    rejected |= (dropped | tags.keys(in_files.removed)) - tags.implied_keys([*user, *file])
    return Claims(user, file, rejected)


def _as_if_never_exported(in_files: FileTags, verdicts: Verdicts) -> list[str]:
    """The files' keywords, without the effect of the decisions that were revoked since."""
    revoked = tags.keys(name for name, made in verdicts.decisions.items() if made.revoked)
    ours = tags.keys(in_files.added)
    theirs = (name for name in in_files.removed if tags.key(name) not in ours)
    return [
        *(name for name in in_files.keywords if tags.key(name) not in revoked & ours),
        *(name for name in theirs if tags.is_under(name, revoked)),
    ]


def settle(
    in_files: FileTags, verdicts: Verdicts, guesses: Mapping[str, float], judged: set[str]
) -> tuple[Tag, ...]:
    """The tags that an export would write.

    `judged` has the keys of the tags that the engine has an opinion on. For any other tag, a
    guess from an earlier export is the best we have, and stays.
    """
    if in_files is NO_TAGS and verdicts is NO_VERDICTS:  # As for most photos of a large album.
        return _guessed(guesses, guesses)
    user, file, rejected = claims(in_files, verdicts)
    settled = [Tag(name, Source.USER) for name in user] + [Tag(name, Source.FILE) for name in file]
    if verdicts.answer is None:
        implied = tags.implied_keys([*user, *file])
        earlier = {n: value for n, value in in_files.guessed.items() if tags.key(n) not in judged}
        chances = earlier | {
            n: v for n, v in guesses.items() if not earlier or tags.key(n) in judged
        }
        open_names = (
            name
            for name in chances
            if tags.key(name) not in implied and not tags.is_under(name, rejected)
        )
        settled += _guessed(open_names, chances)
    return tuple(settled)


def _guessed(names: Iterable[str], chances: Mapping[str, float]) -> tuple[Tag, ...]:
    likeliest = tags.most_specific(sorted(names, key=chances.__getitem__, reverse=True))
    return tuple([Tag(name, Source.INFERRED, chances[name]) for name in likeliest])
