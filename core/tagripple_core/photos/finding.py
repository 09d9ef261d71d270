"""Walking a folder for photo files and their sidecars."""

import os
import stat
import sys
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from tagripple_core.errors import TagrippleError, reason
from tagripple_core.photos.formats import Kind, kind_of, without_extension
from tagripple_core.progress import Watcher
from tagripple_core.records import Problem

# Thumbnail stores and waste baskets of NAS boxes, archivers and catalogues.
_SKIPPED_FOLDERS = frozenset(
    {"@eadir", "@recycle", "#recycle", "#snapshot", "$recycle.bin", "__macosx", "lost+found"}
    | {"system volume information", "captureone"}
)
_SKIPPED_FOLDER_ENDINGS = (".lrdata", ".photoslibrary")


class File(NamedTuple):
    name: str
    """The path below the album's folder, with `/`."""
    path: str
    """The full path, through no linked folder. A string, as `Path` would triple a walk's time."""
    stamp: str
    """Changes whenever the file does, even if an editor restores its modification time."""


class PhotoFile(NamedTuple):
    file: File
    long_sidecar: File | None
    """IMG.jpg.xmp"""
    short_sidecar: File | None
    """IMG.xmp"""
    owns_short_name: bool

    @property
    def sidecars(self) -> list[File]:
        return [sidecar for sidecar in (self.long_sidecar, self.short_sidecar) if sidecar]


@dataclass
class Findings:
    photos: list[PhotoFile] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)


def find_photos(root: Path, watcher: Watcher) -> Findings:
    """All photo files below `root`, by name. A folder that links lead to is read once."""
    findings = Findings()
    visited = set(map(str, root.parents))
    waiting = deque([("", str(root))])
    while waiting:
        prefix, folder = waiting.popleft()
        if folder in visited:
            continue
        visited.add(folder)
        watcher.report("Finding photos", len(findings.photos))
        try:
            entries = _visible_entries(folder)
        except OSError as error:
            if not prefix:
                raise TagrippleError(f"Cannot read {root}: {reason(error)}.") from None
            findings.problems.append(Problem(prefix, reason(error)))
            continue
        files = {}
        for entry in entries:
            name = prefix + entry.name
            wanted = kind_of(name) is not None or name.lower().endswith(".xmp")
            try:
                if entry.is_dir():
                    _enqueue(waiting, entry, f"{name}/")
                elif wanted and (file := _regular_file(entry, name)):
                    files[name] = file
            except OSError as error:
                if wanted:
                    findings.problems.append(Problem(name, reason(error)))
        findings.photos += _with_sidecars(files)
    findings.photos.sort()
    return findings


def _visible_entries(folder: str) -> list[os.DirEntry[str]]:
    with os.scandir(folder) as entries:
        return sorted((e for e in entries if not _is_hidden(e)), key=lambda entry: entry.name)


def _is_hidden(entry: os.DirEntry[str]) -> bool:
    if sys.platform == "win32" and entry.stat().st_file_attributes & stat.FILE_ATTRIBUTE_HIDDEN:
        return True
    return entry.name.startswith(".")


def _enqueue(waiting: deque[tuple[str, str]], folder: os.DirEntry[str], prefix: str) -> None:
    name = folder.name.lower()
    if name in _SKIPPED_FOLDERS or name.endswith(_SKIPPED_FOLDER_ENDINGS):
        return
    # Links go last, so that a folder with both kinds of path is known by its real one.
    add = waiting.append if folder.is_symlink() else waiting.appendleft
    add((prefix, os.path.realpath(folder.path)))


def _regular_file(entry: os.DirEntry[str], name: str) -> File | None:
    status = entry.stat()
    if not stat.S_ISREG(status.st_mode):
        return None
    return File(name, entry.path, f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}")


def _with_sidecars(files: dict[str, File]) -> Iterator[PhotoFile]:
    """Match one folder's sidecars to its photos. No sidecar goes to two of them."""
    photos = sorted((name for name in files if kind_of(name) is not None), key=_claim)
    own_names = {f"{name}.xmp" for name in photos}
    # Another spelling, such as IMG.JPG.XMP, counts unless it is exactly another photo's.
    loose = {name.lower(): file for name, file in files.items() if name not in own_names}
    claimed_stems = {name.lower() for name in photos}
    for name in photos:
        stem = without_extension(name).lower()
        owns_short_name = stem not in claimed_stems
        claimed_stems.add(stem)
        long = files.get(f"{name}.xmp") or loose.pop(f"{name.lower()}.xmp", None)
        short = loose.get(f"{stem}.xmp") if owns_short_name else None
        yield PhotoFile(files[name], long, short, owns_short_name)


def _claim(name: str) -> tuple[Kind | None, bool, str]:
    """Adobe writes into a DNG, so a short sidecar beside one is that of the camera's own RAW."""
    return kind_of(name), name.lower().endswith(".dng"), name
