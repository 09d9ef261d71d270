"""Recording complete answers, and how far each was the user's own."""

import math
from collections.abc import Iterable, Mapping

from tagripple_core import tags
from tagripple_core.errors import TagrippleError
from tagripple_core.library.decisions import Basis, Verdicts
from tagripple_core.library.journal import Editor
from tagripple_core.records import Action, Source, Suggestions
from tagripple_core.workflows.editing.deciding import accept, several, with_verdicts
from tagripple_core.workflows.scanning.shots import Shot
from tagripple_core.workflows.snapshot import Snapshot
from tagripple_core.workflows.workspace import Workspace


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
    """The guesses that a caller who does not say so has presumably seen.

    Once guesses have been listed, an answer that no round asked for may be an edited copy of that
    list. A round's answers are trusted, unless far more repeat the guesses than their odds allow.
    """
    if not space.has_listed_guesses():
        return {}
    now = Snapshot(space)
    asked = set(now.rounds.asked)
    volunteered: dict[str, Suggestions] = {}
    in_round: dict[str, Suggestions] = {}
    odds, repeats = [], 0
    for file, names in lists.items():
        at = now.listing.find(file)
        guesses = tuple(tag for tag in now.tags_of(at) if tag.source == Source.INFERRED)
        repeated = tags.keys(tag.name for tag in guesses) <= tags.keys(names)
        if at not in asked:
            volunteered[file] = Suggestions(guesses, aided=True)
        elif guesses:
            odds.append(math.prod(tag.confidence for tag in guesses))
            repeats += repeated
            if repeated or at not in now.rounds.blind:
                in_round[file] = Suggestions(guesses, aided=True)
    by_luck = 3 * math.sqrt(sum(chance * (1 - chance) for chance in odds)) + 1
    return volunteered | in_round if repeats > sum(odds) + by_luck else volunteered
