"""Tagripple's own record in a sidecar: which keywords it put there, and which it took out.

The record travels with the sidecar, so a guess stays a guess even in an empty library.
"""

import re
from dataclasses import dataclass
from typing import Self

from tagripple_core import tags
from tagripple_core.xmp.packet import Packet

_ADDED = "tagripple:Added"
_CONFIRMED = "tagripple:Confirmed"
_COPIED = "tagripple:Copied"
_INFERRED = "tagripple:Inferred"
_REMOVED = "tagripple:Removed"
_CONFIDENCE_AND_NAME = re.compile(r"(0\.\d\d) (.+)")


@dataclass(frozen=True)
class Ledger:
    added: list[str]
    """The user's tags that we put there, even if we have removed them since."""
    confirmed: list[str]
    """The user's tags that were there already."""
    copied: list[str]
    """Other people's keywords that we wrote to every field. A gap in one is then a removal."""
    inferred: dict[str, float]
    removed: list[str]

    @classmethod
    def read(cls, packet: Packet) -> Self:
        guesses = map(_CONFIDENCE_AND_NAME.fullmatch, map(tags.tidy, packet.values(_INFERRED)))
        return cls(
            added=list(map(tags.tidy, packet.values(_ADDED))),
            confirmed=list(map(tags.tidy, packet.values(_CONFIRMED))),
            copied=list(map(tags.tidy, packet.values(_COPIED))),
            inferred={guess[2]: float(guess[1]) for guess in guesses if guess},
            removed=list(map(tags.tidy, packet.values(_REMOVED))),
        )

    def write(self, packet: Packet) -> None:
        guesses = [
            f"{min(confidence, 0.99):.2f} {name}" for name, confidence in self.inferred.items()
        ]
        lists = {
            _ADDED: self.added,
            _CONFIRMED: self.confirmed,
            _COPIED: self.copied,
            _INFERRED: guesses,
            _REMOVED: self.removed,
        }
        for name, items in lists.items():
            packet.remove(name)
            packet.add_items(name, "rdf:Bag", items)

    def written(self) -> list[str]:
        """The tags that we left in every field."""
        gone = tags.keys(self.removed)
        own = (*self.added, *self.confirmed, *self.inferred)
        return [*(name for name in own if tags.key(name) not in gone), *self.copied]

    def tag_keys(self) -> list[set[str]]:
        """All but the confidences and the copies, whose drift is no reason to rewrite a file."""
        return list(map(tags.keys, (self.added, self.confirmed, self.inferred, self.removed)))
