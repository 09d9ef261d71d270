"""The three kinds of features that objects can be located with."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from tagripple_core.errors import TagrippleError

if TYPE_CHECKING:
    from tagripple_core.arrays import Bytes, Pixels

CACHE_NAMES = {"patches": "patches-3", "hog": "hog-2", "words": "words-2"}
"""Names each kind's arrays in the cache, so a number must rise whenever they change."""
LOCATING_FEATURES = tuple(CACHE_NAMES)


class Extractor(NamedTuple):
    long_side: int
    """More pixels than this are of no use."""
    extract: Callable[["Pixels"], "Bytes"]
    """Many threads may call it at once. The array's shape must be stored along with it."""


def extractor(kind: str, models_folder: Path) -> Extractor:
    """Only `patches` needs a model: DINOv2, which must have been fetched."""
    if kind == "patches":
        from tagripple_core.features import patch_tokens

        return Extractor(patch_tokens.LONG_SIDE, patch_tokens.PatchTokens(models_folder).extract)
    if kind == "hog":
        from tagripple_core.features import hog

        return Extractor(hog.LONG_SIDE, hog.pyramid)
    if kind == "words":
        from tagripple_core.features import local_descriptors

        return Extractor(local_descriptors.LONG_SIDE, local_descriptors.local_descriptors)
    raise TagrippleError(f"Unknown features {kind!r}. Choose from {', '.join(CACHE_NAMES)}.")
