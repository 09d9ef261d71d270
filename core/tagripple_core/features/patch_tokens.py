"""DINOv2's patch tokens, packed small enough to keep for every photo."""

from pathlib import Path

import numpy as np

from tagripple_core.arrays import Bytes, Pixels
from tagripple_core.features.neural.images import Dinov2PatchEncoder

LONG_SIDE = 448
PATCHES = 768
MOST_OBLONG = 4


class PatchTokens:
    def __init__(self, models_folder: Path) -> None:
        self._encoder = Dinov2PatchEncoder(models_folder)

    def extract(self, pixels: Pixels) -> Bytes:
        height, width, _ = pixels.shape
        aspect = np.clip(width / height, 1 / MOST_OBLONG, MOST_OBLONG)
        rows, columns = round(np.sqrt(PATCHES / aspect)), round(np.sqrt(PATCHES * aspect))
        tokens = self._encoder.describe(pixels, rows, columns)
        levels = np.rint(tokens * 127 / np.abs(tokens).max(axis=2, keepdims=True))
        return np.asarray(levels.astype(np.int8).view(np.uint8))
