"""Decoding a photo no larger than needed, upright and in sRGB."""

import io
import threading
from contextlib import nullcontext
from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageCms

from tagripple_core.arrays import Pixels
from tagripple_core.errors import TagrippleError
from tagripple_core.photos import raw
from tagripple_core.photos.opening import MAX_PIXELS, is_raw, open_image, pending_orientation

_HUGE_PIXELS = 60_000_000
_one_huge_picture_at_a_time = threading.Lock()

_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


def decode(path: Path, long_side: int, orientation: int | None = None) -> Pixels:
    """The picture, reduced by whole factors for as long as it keeps `long_side` pixels.

    `orientation` takes the place of the file's own.
    """
    if is_raw(path):
        image, own_orientation = raw.picture(path)
    else:
        image = open_image(path)
        own_orientation = pending_orientation(image)
    orientation = orientation or own_orientation
    with image:
        if image.width * image.height > MAX_PIXELS:
            raise TagrippleError(f"Larger than the limit of {MAX_PIXELS // 10**6} megapixels")
        image.draft(None, _fitted(image.size, long_side))
        huge = image.width * image.height > _HUGE_PIXELS
        with _one_huge_picture_at_a_time if huge else nullcontext():
            small = _reduced(image, max(max(image.size) // long_side, 1))
        small = _in_srgb(small, image.info.get("icc_profile"))
        return np.asarray(small.transpose(_TURNS[orientation]) if orientation > 1 else small)


def encode_thumbnail(pixels: Pixels, long_side: int) -> bytes:
    height, width, _ = pixels.shape
    size = _fitted((width, height), long_side)
    small = cv2.resize(pixels, size, interpolation=cv2.INTER_AREA)
    _, jpeg = cv2.imencode(
        ".jpg", cv2.cvtColor(small, cv2.COLOR_RGB2BGR), [cv2.IMWRITE_JPEG_QUALITY, 82]
    )
    return jpeg.tobytes()


def _fitted(size: tuple[int, int], long_side: int) -> tuple[int, int]:
    scale = min(long_side / max(size), 1)
    return max(int(size[0] * scale), 1), max(int(size[1] * scale), 1)


def _reduced(image: Image.Image, factor: int) -> Image.Image:
    """The picture in 8-bit grey, RGB or CMYK, with anything transparent on white."""
    if image.mode.startswith(("I", "F")):
        # Pillow's own conversion clips these to white.
        values = np.asarray(image)[::factor, ::factor]
        white = max(float(values.max()), 1) if image.mode == "F" else 65535
        return Image.fromarray(np.clip(values * (255 / white), 0, 255).astype(np.uint8))
    if image.has_transparency_data:
        layer = image.convert("RGBA").reduce(factor)
        return Image.alpha_composite(Image.new("RGBA", layer.size, "white"), layer).convert("RGB")
    if image.mode not in ("L", "RGB", "CMYK"):
        image = image.convert("L" if image.mode == "1" else "RGB")
    return image.reduce(factor)


def _in_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    transform = _srgb_transform(profile, image.mode) if profile else None
    return transform.apply(image) if transform else image.convert("RGB")


@lru_cache(maxsize=16)
def _srgb_transform(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform | None:
    """None where the profile is sRGB already, or of no use."""
    try:
        source = ImageCms.getOpenProfile(io.BytesIO(profile))
        if (source.profile.profile_description or "").startswith("sRGB"):
            return None
        srgb = ImageCms.createProfile("sRGB")
        # Without its one-pixel cache, a transform can be shared between threads.
        return ImageCms.buildTransform(source, srgb, mode, "RGB", flags=ImageCms.Flags.NOCACHE)
    except ImageCms.PyCMSError:
        return None
