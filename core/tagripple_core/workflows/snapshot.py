"""An indexed album at one moment. Whatever is read from one snapshot is consistent."""

from contextlib import AbstractContextManager
from functools import cached_property
from typing import TYPE_CHECKING

from tagripple_core import tags
from tagripple_core.library.decisions import NO_VERDICTS
from tagripple_core.records import Tag
from tagripple_core.workflows.guessing.guesses import Guesses
from tagripple_core.workflows.guessing.testimony import Testimony
from tagripple_core.workflows.rounds import Rounds
from tagripple_core.workflows.scanning.indexing import Index
from tagripple_core.workflows.settling import settle
from tagripple_core.workflows.workspace import Workspace
from tagripple_core.xmp.file_tags import FileTags

if TYPE_CHECKING:
    from tagripple_core.workflows.guessing.album_tagger import AlbumTagger


class Snapshot:
    """Photos go by their position in the listing."""

    def __init__(self, space: Workspace, index: Index | None = None) -> None:
        self.space = space
        self.index = index or space.scanner.index()
        self.listing = self.index.listing
        self.verdicts = space.verdicts(self.listing)
        self.answered = {at for at, own in self.verdicts.items() if own.answer}

    @cached_property
    def rounds(self) -> Rounds:
        space = self.space
        return Rounds(space.library.albums, space.id, space.guesser, self.index, self.answered)

    @cached_property
    def testimony(self) -> Testimony:
        return self.space.guesser.testimony(self.index, self.verdicts, self.rounds.blind)

    @cached_property
    def guesses(self) -> Guesses:
        return self.space.guesser.guesses(self.index, self.testimony)

    def tagger(self) -> "AbstractContextManager[AlbumTagger]":
        return self.space.guesser.tagger(self.index)

    def tags_of(
        self, at: int, caution: float = 0, in_files: FileTags | None = None
    ) -> tuple[Tag, ...]:
        """What an export would write. `in_files` may be newer than what the scan read."""
        settled = settle(
            in_files or self.listing.shots[at].file_tags,
            self.verdicts.get(at, NO_VERDICTS),
            self.guesses.by_photo.get(at, {}),
            self._judged,
        )
        return tuple(tag for tag in settled if tag.confidence >= caution) if caution else settled

    @cached_property
    def _judged(self) -> set[str]:
        """The tags on which our present opinion overturns exported guesses.

        Those may come from answers that this album or library lacks, so it takes answers and
        evidence here, or that the user has withdrawn the tag from a photo that taught it.
        """
        said = self.testimony
        taught = {column for _, column in (*said.yes, *said.keywords)} if self.answered else set()
        judged = tags.keys(said.vocabulary[column] for column in taught)
        for at, own in self.verdicts.items():
            in_files = self.listing.shots[at].file_tags
            held = tags.keys([*in_files.keywords, *in_files.removed])
            judged |= {
                tags.key(name)
                for name, made in own.decisions.items()
                if made.revoked or (not made.applies and (own.answer or tags.key(name) in held))
            }
        return judged
