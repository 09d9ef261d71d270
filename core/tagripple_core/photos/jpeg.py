"""A JPEG's bytes with other metadata, and everything else as it was."""

import struct
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from PIL import Image

from tagripple_core.errors import TagrippleError
from tagripple_core.photos import iptc

_APP0, _APP1, _APP2, _APP13, _START_OF_SCAN = 0xE0, 0xE1, 0xE2, 0xED, 0xDA
_XMP = _APP1, b"http://ns.adobe.com/xap/1.0/\0"
_INDEX = _APP2, b"MPF\0"
_PHOTOSHOP = _APP13, b"Photoshop 3.0\0"
_MAX_SEGMENT_BYTES = 0xFFFF
_INDEX_ENTRIES = 0xB002
_ENTRY_BYTES = 16

_Kind = tuple[int, bytes]
"""A segment's marker, and the name that its content starts with."""


class _Span(NamedTuple):
    start: int
    content: int
    end: int


def is_jpeg(start: bytes) -> bool:
    return start.startswith(b"\xff\xd8\xff")


def first_xmp(segments: Iterable[tuple[str, bytes]]) -> bytes:
    """From Pillow's list of segments. Pillow takes the last packet, and others the first."""
    _, name = _XMP
    return next((data.removeprefix(name) for _, data in segments if data.startswith(name)), b"")


def with_xmp(jpeg: bytes, packet: bytes) -> bytes:
    """The new packet takes the old one's place, or else follows the JFIF and EXIF segments."""
    if (old := _find(jpeg, _XMP)) is None:
        at = next(start for marker, start, _ in _segments(jpeg) if marker not in (_APP0, _APP1))
        old = _Span(at, at, at)
    return _replaced(jpeg, old, _XMP, packet)


def without_iptc_keywords(jpeg: bytes, doomed: Callable[[str], bool]) -> bytes:
    if (old := _find(jpeg, _PHOTOSHOP)) is None:
        return jpeg
    resources = iptc.without_keywords(jpeg[old.content : old.end], doomed)
    return _replaced(jpeg, old, _PHOTOSHOP, resources)


def _replaced(jpeg: bytes, old: _Span, kind: _Kind, content: bytes) -> bytes:
    marker, name = kind
    if (length := 2 + len(name) + len(content)) > _MAX_SEGMENT_BYTES:
        raise TagrippleError("Its metadata would be too large for a JPEG")
    segment = struct.pack(">BBH", 0xFF, marker, length) + name + content
    edited = bytearray(jpeg)
    if index := _find(jpeg, _INDEX):
        growth = len(segment) - (old.end - old.start)
        _mend_index(edited, index, growth, growth if old.start > index.start else 0)
    edited[old.start : old.end] = segment
    return bytes(edited)


def _mend_index(jpeg: bytearray, index: _Span, growth: int, shift: int) -> None:
    """MPO and Ultra HDR files list each picture's size, and its distance from that list."""
    content = bytes(jpeg[index.content : index.end])
    order = "<" if content.startswith(b"II") else ">"
    try:
        directory = Image.Exif()
        directory.load(content)
        entries = directory[_INDEX_ENTRIES]
        first = index.content + content.index(entries)
        for entry in range(first, first + len(entries), _ENTRY_BYTES):
            size, distance = struct.unpack_from(f"{order}II", jpeg, entry + 4)
            mended = (size, distance + shift) if distance else (size and size + growth, 0)
            struct.pack_into(f"{order}II", jpeg, entry + 4, *mended)
    except (KeyError, SyntaxError, TypeError, ValueError, struct.error):
        if shift:
            raise TagrippleError("Its index of further pictures is damaged") from None


def _find(jpeg: bytes, kind: _Kind) -> _Span | None:
    wanted, name = kind
    for marker, start, end in _segments(jpeg):
        if marker == wanted and jpeg.startswith(name, start + 4):
            return _Span(start, start + 4 + len(name), end)
    return None


def _segments(jpeg: bytes) -> Iterator[tuple[int, int, int]]:
    """The marker, start and end of each segment up to the image data."""
    start = 2
    while 0 < (start := jpeg.find(0xFF, start)) <= len(jpeg) - 4:
        marker, length = struct.unpack_from(">BH", jpeg, start + 1)
        if marker in (0x00, 0xFF):  # Padding.
            start += 1
            continue
        yield marker, start, (start := start + 2 + length)
        if marker == _START_OF_SCAN:
            return
    raise TagrippleError("A damaged JPEG")
