"""What a photo file says about itself, read without decoding its pixels."""

import struct
from dataclasses import dataclass
from pathlib import Path

from PIL import ExifTags, Image, IptcImagePlugin

from tagripple_core.photos import raw
from tagripple_core.photos.opening import exif_of, is_raw, open_image, pending_orientation

_IPTC_KEYWORDS = (2, 25)
_IPTC_CAPTION = (2, 120)
_EXIF_TIMES = (ExifTags.Base.DateTimeOriginal, ExifTags.Base.DateTimeDigitized)


@dataclass(frozen=True)
class Metadata:
    size: tuple[int, int] | None = None
    """Upright width and height."""
    times: tuple[str, ...] = ()
    """EXIF's candidates for the capture time, best first."""
    xmp: bytes = b""
    iptc_keywords: tuple[str, ...] = ()
    iptc_caption: str = ""


def read_metadata(path: Path) -> Metadata:
    if is_raw(path):
        return Metadata(raw.upright_size(path), raw.exif_times(path), raw.embedded_xmp(path))
    with open_image(path) as image:
        sideways = pending_orientation(image) >= 5
        xmp = image.info.get("xmp") or b""
        iptc = _iptc_texts(image)
        return Metadata(
            size=(image.height, image.width) if sideways else image.size,
            times=_exif_times(exif_of(image)),
            xmp=xmp.encode() if isinstance(xmp, str) else bytes(xmp),
            iptc_keywords=tuple(iptc.get(_IPTC_KEYWORDS, [])),
            iptc_caption=" ".join(iptc.get(_IPTC_CAPTION, [])),
        )


def _exif_times(exif: Image.Exif) -> tuple[str, ...]:
    try:
        details = exif.get_ifd(ExifTags.IFD.Exif)
    except (ValueError, OSError, struct.error):
        details = {}
    values = (details.get(tag, exif.get(tag)) for tag in _EXIF_TIMES)
    return tuple(value for value in values if isinstance(value, str))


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
