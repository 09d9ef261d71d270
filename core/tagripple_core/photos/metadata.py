"""What a photo file says about itself, read without decoding its pixels."""

import struct
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from PIL import ExifTags, Image

from tagripple_core.photos import iptc, jpeg, raw, tiff
from tagripple_core.photos.formats import turned
from tagripple_core.photos.opening import (
    exif_of,
    is_raw,
    open_image,
    pending_orientation,
    upright_size,
)

_PHOTOSHOP_IPTC = 0x0404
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
    iptc_data: bytes = b""

    @property
    def iptc_keywords(self) -> list[str]:
        return iptc.texts(self.iptc_data, iptc.KEYWORD)

    @property
    def iptc_caption(self) -> str:
        return " ".join(iptc.texts(self.iptc_data, iptc.CAPTION))


def read_metadata(path: Path) -> Metadata:
    if is_raw(path):
        exif = raw.read_exif(path)
        size, orientation = raw.size_and_orientation(path, exif)
        upright = size and turned(size, orientation)
        return Metadata(upright, orientation, _times(exif), _place(exif), *raw.xmp_and_iptc(path))
    with open_image(path) as image:
        exif = _named_exif(exif_of(image))
        orientation = pending_orientation(image)
        if image.format == "TIFF":
            xmp, iptc_data = tiff.xmp_and_iptc(path)
        else:
            xmp = jpeg.first_xmp(getattr(image, "applist", ())) or image.info.get("xmp") or b""
            iptc_data = image.info.get("photoshop", {}).get(_PHOTOSHOP_IPTC, image.info.get("iptc"))
        return Metadata(
            size=upright_size(image),
            orientation=None if image.format in ("HEIF", "AVIF", "TIFF") else orientation,
            times=_times(exif),
            place=_place(exif),
            xmp=xmp.encode() if isinstance(xmp, str) else xmp,
            iptc_data=iptc_data if isinstance(iptc_data, bytes) else b"",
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
