"""Accepting and rejecting one tag on some photos."""

from collections.abc import Iterable

from tagripple_core import tags
from tagripple_core.errors import TagrippleError
from tagripple_core.library.decisions import NO_VERDICTS, FileIds, Verdicts
from tagripple_core.library.journal import Editor
from tagripple_core.records import Action
from tagripple_core.workflows.scanning.shots import Shot
from tagripple_core.workflows.workspace import Workspace


def decide(space: Workspace, tag: str, accepted: Iterable[str], rejected: Iterable[str]) -> None:
    name, yes, no = tags.checked(tag), list(several(accepted)), list(several(rejected))
    if both := {space.shot(file).name for file in yes} & {space.shot(file).name for file in no}:
        raise TagrippleError(f"{min(both)} is both accepted and rejected.")
    action = Action.REVIEW if yes and no else Action.ACCEPT if yes else Action.REJECT
    with space.library.journal.edit(space.id, action, name) as editor:
        for shot, earlier in with_verdicts(space, yes):
            accept(editor, shot.ids, earlier, name)
        for shot, earlier in with_verdicts(space, no):
            reject(editor, shot.ids, earlier, name)


def accept(
    editor: Editor, ids: FileIds, earlier: Verdicts, name: str, *, passed: bool = False
) -> None:
    """A child implies its parents, so they are rejected no longer."""
    for rejected in earlier.names(applies=False):
        if tags.key(rejected) in tags.lineage(tags.key(name))[:-1]:
            editor.revoke(ids, rejected)
    editor.decide(ids, name, applies=True, passed=passed)


def reject(editor: Editor, ids: FileIds, earlier: Verdicts, name: str) -> None:
    """The tag's children go with it."""
    children = (own for own in earlier.names(applies=True) if tags.is_under(own, {tags.key(name)}))
    for doomed in (*children, name):
        editor.decide(ids, doomed, applies=False)


def with_verdicts(space: Workspace, files: Iterable[str]) -> list[tuple[Shot, Verdicts]]:
    shots = [space.shot(file) for file in files]
    verdicts = space.library.decisions.of([shot.ids for shot in shots])
    return [(shot, verdicts.get(at, NO_VERDICTS)) for at, shot in enumerate(shots)]


def several(texts: Iterable[str]) -> Iterable[str]:
    """A lone string is one item, not a list of letters."""
    return [texts] if isinstance(texts, str) else texts
