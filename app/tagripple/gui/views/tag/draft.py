"""An answer in the making."""

import re
from dataclasses import dataclass, field

from tagripple_core import Source, Suggestions, Tag, tags

_YEAR = re.compile(r"(19|20)\d\d")


@dataclass
class Draft:
    names: list[str] = field(default_factory=list)
    text: str = ""
    """Typed, and not yet a tag."""
    touched: bool = False
    """Whether the user has changed it since it was made or saved."""
    guesses: dict[str, float] | None = None
    """Those that were put into it, with their confidence. None if it was never aided."""
    offers: tuple[str, ...] | None = None
    """None until the engine has advised on it."""
    earlier: list[list[str]] = field(default_factory=list)
    """The names before each change since it was last saved."""

    @property
    def shown(self) -> Suggestions:
        guesses = (
            Tag(name, Source.INFERRED, chance) for name, chance in (self.guesses or {}).items()
        )
        return Suggestions(tuple(guesses), self.offers or (), aided=self.guesses is not None)

    def suggest(self, suggestions: Suggestions) -> None:
        """Guesses go straight in, unless the user has begun without them."""
        self.offers = suggestions.offers
        if not suggestions.aided:
            return
        guesses = {tag.name: tag.confidence for tag in suggestions.guesses}
        if self.touched or self.names:
            self.offers = (*guesses, *self.offers)
            self.guesses = self.guesses or {}
        else:
            self.names, self.guesses = list(guesses), guesses

    def holds(self, name: str) -> bool:
        return tags.key(name) in tags.keys(self.names)

    def add(self, names: list[str]) -> None:
        self._change(list(tags.distinct([*self.names, *names])))

    def toggle(self, name: str) -> None:
        others = [own for own in self.names if tags.key(own) != tags.key(name)]
        self._change(others if self.holds(name) else [*others, name])

    def undo(self) -> None:
        self.names = self.earlier.pop()

    def _change(self, names: list[str]) -> None:
        if names != self.names:
            self.earlier.append(self.names)
            self.names, self.touched = names, True


class NumberKeys:
    """Digits pick suggestions, until a run of them turns out to be a tag such as 2019."""

    def __init__(self) -> None:
        self._run = ""

    def press(self, digit: str, draft: Draft, offers: list[str]) -> None:
        if 1 <= int(digit) <= len(offers) and not _YEAR.fullmatch(self._run + digit):
            draft.toggle(offers[int(digit) - 1])
            self._run += digit
            return
        for _ in self._run[: len(draft.earlier)]:
            draft.undo()
        draft.text, draft.touched = self._run + digit, True
        self.end_run()

    def end_run(self) -> None:
        self._run = ""
