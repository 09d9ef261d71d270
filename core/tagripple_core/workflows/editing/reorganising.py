"""Renaming, merging, moving and deleting tags throughout an album."""

from collections.abc import Callable
from functools import partial

from tagripple_core import tags
from tagripple_core.errors import TagrippleError
from tagripple_core.library.decisions import NO_VERDICTS, FileIds, Verdicts
from tagripple_core.library.journal import Editor
from tagripple_core.library.shapes import Marked
from tagripple_core.records import Action
from tagripple_core.workflows.editing.deciding import accept, reject
from tagripple_core.workflows.scanning.shots import Listing, Shot
from tagripple_core.workflows.settling import claims
from tagripple_core.workflows.workspace import Workspace


def delete_tag(space: Workspace, tag: str) -> None:
    name = tags.checked(tag)
    listing = space.scanner.listing()
    holders, shots = _holders(space, listing, name), listing.shots
    with space.library.journal.edit(space.id, Action.DELETE, name) as editor:
        for ids, earlier, _ in holders:
            reject(editor, ids, earlier, name)
        space.library.shapes.move_findings([shot.ids for shot in shots], name, "")


def rename_tag(space: Workspace, old_tag: str, new_tag: str) -> None:
    """The tag's children move with it. A name that is in use merges the two."""
    old, new = tags.checked(old_tag), tags.checked(new_tag)
    renamed = partial(tags.moved, old=old, new=new)
    listing = space.scanner.listing()
    holders, shots = _holders(space, listing, old), listing.shots
    if not any(names for _, _, names in holders):
        raise TagrippleError(f"{old!r} is only a guess here. Accept it on a photo first.")
    with space.library.journal.edit(space.id, Action.RENAME, old) as editor:
        if tags.key(old) == tags.key(new):
            for tag_id, name in space.library.vocabulary.with_children(old).items():
                editor.respell(tag_id, renamed(name))
        else:
            _carry_rejections(space, editor, shots, old, renamed)
            _carry_marks(space, editor, shots, old, renamed)
            space.library.shapes.move_findings([shot.ids for shot in shots], old, new)
        for ids, earlier, names in holders:
            for name in names:
                if tags.key(name) not in tags.implied_keys(map(renamed, names)):
                    editor.decide(ids, name, applies=False)
                elif tags.key(name) != tags.key(renamed(name)):
                    editor.revoke(ids, name)
            vouched = tags.keys(earlier.names(applies=True)) - earlier.passed
            for name in names:
                passed = tags.key(name) in earlier.passed and tags.key(renamed(name)) not in vouched
                accept(editor, ids, earlier, renamed(name), passed=passed)


def _carry_rejections(
    space: Workspace, editor: Editor, shots: list[Shot], old: str, renamed: Callable[[str], str]
) -> None:
    """A "no" holds for the new name too, unless that is another tag with a meaning of its own."""
    verdicts = space.library.decisions.of([shot.ids for shot in shots])
    in_use = tags.implied_keys(
        name for own in verdicts.values() for name in own.names(applies=True)
    )
    in_use |= tags.implied_keys(name for shot in shots for name in shot.file_tags.keywords)
    for at, own in verdicts.items():
        for name in own.names(applies=False):
            if tags.is_under(name, {tags.key(old)}) and tags.key(renamed(name)) not in in_use:
                editor.decide(shots[at].ids, renamed(name), applies=False)


def _carry_marks(
    space: Workspace, editor: Editor, shots: list[Shot], old: str, renamed: Callable[[str], str]
) -> None:
    photos = [shot.ids for shot in shots]
    for at, own in space.library.shapes.marks(photos).items():
        by_key = {tags.key(name): marked for name, marked in own.items()}
        moving = {
            name: marked for name, marked in own.items() if tags.is_under(name, {tags.key(old)})
        }
        for name in moving:
            del by_key[tags.key(name)]
            editor.mark(photos[at], name, Marked())
        for name, marked in moving.items():
            there = by_key.get(tags.key(renamed(name)), Marked())
            editor.mark(
                photos[at],
                renamed(name),
                Marked(*([*a, *b] for a, b in zip(there, marked, strict=True))),
            )


def _holders(
    space: Workspace, listing: Listing, name: str
) -> list[tuple[FileIds, Verdicts, list[str]]]:
    """The photos that have a tag or its children, and which of those are more than guesses."""
    verdicts = space.verdicts(listing)
    holders = []
    for at, shot in enumerate(listing.shots):
        own = verdicts.get(at, NO_VERDICTS)
        user, file, _ = claims(shot.file_tags, own)
        names = [held for held in (*user, *file) if tags.is_under(held, {tags.key(name)})]
        if names or any(tags.is_under(held, {tags.key(name)}) for held in shot.file_tags.guessed):
            holders.append((shot.ids, own, names))
    if not holders:
        raise TagrippleError(f"No photo in this album has the tag {name!r}.")
    return holders
