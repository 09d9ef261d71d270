"""Recording complete answers, and how far each was the user's own."""

import math
from collections.abc import Iterable, Mapping

from tagripple_core import tags
from tagripple_core.errors import TagrippleError
from tagripple_core.library.decisions import Basis, Verdicts
from tagripple_core.library.journal import Editor
from tagripple_core.records import Action, Source, Suggestions
from tagripple_core.workflows.deciding import accept, several, with_verdicts
from tagripple_core.workflows.listing import Shot
from tagripple_core.workflows.snapshot import Snapshot
from tagripple_core.workflows.workspace import Workspace

_FEWEST_TO_SUSPECT = 5


def answer(
    space: Workspace, answers: Mapping[str, Iterable[str]], shown: Mapping[str, Suggestions] | None
) -> None:
    """A tag that the user had given and now leaves out is rejected."""
    lists: dict[str, list[str]] = {}
    for file, texts in answers.items():
        names = list(tags.distinct(map(tags.checked, several(texts))))
        if tags.keys(lists.setdefault(space.shot(file).name, names)) != tags.keys(names):
            raise TagrippleError(f"The photo {file!r} has two different answers.")
    if shown is None:
        shown = _evidently_shown(space, lists)
    seen = {space.shot(file).name: suggestions for file, suggestions in shown.items()}
    with space.library.journal.edit(space.id, Action.ANSWER) as editor:
        for shot, earlier in with_verdicts(space, lists):
            names = lists[shot.name]
            basis, passed = _basis(names, earlier, seen.get(shot.name))
            editor.mark_answered(shot.ids, basis)
            _drop_others(editor, shot, earlier, names)
            for name in names:
                accept(editor, shot.ids, earlier, name, passed=tags.key(name) in passed)


def _drop_others(editor: Editor, shot: Shot, earlier: Verdicts, names: list[str]) -> None:
    for name in earlier.names(applies=True):
        if tags.key(name) not in tags.implied_keys(names):
            editor.decide(shot.ids, name, applies=False)
        elif tags.key(name) not in tags.keys(names):
            editor.revoke(shot.ids, name)


def _basis(
    names: list[str], earlier: Verdicts, shown: Suggestions | None
) -> tuple[Basis, set[str]]:
    """And the keys of the guesses that passed. Only taking one out shows that they were read."""
    if earlier.answer in (Basis.UNAIDED, Basis.AIDED):
        return earlier.answer, set()
    if earlier.answer:
        guessed = earlier.passed
    elif shown and shown.aided:
        guessed = tags.keys(tag.name for tag in shown.guesses)
    else:
        return Basis.UNAIDED, set()
    all_passed = guessed <= tags.keys(names) if guessed else not names
    return (Basis.ECHOED, guessed) if all_passed else (Basis.AIDED, set())


def _evidently_shown(space: Workspace, lists: Mapping[str, list[str]]) -> dict[str, Suggestions]:
    """The present guesses, if far more answers match them than the guesses' own odds allow.

    That is what an edited copy of `list --csv` looks like, and it is no test of the guesses.
    """
    if len(lists) < _FEWEST_TO_SUSPECT:
        return {}
    now = Snapshot(space)
    shown, odds, matches = {}, [], 0
    for file, names in lists.items():
        if (at := now.listing.find(file)) in now.answered:
            continue
        own = now.tags_of(at)
        guesses = tuple(tag for tag in own if tag.source == Source.INFERRED)
        match = tags.keys(names) == tags.keys(tag.name for tag in own)
        if match or at not in now.rounds.blind:
            shown[file] = Suggestions(guesses, aided=True)
        if guesses:
            odds.append(math.prod(tag.confidence for tag in guesses))
            matches += match
    by_luck = 3 * math.sqrt(sum(chance * (1 - chance) for chance in odds)) + 1
    # In a long table luck explains little, but odds that are a little off explain much.
    by_caution = (len(odds) - sum(odds)) * 2 / 3
    return shown if matches > sum(odds) + max(by_luck, by_caution) else {}
