"""An album's patch tokens, on its own whitened principal axes."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from tagripple_core.arrays import Bytes, Floats, unit_rows

AXES = 192
SAMPLE = 40_000
SAMPLED_PHOTOS = 400
KEPT_PHOTOS = 1300


class Tokens:
    def __init__(self, photos: Sequence[Bytes]) -> None:
        self._photos = photos
        rng = np.random.default_rng(0)
        chosen = rng.permutation(len(photos))[:SAMPLED_PHOTOS].tolist()
        grids = (photos[photo].reshape(-1, photos[photo].shape[2]) for photo in chosen)
        sample = _decoded(np.vstack([rng.permutation(g)[: SAMPLE // len(chosen)] for g in grids]))
        mean = sample.mean(axis=0)
        sample -= mean
        variances, axes = np.linalg.eigh(sample.T @ sample / len(sample))
        variances, axes = variances[::-1][:AXES], axes[:, ::-1][:, :AXES]
        self.spreads: Floats = np.sqrt(np.maximum(variances, 1e-6))
        self._axes = np.ascontiguousarray(axes / self.spreads)
        self._centre = mean @ self._axes
        self.grid = lru_cache(KEPT_PHOTOS)(self._whitened)

    def _whitened(self, photo: int) -> Floats:
        """Shaped (rows, columns, axes)."""
        stored = self._photos[photo]
        tokens = _decoded(stored.reshape(-1, stored.shape[2])) @ self._axes - self._centre
        return np.asarray(tokens.reshape(*stored.shape[:2], -1))


def _decoded(stored: Bytes) -> Floats:
    return unit_rows(stored.view(np.int8).astype(np.float32))
