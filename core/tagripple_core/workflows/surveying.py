"""The first step of a scan: listing a folder, or seeing that the last listing still holds."""

from contextlib import suppress
from datetime import datetime
from pathlib import Path

from msgspec import msgpack

from tagripple_core.library.cache import Cache, Kind
from tagripple_core.library.decisions import FileIds
from tagripple_core.library.files import Files, Sighting
from tagripple_core.photos.finding import PhotoFile, find_photos
from tagripple_core.photos.pairs import group_shots
from tagripple_core.photos.walking import Walk, walk
from tagripple_core.progress import Watcher
from tagripple_core.records import Problem
from tagripple_core.workflows.facts import FactReader, PhotoFacts, SidecarFacts
from tagripple_core.workflows.listing import Listing, Shot
from tagripple_core.xmp.file_tags import FileTags

_Contents = tuple[list[Shot], list[Problem]]


def list_folder(
    folder: Path, known: Files, cache: Cache, watcher: Watcher, previous: Listing | None
) -> Listing:
    found = walk(folder, watcher)
    on_disk, paths = found.digest(), [own.path for own in found.folders]
    stamp = on_disk + known.digest(paths)
    if previous and previous.stamp == stamp:
        return previous
    if stored := cache.recall(Kind.LISTING, folder, stamp):
        shots, problems = msgpack.decode(stored, type=_Contents)
        return Listing(folder, shots, problems, stamp)

    contents = _read(found, known, reader := FactReader(cache, watcher))
    if reader.failures:
        return Listing(folder, *contents, stamp=None)
    stamp = on_disk + known.digest(paths)  # The library has now met the new files.
    with suppress(UnicodeEncodeError):  # With a name that is not text, each start reads the facts.
        cache.keep(Kind.LISTING, folder, stamp, msgpack.encode(contents))
    return Listing(folder, *contents, stamp)


def _read(found: Walk, known: Files, reader: FactReader) -> _Contents:
    photos = find_photos(found)
    by_name = reader.photos([photo.file for photo in photos])
    sidecars = reader.sidecars([sidecar for photo in photos for sidecar in photo.sidecars])
    names = [photo.file.name for photo in photos]
    facts = [by_name[name] for name in names]
    ids = known.identify(
        [
            Sighting(photo.file.path, own.content, own.ending, own.taken)
            for photo, own in zip(photos, facts, strict=True)
        ]
    )
    shots = [
        _shot(
            tuple(photos[at] for at in group),
            tuple(ids[at] for at in group),
            [facts[at] for at in group],
            sidecars,
        )
        for group in group_shots(names, [_time(own.taken) for own in facts])
    ]
    unread = sorted((name, own.problem) for name, own in sidecars.items() if own.problem)
    return shots, [*found.problems, *(Problem(*pair) for pair in unread)]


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
        embedded_keywords=tuple(embedded),
        found_tags=file_tags if any(file_tags) else None,
    )


def _time(iso: str | None) -> datetime | None:
    return datetime.fromisoformat(iso) if iso else None
