"""IPTC, the older home of keywords and captions, and the Photoshop resources that wrap it."""

import hashlib
import re
from collections.abc import Callable, Iterator

KEYWORD, CAPTION = b"\x1c\x02\x19", b"\x1c\x02\x78"

_DATASET = re.compile(rb"(\x1c..)([\0-\x7f].)", re.DOTALL)
_RESOURCE, _RECORDS = b"8BIM", b"\x04\x04"
_MAX_KEYWORD_BYTES = 64
_CHARSETS = ("utf-8", "cp1252", "cp1250", "cp1251", "mac_roman")


def texts(data: bytes, field: bytes) -> list[str]:
    """From bare records, or from Photoshop's resources."""
    if (start := data.find(_RESOURCE, 0, 20)) >= 0 and not _DATASET.match(data):
        wrapped = _resources(data[start:])
        data = b"".join(content for kind, _, content, _ in wrapped if kind == _RECORDS)
    return [_text(value) for name, value, _ in _datasets(data) if name == field]


def spellings(keyword: str) -> set[str]:
    """How a keyword may read once a program has cut it to length and put it in its own charset."""
    encoded = (keyword.encode(charset, errors="replace") for charset in _CHARSETS)
    return {keyword, *(_text(data[:cut]) for data in encoded for cut in (_MAX_KEYWORD_BYTES, None))}


def without_keywords(resources: bytes, doomed: Callable[[str], bool]) -> bytes:
    """Adobe's programs prefer IPTC to XMP if its digest is out of date, so that is renewed."""
    for kind, header, records, whole in _resources(resources):
        if kind != _RECORDS:
            continue
        kept = records
        for name, value, dataset in _datasets(records):
            if name == KEYWORD and doomed(_text(value)):
                kept = kept.replace(dataset, b"", 1)
        if kept != records:
            resource = header + len(kept).to_bytes(4) + kept + bytes(len(kept) % 2)
            resources = resources.replace(whole, resource).replace(_digest(records), _digest(kept))
    return resources


def _digest(records: bytes) -> bytes:
    return hashlib.md5(records, usedforsecurity=False).digest()


def _datasets(records: bytes) -> Iterator[tuple[bytes, bytes, bytes]]:
    """Each one's field, its value, and the whole of it."""
    start = 0
    while header := _DATASET.match(records, start):
        end = header.end() + int.from_bytes(header[2])
        yield header[1], records[header.end() : end], records[start:end]
        start = end


def _resources(data: bytes) -> Iterator[tuple[bytes, bytes, bytes, bytes]]:
    """Each one's kind, its header up to the size, its content, and the whole of it."""
    while data.startswith(_RESOURCE) and len(data) > 6:
        size_at = 8 + (data[6] & ~1)  # Name and content are both padded to an even length.
        start = size_at + 4
        size = int.from_bytes(data[size_at:start])
        end = start + size + size % 2
        yield data[4:6], data[:size_at], data[start : start + size], data[:end]
        data = data[end:]


def _text(data: bytes) -> str:
    """Many programs write UTF-8 and leave out IPTC's marker for it; older ones wrote Latin."""
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data.decode("cp1252", errors="replace")
