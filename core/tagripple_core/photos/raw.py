"""Camera RAW files: LibRaw reads the pixels, exifread the capture time."""

import io
import logging
import os
import re
import struct
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import exifread
import rawpy
from PIL import Image

from tagripple_core.errors import TagrippleError

_HEADER_BYTES = 2**20
_SMALLEST_PREVIEW = 320
_XMP_PACKET = re.compile(rb"<x:xmpmeta.*?</x:xmpmeta>", re.DOTALL)
_ORIENTATION_BY_FLIP = (1, 2, 4, 3, 5, 8, 6, 7)

logging.getLogger("exifread").addHandler(logging.NullHandler())


def picture(path: Path) -> tuple[Image.Image, int]:
    """The embedded preview or else a half-size development, and its pending EXIF orientation."""
    with _opened(path) as raw:
        with suppress(rawpy.LibRawError, OSError):
            data = raw.extract_thumb().data
            preview = (
                Image.open(io.BytesIO(data)) if isinstance(data, bytes) else Image.fromarray(data)
            )
            if max(preview.size) >= _SMALLEST_PREVIEW:
                return preview, _ORIENTATION_BY_FLIP[raw.sizes.flip & 7]
        return Image.fromarray(raw.postprocess(half_size=True, use_camera_wb=True)), 1


def upright_size(path: Path) -> tuple[int, int] | None:
    with suppress(TagrippleError), _opened(path) as raw:
        sizes = raw.sizes
        width, height = sizes.crop_width or sizes.width, sizes.crop_height or sizes.height
        return (height, width) if sizes.flip & 4 else (width, height)
    return None


def exif_times(path: Path) -> tuple[str, ...]:
    with path.open("rb") as stream:
        header = stream.read(_HEADER_BYTES)
        try:
            block = _wrapped_exif(header)
            tags = exifread.process_file(
                io.BytesIO(block) if block else stream, details=False, extract_thumbnail=False
            )
        except Exception:  # exifread raises all sorts on damaged files, which are then undated.
            return ()
    names = ("EXIF DateTimeOriginal", "Image DateTimeOriginal", "EXIF DateTimeDigitized")
    return tuple(str(tags[name]) for name in names if name in tags)


def embedded_xmp(path: Path) -> bytes:
    with path.open("rb") as stream:
        packet = _XMP_PACKET.search(stream.read(_HEADER_BYTES))
    return packet[0] if packet else b""


def _wrapped_exif(header: bytes) -> bytes | None:
    """The EXIF inside the two formats that are not TIFF: a JPEG in RAF, a CMT2 box in CR3."""
    if header.startswith(b"FUJIFILM"):
        (start,) = struct.unpack_from(">I", header, 84)
        return header[start:]
    if header[4:11] == b"ftypcrx":
        return header.partition(b"CMT2")[2]
    return None


@contextmanager
def _opened(path: Path) -> Iterator[rawpy.RawPy]:
    try:
        with rawpy.RawPy() as raw:
            if os.fspath(path).isascii():
                raw.open_file(os.fspath(path))
            else:  # rawpy cannot encode every name, but reading the file whole is slower.
                raw.open_buffer(io.BytesIO(path.read_bytes()))
            yield raw
    except rawpy.LibRawError:
        raise TagrippleError("A damaged RAW file, or one from an unsupported camera") from None
