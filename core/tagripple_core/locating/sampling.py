"""Seeded samples of cells, so that the work does not grow with the album."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from tagripple_core.arrays import Bytes

SAMPLED_PHOTOS = 400
KEPT_PHOTOS = 1200
"""How many photos' derived features stay in memory; as many as one tag can be trained on."""

Number = TypeVar("Number", bound=np.generic)


def sample_cells(grids: Sequence[NDArray[Number]], count: int) -> NDArray[Number]:
    """About `count` cells' vectors, equally many from each grid that has any."""
    rng, each = np.random.default_rng(0), count // len(grids) + 1
    lists = (grid.reshape(-1, grid.shape[-1]) for grid in grids)
    return np.vstack([c[rng.integers(len(c), size=each)] if len(c) else c for c in lists])


def sample_album(photos: Sequence[Bytes], count: int) -> Bytes:
    return sample_cells([photos[k] for k in some(range(len(photos)), SAMPLED_PHOTOS)], count)


def some(photos: Sequence[int], count: int) -> list[int]:
    """At most `count` of the photos, in their own order."""
    return [photos[k] for k in np.sort(np.random.default_rng(0).permutation(len(photos))[:count])]
