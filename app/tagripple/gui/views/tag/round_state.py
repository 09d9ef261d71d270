"""Where the user is in a round, and what they have typed for each photo. No widgets here."""

from collections.abc import Mapping
from typing import Any

from tagripple.gui.views.tag.draft import Draft
from tagripple_core import Photo, Round, Source, Suggestions, tags


class RoundState:
    def __init__(self, unsaved: Mapping[str, Any]) -> None:
        """`unsaved` is what the method of that name gave when the album was last closed."""
        self.round = Round(0, ())
        self.current = ""
        self.selected: list[str] = []
        self.done: set[str] = set()
        """Answered, and on disk."""
        self.saving: set[str] = set()
        self.return_to: str | None = None
        """A photo whose answer was just undone or redone."""
        self.previous_names: list[str] = []
        self.recent: list[str] = []
        """The tags that were used last, the latest first."""
        self._drafts = {
            file: Draft(names, text, Suggestions(aided=True) if aided else None, touched=True)
            for file, (names, text, aided) in unsaved.items()
        }

    @property
    def waiting(self) -> list[str]:
        return [
            file
            for file in self.round.all_photos
            if file not in self.done and file not in self.saving
        ]

    def draft(self, file: str) -> Draft:
        return self._drafts.setdefault(file, Draft())

    def unsaved(self) -> dict[str, Any]:
        return {
            file: [draft.names, draft.text, draft.aided]
            for file, draft in self._drafts.items()
            if draft.touched
        }

    def follow(self, current: Round, photos: Mapping[str, Photo]) -> None:
        """Take in the round as the library has it."""
        old = self.round.all_photos
        place = (
            old.index(self.current)
            if self.current in old and current.number == self.round.number
            else 0
        )
        self.round = current
        self.done = set(current.all_photos) - set(current.photos)
        for file in self.done:
            if not self.draft(file).touched:
                given = [tag.name for tag in photos[file].tags if tag.source == Source.USER]
                self._drafts[file] = Draft(given, shown=Suggestions(aided=self.draft(file).aided))
        if not self.recent:
            self.recent = list(
                tags.distinct(
                    n for f in current.all_photos if f in self.done for n in self.draft(f).names
                )
            )
        if self.return_to in current.photos:
            self.go_to(self.return_to)
        elif self.current not in current.all_photos or self.return_to == self.current:
            self.go_on(place)
        self.return_to = None
        self.selected = [file for file in self.selected if file in current.all_photos]

    def go_to(self, file: str) -> None:
        self.current, self.selected = file, [file]

    def go_on(self, place: int) -> None:
        """To the first photo that waits, from this place round to the one before it."""
        photos, waiting = self.round.all_photos, self.waiting
        if following := [file for file in photos[place:] + photos[:place] if file in waiting]:
            self.go_to(following[0])

    def step(self, by: int) -> None:
        photos = self.round.all_photos
        self.go_to(photos[min(max(photos.index(self.current) + by, 0), len(photos) - 1)])

    def toggle(self, file: str) -> None:
        """Give another photo the current one's answer too, or no longer."""
        if file != self.current:
            others = [own for own in self.selected if own != file]
            self.selected = others if file in self.selected else [*others, file]

    def select_one_more(self) -> None:
        later = self.round.all_photos[self.round.all_photos.index(self.current) :]
        self.selected += [
            file for file in later if file in self.waiting and file not in self.selected
        ][:1]

    def take_answers(self) -> tuple[dict[str, list[str]], dict[str, Suggestions]]:
        """The answers for the selection and what was on show for them. Moves on."""
        draft = self.draft(self.current)
        answers, shown = {}, {}
        for file in self.selected:
            own = self.draft(file)
            # What was typed or given for another photo of the selection is kept.
            kept = own.names if own is not draft and (own.touched or file in self.done) else []
            answers[file] = own.names = list(tags.distinct([*draft.names, *kept]))
            aided = [
                seen for seen in (draft.shown, own.shown if kept else None) if seen and seen.aided
            ]
            shown[file] = next(iter(aided), Suggestions())
        self.saving |= answers.keys()
        self.previous_names = list(draft.names)
        self.recent = list(tags.distinct([*draft.names, *self.recent]))
        self.go_on(self.round.all_photos.index(self.current))
        return answers, shown

    def settle(self, answers: Mapping[str, list[str]], *, saved: bool) -> None:
        self.saving -= answers.keys()
        if not saved:
            self.go_to(next(iter(answers)))
            return
        self.done |= answers.keys()
        for file, names in answers.items():
            draft = self.draft(file)
            draft.touched = bool(draft.text) or draft.names != names
