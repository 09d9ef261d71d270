"""Reading sidecar files, and replacing them so that a crash leaves the old one or the new."""

import errno
import os
import secrets
import shutil
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from tagripple_core.errors import TagrippleError

MAX_BYTES = 64 * 2**20
_PAUSES = (0.05, 0.2, 0.5) if os.name == "nt" else ()
_STAGED = ".tagripple-{}.tmp"
_NEW_FILE = os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)


def read(path: str) -> bytes | None:
    """The file's bytes, or None if there is no such file."""
    try:
        if os.stat(path).st_size > MAX_BYTES:
            raise TagrippleError(f"Larger than the limit of {MAX_BYTES // 2**20} MB")
        with open(path, "rb", buffering=0) as stream:
            return stream.readall()
    except FileNotFoundError:
        return None


def writable(path: str) -> str:
    """The file that a write to `path` should replace, or an error if that is not allowed."""
    if os.path.islink(path):
        path = os.path.realpath(path)
        if not path.lower().endswith(".xmp"):
            raise TagrippleError("A link to something other than a sidecar")
    for place, what in ((path, "sidecar"), (os.path.dirname(path), "folder")):
        if not os.access(place, os.W_OK) and os.access(place, os.F_OK):
            raise PermissionError(errno.EACCES, f"The {what} is read-only")
    return path


def replace(path: str, expected: bytes | None, data: bytes | None) -> None:
    """Swap a `writable` file's content, provided that it is still `expected`. None is no file."""
    if data is None:
        _when_free(path, expected, lambda: os.unlink(path))
        return
    staged = os.path.join(os.path.dirname(path), _STAGED.format(secrets.token_hex(8)))
    try:
        _write_through(staged, data)
        if expected is not None:
            _copy_access(path, staged)
        _when_free(path, expected, lambda: os.replace(staged, path))
    except BaseException:
        with suppress(OSError):
            os.unlink(staged)
        raise


def remove_staged(folders: Iterable[str]) -> None:
    """Clear away what an export left behind when it was killed."""
    for folder in folders:
        for leftover in Path(folder).glob(_STAGED.format("[0-9a-f]" * 16)):
            with suppress(OSError):
                leftover.unlink()


def _write_through(path: str, data: bytes) -> None:
    descriptor = os.open(path, _NEW_FILE, 0o666)
    try:
        while data:
            data = data[os.write(descriptor, data) :]
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _when_free(path: str, expected: bytes | None, change: Callable[[], None]) -> None:
    """Windows refuses to change a file while another program, such as its indexer, has it open."""
    for pause in (*_PAUSES, None):
        try:
            if read(path) != expected:
                raise TagrippleError("Another program changed it meanwhile")
            change()
            return
        except PermissionError:
            if pause is None:
                raise
            time.sleep(pause)


def _copy_access(source: str, destination: str) -> None:
    """Keep a shared sidecar writable for those who could write it, where the disk allows."""
    with suppress(OSError):
        shutil.copymode(source, destination)
        if hasattr(os, "chown"):
            status = os.stat(source)
            os.chown(destination, -1, status.st_gid)
            os.chown(destination, status.st_uid, -1)
