"""Recognising a file after it has been moved or edited, without reading all of it."""

import hashlib
import os
from pathlib import Path
from typing import NamedTuple

_SAMPLE_BYTES = 128 * 1024
_ENDING_BYTES = 256


class Fingerprint(NamedTuple):
    content: str
    """Survives a move."""
    ending: str
    """Survives a change of metadata too, which sits at the start of a file."""
    modified: int


def fingerprint(path: Path) -> Fingerprint:
    with path.open("rb") as stream:
        status = os.fstat(stream.fileno())
        head = stream.read(_SAMPLE_BYTES)
        stream.seek(max(status.st_size - _SAMPLE_BYTES, 0))
        tail = stream.read()
    content = _digest(str(status.st_size).encode() + head + tail)
    return Fingerprint(content, _digest(tail[-_ENDING_BYTES:]), status.st_mtime_ns)


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]
