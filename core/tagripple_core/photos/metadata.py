"""What a photo file says about itself, read without decoding its pixels."""

import struct
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from PIL import ExifTags, Image, IptcImagePlugin

from tagripple_core.photos import raw
from tagripple_core.photos.formats import turned
from tagripple_core.photos.opening import exif_of, is_raw, open_image, pending_orientation

_IPTC_KEYWORDS = (2, 25)
_IPTC_CAPTION = (2, 120)
_EXIF_TIMES = (ExifTags.Base.DateTimeOriginal, ExifTags.Base.DateTimeDigitized)


@dataclass(frozen=True)
class Metadata:
    size: tuple[int, int] | None = None
    """Upright width and height."""
    orientation: int | None = None
    """What makes it upright. None where the container does that, and no sidecar has a say."""
    times: tuple[str, ...] = ()
    """EXIF's candidates for the capture time, best first."""
    place: tuple[float, float] | None = None
    """Latitude and longitude."""
    xmp: bytes = b""
    iptc_keywords: tuple[str, ...] = ()
    iptc_caption: str = ""


def read_metadata(path: Path) -> Metadata:
    if is_raw(path):
        exif = raw.read_exif(path)
        size, orientation = raw.size_and_orientation(path, exif)
        upright = size and turned(size, orientation)
        return Metadata(upright, orientation, _times(exif), _place(exif), raw.embedded_xmp(path))
    with open_image(path) as image:
        exif, iptc = _named_exif(exif_of(image)), _iptc_texts(image)
        orientation = pending_orientation(image)
        xmp = image.info.get("xmp") or b""
        return Metadata(
            size=turned(image.size, orientation),
            orientation=None if image.format in ("HEIF", "AVIF", "TIFF") else orientation,
            times=_times(exif),
            place=_place(exif),
            xmp=xmp.encode() if isinstance(xmp, str) else bytes(xmp),
            iptc_keywords=tuple(iptc.get(_IPTC_KEYWORDS, [])),
            iptc_caption=" ".join(iptc.get(_IPTC_CAPTION, [])),
        )


def _named_exif(exif: Image.Exif) -> dict[str, Any]:
    named = {tag.name: exif.get(tag) for tag in _EXIF_TIMES}
    for directory, names in (
        (ExifTags.IFD.Exif, ExifTags.TAGS),
        (ExifTags.IFD.GPSInfo, ExifTags.GPSTAGS),
    ):
        with suppress(ValueError, KeyError, OSError, struct.error):
            named |= {names.get(tag, ""): value for tag, value in exif.get_ifd(directory).items()}
    return named


def _times(exif: dict[str, Any]) -> tuple[str, ...]:
    return tuple(value for tag in _EXIF_TIMES if isinstance(value := exif.get(tag.name), str))


def _place(exif: dict[str, Any]) -> tuple[float, float] | None:
    def degrees(name: str, negative: str) -> float:
        value = sum(float(part) / 60.0**index for index, part in enumerate(exif[name]))
        return -value if exif.get(f"{name}Ref") == negative else value

    try:
        latitude, longitude = degrees("GPSLatitude", "S"), degrees("GPSLongitude", "W")
    except (KeyError, TypeError, ValueError, ArithmeticError):
        return None
    # A camera without a fix writes zeros.
    plausible = abs(latitude) <= 90 and abs(longitude) <= 180 and (latitude or longitude)
    return (latitude, longitude) if plausible else None


def _iptc_texts(image: Image.Image) -> dict[tuple[int, int], list[str]]:
    try:
        records = IptcImagePlugin.getiptcinfo(image) or {}  # type: ignore[arg-type]
    except (SyntaxError, OSError, struct.error):
        return {}
    return {
        field: [
            _iptc_text(item) for item in (value if isinstance(value, list) else [value]) if item
        ]
        for field, value in records.items()
        if field in (_IPTC_KEYWORDS, _IPTC_CAPTION)
    }


def _iptc_text(data: bytes) -> str:
    """Many programs write UTF-8 and leave out IPTC's marker for it; older ones wrote Latin."""
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data.decode("cp1252", errors="replace")
