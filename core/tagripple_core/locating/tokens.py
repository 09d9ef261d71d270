"""An album's patch tokens, on its own principal axes."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from tagripple_core.arrays import Bytes, Floats, unit_rows
from tagripple_core.locating.sampling import KEPT_PHOTOS, sample_album

AXES = 192
SAMPLE = 40_000


class Tokens:
    def __init__(self, photos: Sequence[Bytes]) -> None:
        self._photos = photos
        sample = _decoded(sample_album(photos, SAMPLE))
        mean = sample.mean(axis=0)
        sample -= mean
        variances, axes = np.linalg.eigh(sample.T @ sample / len(sample))
        self.spreads: Floats = np.sqrt(np.maximum(variances[::-1][:AXES], 1e-6))
        self._axes = np.ascontiguousarray(axes[:, ::-1][:, :AXES] / self.spreads)
        self._centre = mean @ self._axes
        self.grid = lru_cache(KEPT_PHOTOS)(self._whitened)

    def _whitened(self, photo: int) -> Floats:
        """Shaped (rows, columns, axes), with mean 0 and variance 1 over the album."""
        stored = self._photos[photo]
        tokens = _decoded(stored.reshape(-1, stored.shape[2])) @ self._axes - self._centre
        return np.asarray(tokens.reshape(*stored.shape[:2], -1))


def _decoded(stored: Bytes) -> Floats:
    return unit_rows(stored.view(np.int8).astype(np.float32))
