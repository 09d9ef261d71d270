"""The first step of a scan: which photos a folder holds, and what their files say."""

import os
import posixpath
import unicodedata
from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from pathlib import Path

from tagripple_core.errors import TagrippleError
from tagripple_core.library.cache import Cache
from tagripple_core.library.decisions import FileIds
from tagripple_core.library.files import Files, Sighting
from tagripple_core.photos.finding import PhotoFile, find_photos
from tagripple_core.photos.formats import turned
from tagripple_core.photos.pairs import group_shots
from tagripple_core.progress import Watcher
from tagripple_core.records import Problem
from tagripple_core.workflows.facts import PhotoFacts, SidecarFacts, photo_facts, sidecar_facts
from tagripple_core.xmp.file_tags import FileTags


@dataclass(frozen=True, slots=True)
class Shot:
    """One photo: a single file, or a RAW+JPEG pair with the JPEG first."""

    files: tuple[PhotoFile, ...]
    ids: FileIds
    facts: PhotoFacts
    taken: datetime | None
    new_orientation: int | None
    """Where a sidecar turns the photo another way than its own EXIF does."""
    orientations: tuple[int, ...]
    """For each file, the EXIF orientation that makes it upright; 1 if its container does that."""
    embedded_keywords: list[str]
    file_tags: FileTags

    @property
    def name(self) -> str:
        return self.files[0].file.name

    @property
    def path(self) -> Path:
        return Path(self.files[0].file.path)

    @property
    def picture_key(self) -> str:
        """Names the pixels in the cache, wherever the file is moved."""
        return f"{self.facts.content}{self.new_orientation or ''}"

    @property
    def size(self) -> tuple[int, int] | None:
        if not self.facts.size:
            return None
        width, height = self.facts.size
        if self.new_orientation and self.facts.orientation:
            return turned(turned((width, height), self.facts.orientation), self.new_orientation)
        return width, height


@dataclass(frozen=True)
class Listing:
    folder: Path
    shots: list[Shot]
    problems: list[Problem]
    """Folders and sidecars that could not be read."""

    def find(self, path: str | os.PathLike[str]) -> int:
        """The position of the photo with this file, however the path was typed."""
        name = os.fspath(path)
        if (exact := self._by_name.get(name)) is not None:
            return exact
        plain = posixpath.normpath(name.replace("\\", "/"))
        if Path(plain).is_absolute() and (parent := Path(plain).parent.resolve()).is_relative_to(
            self.folder
        ):
            plain = (parent / Path(plain).name).relative_to(self.folder).as_posix()
        if (exact := self._by_name.get(plain)) is not None:
            return exact
        matches = self._by_loose_name.get(_loose(plain), set())
        if len(matches) == 1:
            return next(iter(matches))
        if matches:
            names = " or ".join(repr(self.shots[match].name) for match in sorted(matches))
            raise TagrippleError(f"{name!r} could be {names}.")
        raise TagrippleError(f"There is no photo {name!r} in {self.folder}.")

    def without_keywords(self) -> "Listing":
        bare = [replace(shot, file_tags=FileTags.merge([], [])) for shot in self.shots]
        return replace(self, shots=bare)

    @cached_property
    def by_file_id(self) -> dict[int, int]:
        return {file_id: at for at, shot in enumerate(self.shots) for file_id in shot.ids}

    @cached_property
    def _by_name(self) -> dict[str, int]:
        return {own.file.name: at for at, shot in enumerate(self.shots) for own in shot.files}

    @cached_property
    def _by_loose_name(self) -> dict[str, set[int]]:
        matches = defaultdict(set)
        for name, at in self._by_name.items():
            matches[_loose(name)].add(at)
        return matches


def list_folder(folder: Path, known: Files, cache: Cache, watcher: Watcher) -> Listing:
    found = find_photos(folder, watcher)
    by_name = photo_facts(cache, [photo.file for photo in found.photos], watcher)
    sidecars = sidecar_facts(cache, [s for photo in found.photos for s in photo.sidecars], watcher)
    names, facts = list(by_name), list(by_name.values())
    ids = known.identify(
        [
            Sighting(photo.file.path, own.content, own.ending, own.taken)
            for photo, own in zip(found.photos, facts, strict=True)
        ]
    )
    shots = [
        _shot(
            tuple(found.photos[at] for at in group),
            tuple(ids[at] for at in group),
            [facts[at] for at in group],
            sidecars,
        )
        for group in group_shots(names, [_time(own.taken) for own in facts])
    ]
    unread = [Problem(name, own.problem) for name, own in sidecars.items() if own.problem]
    return Listing(folder, shots, found.problems + unread)


def _shot(
    files: tuple[PhotoFile, ...],
    ids: FileIds,
    facts: list[PhotoFacts],
    all_sidecars: dict[str, SidecarFacts],
) -> Shot:
    sidecars = [all_sidecars[sidecar.name] for file in files for sidecar in file.sidecars]
    times = [own.taken for own in facts] + [own.taken for own in sidecars]
    embedded = [name for own in facts for name in own.keywords]
    file_tags = FileTags.merge([own.tags for own in sidecars if own.tags], embedded)
    turns = (all_sidecars[sidecar.name].orientation for sidecar in files[0].sidecars)
    turn = next(filter(None, turns), None)
    return Shot(
        files=files,
        ids=ids,
        facts=facts[0],
        taken=_time(next(filter(None, times), None)),
        new_orientation=None if facts[0].orientation in (None, turn) else turn,
        orientations=tuple((turn or own.orientation) if own.orientation else 1 for own in facts),
        embedded_keywords=embedded,
        file_tags=file_tags,
    )


def _time(iso: str | None) -> datetime | None:
    return datetime.fromisoformat(iso) if iso else None


def _loose(name: str) -> str:
    """Under a locale that is not UTF-8, the disk's names arrive as escaped bytes."""
    text = name.encode(errors="surrogateescape").decode(errors="surrogateescape")
    return unicodedata.normalize("NFC", text).casefold()
