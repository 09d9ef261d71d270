"""An album's cell vectors, such as patch tokens, on its own principal axes."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from tagripple_core.arrays import Floats
from tagripple_core.locating.sampling import KEPT_PHOTOS, sample_album

AXES = 192
SAMPLE = 40_000

Grids = Callable[[int], Floats]
"""A photo's vectors, shaped (rows, columns, length)."""


class Cells:
    def __init__(self, grids: Grids, count: int) -> None:
        self._grids = grids
        sample = sample_album(grids, count, SAMPLE)
        mean = sample.mean(axis=0)
        sample -= mean
        variances, axes = np.linalg.eigh(sample.T @ sample / len(sample))
        floor = max(1e-5 * variances[-1], 1e-9)
        self.spreads: Floats = np.sqrt(np.maximum(variances[::-1][:AXES], floor))
        self._axes = np.ascontiguousarray(axes[:, ::-1][:, :AXES] / self.spreads)
        self._centre = mean @ self._axes
        self.grid: Grids = lru_cache(KEPT_PHOTOS)(self._whitened)
        """Strongest axis first, each with mean 0 and variance 1 over the album."""

    def _whitened(self, photo: int) -> Floats:
        grid = self._grids(photo)
        whitened = grid.reshape(-1, grid.shape[2]) @ self._axes - self._centre
        return np.asarray(whitened.reshape(*grid.shape[:2], -1))
