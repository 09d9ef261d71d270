"""The engine's guesses for an album, in a form that the cache can keep."""

import json
from collections.abc import Mapping
from dataclasses import astuple, dataclass, field
from typing import Self

from tagripple_core.records import Estimate


@dataclass(frozen=True)
class Guesses:
    by_photo: Mapping[int, Mapping[str, float]] = field(default_factory=dict)
    """Confidences, by the photo's position in the listing and the tag's name."""
    estimate: Estimate | None = None
    f1_by_tag: Mapping[str, float] = field(default_factory=dict)

    def to_bytes(self) -> bytes:
        estimate = self.estimate and astuple(self.estimate)
        return json.dumps([list(self.by_photo.items()), estimate, self.f1_by_tag]).encode()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        pairs, estimate, f1_by_tag = json.loads(data)
        return cls(dict(pairs), estimate and Estimate(*estimate), f1_by_tag)
