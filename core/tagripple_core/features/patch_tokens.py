"""DINOv2's patch tokens, packed small enough to keep for every photo."""

from pathlib import Path

import numpy as np

from tagripple_core.arrays import Bytes, Floats, Pixels, unit_rows
from tagripple_core.features.neural.images import Dinov2PatchEncoder

LONG_SIDE = 448
PATCHES = 768
MOST_OBLONG = 4
STEP = 0.4
"""Sixteen levels this far apart span three standard deviations either way."""


class PatchTokens:
    def __init__(self, models_folder: Path) -> None:
        self._encoder = Dinov2PatchEncoder(models_folder)

    def extract(self, pixels: Pixels) -> Bytes:
        """About 768 tokens on a grid of the photo's shape."""
        height, width, _ = pixels.shape
        aspect = np.clip(width / height, 1 / MOST_OBLONG, MOST_OBLONG)
        rows, columns = round(np.sqrt(PATCHES / aspect)), round(np.sqrt(PATCHES * aspect))
        return packed(self._encoder.describe(pixels, rows, columns))


def packed(tokens: Floats) -> Bytes:
    """Each token's direction in four bits a number: its first half high, its second half low."""
    standard = unit_rows(tokens) * tokens.shape[-1] ** 0.5
    high, low = np.split(np.clip(standard / STEP + 8, 0, 15).astype(np.uint8), 2, axis=-1)
    return np.asarray(high << 4 | low, np.uint8)
