"""Reading sidecar files, and replacing them so that a crash leaves the old one or the new."""

import errno
import os
import secrets
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from tagripple_core.errors import TagrippleError

MAX_BYTES = 64 * 2**20
_STAGED = ".tagripple-{}.tmp"


def read(path: Path) -> bytes | None:
    """The file's bytes, or None if there is no such file."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise TagrippleError(f"Larger than the limit of {MAX_BYTES // 2**20} MB")
        return path.read_bytes()
    except FileNotFoundError:
        return None


def writable(path: Path) -> Path:
    """The file that a write to `path` would replace, or an error if that is not allowed."""
    if path.is_symlink():
        path = path.resolve()
        if path.suffix.lower() != ".xmp":
            raise TagrippleError("A link to something other than a sidecar")
    for place, what in ((path, "sidecar"), (path.parent, "folder")):
        if place.exists() and not os.access(place, os.W_OK):
            raise PermissionError(errno.EACCES, f"The {what} is read-only")
    return path


def replace(path: Path, expected: bytes | None, data: bytes | None) -> None:
    """Swap the file's content, provided that it is still `expected`. None means no file."""
    path = writable(path)
    staged = path.with_name(_STAGED.format(secrets.token_hex(8)))
    try:
        if data is not None:
            with staged.open("xb") as stream:
                stream.write(data)
                stream.flush()
                os.fsync(stream.fileno())
        if read(path) != expected:
            raise TagrippleError("Another program changed it meanwhile")
        if data is None:
            path.unlink()
            return
        if expected is not None:
            _copy_access(path, staged)
        staged.replace(path)
    finally:
        with suppress(OSError):
            staged.unlink()


def remove_staged(folders: Iterable[Path]) -> None:
    """Clear away what an export left behind when it was killed."""
    for folder in folders:
        for leftover in folder.glob(_STAGED.format("[0-9a-f]" * 16)):
            with suppress(OSError):
                leftover.unlink()


def _copy_access(source: Path, destination: Path) -> None:
    """Keep a shared sidecar writable for those who could write it, where the disk allows."""
    with suppress(OSError):
        shutil.copymode(source, destination)
        if hasattr(os, "chown"):
            status = source.stat()
            os.chown(destination, -1, status.st_gid)
            os.chown(destination, status.st_uid, -1)
