"""How alike two photos are, by their pixels and their capture times."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tagripple_core.arrays import Doubles, Floats, Indices

Similarity = Callable[[Indices, Indices], Floats]
"""Gives the block of the album's similarity matrix at some rows and columns, from 0 to 1."""

MINUTE, HOUR, DAY = 60, 3600, 86400
TIME_SCALES = (15 * MINUTE, 6 * HOUR, 5 * DAY)


@dataclass(frozen=True)
class Cues:
    """What is known about an album's photos before any answer."""

    vectors: Floats
    """(photos, features), centred on the album's mean."""
    seconds: Doubles
    """Capture times, NaN where a photo has none."""

    def __len__(self) -> int:
        return len(self.vectors)

    @cached_property
    def directions(self) -> Floats:
        lengths = np.linalg.norm(self.vectors, axis=1, keepdims=True)
        return np.asarray(self.vectors / np.maximum(lengths, 1e-6), np.float32)

    def cosines(self, rows: Indices, columns: Indices) -> Floats:
        return self.directions[rows] @ self.directions[columns].T

    def gaps(self, rows: Indices, columns: Indices) -> Floats:
        """The seconds between photos: endless where either is undated."""
        gaps = np.abs(self.seconds[rows, None] - self.seconds[columns]).astype(np.float32)
        return np.fmin(gaps, np.float32(np.inf), out=gaps)

    def similarity(self, rows: Indices, columns: Indices) -> Floats:
        """Pixels, time at three scales, and a bonus for being close in both."""
        visual = np.exp(2 * (self.cosines(rows, columns) - 1))
        gaps = self.gaps(rows, columns)
        temporal = sum(np.exp(gaps / -scale) for scale in TIME_SCALES) / len(TIME_SCALES)
        return np.asarray(0.5 * visual + temporal * (0.3 + 0.2 * visual), np.float32)
