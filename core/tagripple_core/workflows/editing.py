"""The edits that a user can make, each as one step of undo."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager

from tagripple_core import tags
from tagripple_core.errors import TagrippleError
from tagripple_core.library.decisions import FileIds, Verdicts
from tagripple_core.library.journal import Editor, Step
from tagripple_core.records import Action, Edit, History
from tagripple_core.workflows.settling import claims
from tagripple_core.workflows.workspace import Workspace


def answer(space: Workspace, answers: Mapping[str, Iterable[str]], *, prompted: bool) -> None:
    """A tag that the user had given and now leaves out is rejected."""
    lists: dict[FileIds, list[str]] = {}
    for file, texts in answers.items():
        names = list(tags.distinct(map(tags.checked, _several(texts))))
        if tags.keys(lists.setdefault(space.shot(file).ids, names)) != tags.keys(names):
            raise TagrippleError(f"The photo {file!r} has two different answers.")
    with _edit(space, Action.ANSWER) as editor:
        for ids, earlier in _verdicts(space, list(lists)):
            editor.mark_answered(ids, prompted=earlier.prompted if earlier.answered else prompted)
            implied = tags.implied_keys(lists[ids])
            for name in earlier.names(applies=True):
                if tags.key(name) not in implied:
                    editor.decide(ids, name, applies=False)
                elif tags.key(name) not in tags.keys(lists[ids]):
                    editor.revoke(ids, name)
            for name in lists[ids]:
                _accept(editor, ids, earlier, name)


def decide(space: Workspace, tag: str, accepted: Iterable[str], rejected: Iterable[str]) -> None:
    name = tags.checked(tag)
    yes, no = ([space.shot(file).ids for file in _several(files)] for files in (accepted, rejected))
    action = Action.REVIEW if yes and no else Action.ACCEPT if yes else Action.REJECT
    with _edit(space, action, name) as editor:
        for ids, earlier in _verdicts(space, yes):
            _accept(editor, ids, earlier, name)
        for ids, earlier in _verdicts(space, no):
            _reject(editor, ids, earlier, name)


def delete_tag(space: Workspace, tag: str) -> None:
    name = tags.checked(tag)
    with _edit(space, Action.DELETE, name) as editor:
        for ids, earlier, _ in _holders(space, name):
            _reject(editor, ids, earlier, name)


def rename_tag(space: Workspace, old_tag: str, new_tag: str) -> None:
    """The tag's children move with it. A name that is in use merges the two."""
    old, new = tags.checked(old_tag), tags.checked(new_tag)

    def renamed(name: str) -> str:
        return tags.SEPARATOR.join([new, *tags.levels(name)[len(tags.levels(old)) :]])

    holders = _holders(space, old)
    if not holders:
        raise TagrippleError(f"No photo in this album has been given the tag {old!r}.")
    with _edit(space, Action.RENAME, old) as editor:
        if tags.key(old) == tags.key(new):
            for tag_id, name in space.library.vocabulary.with_children(old).items():
                editor.respell(tag_id, renamed(name))
        else:
            _carry_rejections(space, editor, old, renamed)
        for ids, earlier, names in holders:
            for name in names:
                if tags.key(name) not in tags.implied_keys(map(renamed, names)):
                    editor.decide(ids, name, applies=False)
                elif tags.key(name) != tags.key(renamed(name)):
                    editor.revoke(ids, name)
            for name in map(renamed, names):
                _accept(editor, ids, earlier, name)


def history(space: Workspace) -> History:
    steps = (space.library.journal.next_step(space.id, undone=undone) for undone in (False, True))
    return History(*(_described(space, step) for step in steps))


def reverse(space: Workspace, *, undone: bool) -> Edit | None:
    space.listing()  # Finds the history of an album that was moved here.
    return _described(space, space.library.journal.reverse(space.id, undone=undone))


def _accept(editor: Editor, ids: FileIds, earlier: Verdicts, name: str) -> None:
    for rejected in earlier.names(applies=False):
        if tags.key(rejected) in tags.lineage(tags.key(name))[:-1]:
            editor.revoke(ids, rejected)
    editor.decide(ids, name, applies=True)


def _reject(editor: Editor, ids: FileIds, earlier: Verdicts, name: str) -> None:
    """A child implies its parents, so the tag's children go with it."""
    children = (own for own in earlier.names(applies=True) if tags.is_under(own, {tags.key(name)}))
    for doomed in (*children, name):
        editor.decide(ids, doomed, applies=False)


def _carry_rejections(
    space: Workspace, editor: Editor, old: str, renamed: Callable[[str], str]
) -> None:
    """A "no" holds for the new name too, unless that is another tag with a meaning of its own."""
    listing = space.listing()
    shots, verdicts = listing.shots, space.verdicts(listing)
    in_use = tags.implied_keys(name for own in verdicts.values() for name in own.names(applies=True))
    in_use |= tags.implied_keys(name for shot in shots for name in shot.file_tags.keywords)
    for at, own in verdicts.items():
        for name in own.names(applies=False):
            if tags.is_under(name, {tags.key(old)}) and tags.key(renamed(name)) not in in_use:
                editor.decide(shots[at].ids, renamed(name), applies=False)


def _holders(space: Workspace, name: str) -> list[tuple[FileIds, Verdicts, list[str]]]:
    """The photos that have a tag or its children, other than by inference, and which they have."""
    listing = space.listing()
    verdicts = space.verdicts(listing)
    holders = []
    for at, shot in enumerate(listing.shots):
        own = verdicts.get(at) or Verdicts()
        user, file, _ = claims(shot.file_tags, own)
        if names := [held for held in (*user, *file) if tags.is_under(held, {tags.key(name)})]:
            holders.append((shot.ids, own, names))
    return holders


def _verdicts(space: Workspace, photos: list[FileIds]) -> list[tuple[FileIds, Verdicts]]:
    verdicts = space.library.decisions.of(photos)
    return [(ids, verdicts.get(at) or Verdicts()) for at, ids in enumerate(photos)]


def _edit(space: Workspace, action: Action, tag: str | None = None) -> AbstractContextManager[Editor]:
    return space.library.journal.edit(space.id, action, tag)


def _described(space: Workspace, step: Step | None) -> Edit | None:
    if step is None:
        return None
    listing = space.listing()
    positions = {listing.by_file_id[i] for i in step.file_ids if i in listing.by_file_id}
    return Edit(step.action, step.tag, tuple(listing.shots[at].name for at in sorted(positions)))


def _several(texts: Iterable[str]) -> Iterable[str]:
    """A lone string is one item, not a list of letters."""
    return [texts] if isinstance(texts, str) else texts
