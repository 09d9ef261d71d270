"""Putting XMP inside a JPEG, with every other byte kept as it is."""

import struct
from collections.abc import Iterator

from tagripple_core.errors import TagrippleError

_XMP_HEADER = b"http://ns.adobe.com/xap/1.0/\0"
_APP0, _APP1, _APP2, _START_OF_SCAN = 0xE0, 0xE1, 0xE2, 0xDA
_MAX_SEGMENT_BYTES = 0xFFFF


def is_jpeg(start: bytes) -> bool:
    return start.startswith(b"\xff\xd8\xff")


def with_xmp(jpeg: bytes, packet: bytes) -> bytes:
    """The new packet takes the old one's place, or else follows the JFIF and EXIF segments."""
    length = 2 + len(_XMP_HEADER) + len(packet)
    if length > _MAX_SEGMENT_BYTES:
        raise TagrippleError("Its XMP is too large for a JPEG")
    start = end = 2
    leading, indexed = True, False
    for marker, begins, ends in _segments(jpeg):
        if marker == _APP1 and jpeg.startswith(_XMP_HEADER, begins + 4):
            if indexed:
                raise TagrippleError("Changing its XMP would break its index of further pictures")
            start, end = begins, ends
            break
        indexed |= marker == _APP2 and jpeg.startswith(b"MPF\0", begins + 4)
        if leading := leading and marker in (_APP0, _APP1):
            start = end = ends
    return (
        jpeg[:start] + struct.pack(">BBH", 0xFF, _APP1, length) + _XMP_HEADER + packet + jpeg[end:]
    )


def _segments(jpeg: bytes) -> Iterator[tuple[int, int, int]]:
    """The marker, start and end of each segment before the image data."""
    start = 2
    while start + 4 <= len(jpeg) and jpeg[start] == 0xFF:
        marker, length = struct.unpack_from(">BH", jpeg, start + 1)
        if marker == _START_OF_SCAN:
            return
        if marker == 0xFF:  # Padding.
            start += 1
        else:
            yield marker, start, (start := start + 2 + length)
    raise TagrippleError("A damaged JPEG")
