"""The values that `Album` returns. All are immutable, so they can cross threads."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from pathlib import Path

from tagripple_core import tags


class Source(StrEnum):
    USER = "user"
    FILE = "file"
    INFERRED = "inferred"


@dataclass(frozen=True, slots=True)
class Tag:
    name: str
    source: Source
    confidence: float = 1.0


@dataclass(frozen=True, slots=True)
class Photo:
    file: str
    """The path below the album's folder, with `/`."""
    taken: datetime | None
    """The time on the camera's clock."""
    width: int | None
    height: int | None
    problem: str | None
    """Why the picture cannot be read, if so."""
    answered: bool
    tags: tuple[Tag, ...]

    def has(self, tag: str) -> bool:
        """Whether the photo has this tag, or a child of it."""
        return tags.key(tag) in tags.implied_keys(own.name for own in self.tags)


@dataclass(frozen=True)
class Round:
    number: int
    photos: tuple[str, ...]
    """The photos that wait for an answer. Empty once the album has none left."""
    all_photos: tuple[str, ...] = ()
    """With those that are answered already."""
    blind: frozenset[str] = frozenset()
    """The photos to show without suggestions. Their answers keep the estimate honest."""


@dataclass(frozen=True)
class Estimate:
    """The mean F1 of the unanswered photos, and a range that should hold it 9 times in 10."""

    estimate: float
    low: float
    high: float


@dataclass(frozen=True)
class RoundResult:
    round: int
    answered: int
    f1: Estimate


@dataclass(frozen=True)
class Problem:
    file: str
    reason: str


@dataclass(frozen=True)
class Settings:
    """What was chosen for an album. None stands for the default."""

    engine: str | None = None
    target: float | None = None


@dataclass(frozen=True)
class Status:
    photos: int
    answered: int
    engine: str
    f1: Estimate | None
    rounds: int
    """How many rounds are complete."""
    target: float
    pending: int
    """How many photos are still being indexed."""
    weak_tags: tuple[str, ...]
    results: tuple[RoundResult, ...]
    """The estimate after each round."""
    problems: tuple[Problem, ...]
    notice: str | None
    """Why the engine is not the one that was asked for."""

    @property
    def target_reached(self) -> bool:
        return self.f1 is not None and self.f1.estimate >= self.target


@dataclass(frozen=True)
class SidecarChange:
    file: str
    created: bool
    added: tuple[str, ...]
    removed: tuple[str, ...]


@dataclass(frozen=True)
class ExportReport:
    changes: tuple[SidecarChange, ...]
    unchanged: int
    failed: tuple[Problem, ...]
    notes: tuple[str, ...] = ()
    """What the user should know about how their program will read the sidecars."""

    @property
    def written(self) -> int:
        return len(self.changes)


@dataclass(frozen=True)
class RecentAlbum:
    folder: Path
    photos: int
    answered: int
    f1: float | None


@dataclass(frozen=True)
class Keyword:
    """An entry in the user's vocabulary."""

    name: str
    synonyms: tuple[str, ...] = ()
    category: bool = False
    """Only there to group others, as Lightroom's keywords in square brackets are."""


@dataclass(frozen=True)
class TagSummary:
    name: str
    confirmed: int
    """How many photos have it or a child of it from the user or from their files."""
    inferred: int
    weak: bool
    """Whether it is among the few whose guesses are likely to be wrong on the most photos."""


@dataclass(frozen=True)
class Suggestions:
    guesses: tuple[Tag, ...] = ()
    """The engine's own answer."""
    offers: tuple[str, ...] = ()
    """Further tags that may apply, the likeliest first."""
    aided: bool = False
    """Whether these draw on the album's answers, and so could sway the estimate."""


@dataclass(frozen=True, slots=True)
class Candidate:
    file: str
    confidence: float
    source: Source | None
    """None if the photo does not get the tag."""


@dataclass(frozen=True, slots=True)
class Match:
    file: str
    score: float


class Action(StrEnum):
    ANSWER = "answer"
    ACCEPT = "accept"
    REJECT = "reject"
    REVIEW = "review"
    RENAME = "rename"
    DELETE = "delete"
    MARK = "mark"


@dataclass(frozen=True)
class Edit:
    action: Action
    tag: str | None
    files: tuple[str, ...]


@dataclass(frozen=True)
class History:
    undo: Edit | None = None
    redo: Edit | None = None
    can_undo_export: bool = False


@dataclass(frozen=True)
class Marks:
    """Where the user says that one tag is in one photo, in pixels of the upright photo."""

    file: str
    tag: str
    boxes: tuple[tuple[float, ...], ...] = ()
    """Left, top, right and bottom. Right and bottom are just outside the box."""
    centres: tuple[tuple[float, ...], ...] = ()
    """The x and y of each object that has no box."""
    rejected: tuple[tuple[float, ...], ...] = ()
    """Boxes that are wrong."""


@dataclass(frozen=True, slots=True)
class Box:
    file: str
    tag: str
    left: int
    top: int
    right: int
    bottom: int
    score: float | None
    """Above 0 where the detector is confident. None for the user's own box."""

    @property
    def corners(self) -> tuple[int, int, int, int]:
        return self.left, self.top, self.right, self.bottom


@dataclass(frozen=True)
class Located:
    boxes: tuple[Box, ...]
    passed_over: dict[str, str]
    """Why a tag got no boxes, by its name."""
