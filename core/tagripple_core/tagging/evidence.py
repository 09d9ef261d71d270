"""What people have said about the photos."""

from dataclasses import dataclass, fields

import numpy as np

from tagripple_core.arrays import Doubles, Flags, Floats, Indices


@dataclass(frozen=True)
class Evidence:
    """The first four are (photos,), and the rest (photos, tags)."""

    answered: Flags
    informative: Flags
    """Answered, other than by letting all guesses pass. Such an answer says only what it adds."""
    unaided: Flags
    """Answered with no guesses on show."""
    blind: Flags
    """Drawn at random."""
    yes: Flags
    """From the user."""
    no: Flags
    keywords: Flags
    """From the files. They are incomplete, so a missing one does not mean "no"."""

    def of(self, photos: Indices) -> "Evidence":
        return Evidence(*(getattr(self, field.name)[photos] for field in fields(self)))

    def labels(self) -> Flags:
        """The informative answers, with a last column for "no tags at all"."""
        given = (self.yes | self.keywords)[self.informative]
        return np.column_stack([given, ~given.any(axis=1)])


def with_last_column(table: Flags | Floats | Doubles, value: float) -> Doubles:
    """Add the column for "no tags at all"."""
    return np.column_stack([table, np.full(len(table), value, float)])
