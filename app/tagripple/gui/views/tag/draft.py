"""An answer in the making."""

import re
from dataclasses import dataclass, field

from tagripple_core import Suggestions, tags

_YEAR = re.compile(r"(19|20)\d\d")


@dataclass
class Draft:
    names: list[str] = field(default_factory=list)
    text: str = ""
    """Typed, and not yet a tag."""
    shown: Suggestions | None = None
    touched: bool = False
    """Whether the user has changed it since it was made or saved."""

    @property
    def aided(self) -> bool:
        return self.shown is not None and self.shown.aided

    def suggest(self, suggestions: Suggestions) -> None:
        """Guesses go straight in, unless the user has begun without them."""
        if self.shown is None:
            self.shown = suggestions
            if not self.touched:
                self.names = list(
                    tags.distinct([*self.names, *(t.name for t in suggestions.guesses)])
                )

    def holds(self, name: str) -> bool:
        return tags.key(name) in tags.keys(self.names)

    def add(self, names: list[str]) -> None:
        self.names, self.touched = list(tags.distinct([*self.names, *names])), True

    def toggle(self, name: str) -> None:
        others = [own for own in self.names if tags.key(own) != tags.key(name)]
        self.names, self.touched = others if self.holds(name) else [*others, name], True

    def confidence(self, name: str) -> float | None:
        """None unless the tag was guessed."""
        guesses = self.shown.guesses if self.shown else ()
        return next((tag.confidence for tag in guesses if tag.name == name), None)


class NumberKeys:
    """Digits pick suggestions, until a run of them turns out to be a tag such as 2019."""

    def __init__(self) -> None:
        self._run = ""
        self._before: list[str] = []

    def press(self, digit: str, draft: Draft, offers: list[str]) -> None:
        if not self._run:
            self._before = draft.names
        self._run += digit
        if 1 <= int(digit) <= len(offers) and not _YEAR.fullmatch(self._run):
            draft.toggle(offers[int(digit) - 1])
        else:
            draft.names, draft.text, draft.touched = self._before, self._run, True
            self.end_run()

    def end_run(self) -> None:
        self._run = ""
