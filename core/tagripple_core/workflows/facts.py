"""What is read from a photo file or a sidecar once, and then comes from the cache."""

import json
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from tagripple_core import tags
from tagripple_core.errors import TagrippleError, is_passing, reason
from tagripple_core.library.cache import Cache, CacheEntry, Kind
from tagripple_core.library.crash_guard import CrashGuard
from tagripple_core.photos import iptc
from tagripple_core.photos.capture_time import first_capture_time
from tagripple_core.photos.finding import File
from tagripple_core.photos.fingerprint import fingerprint
from tagripple_core.progress import Watcher
from tagripple_core.workflows.batches import fill_cache
from tagripple_core.xmp import fields, files
from tagripple_core.xmp.file_tags import FileTags, capture_times, orientation
from tagripple_core.xmp.packet import Packet


class PhotoFacts(NamedTuple):
    content: str | None = None
    ending: str | None = None
    size: Sequence[int] | None = None
    orientation: int | None = None
    taken: str | None = None
    place: Sequence[float] | None = None
    keywords: Sequence[str] = ()
    bare: bool = False
    """Whether it has neither XMP nor a caption, and so nothing that a sidecar could hide."""
    problem: str | None = None


class SidecarFacts(NamedTuple):
    tags: FileTags | None = None
    taken: str | None = None
    orientation: int | None = None
    problem: str | None = None


def photo_facts(cache: Cache, photos: list[File], watcher: Watcher) -> dict[str, PhotoFacts]:
    """By the file's name in the album."""
    read = partial(_read_photo, cache.crash_guard)
    rows = _read_through(cache, Kind.PHOTO_FACTS, read, photos, "Reading dates", watcher)
    return {name: PhotoFacts(*row) if row else PhotoFacts(problem=why) for name, row, why in rows}


def sidecar_facts(cache: Cache, sidecars: list[File], watcher: Watcher) -> dict[str, SidecarFacts]:
    rows = _read_through(
        cache, Kind.SIDECAR_FACTS, _read_sidecar, sidecars, "Reading sidecars", watcher
    )
    return {
        name: SidecarFacts(FileTags(*row[0]), *row[1:]) if row else SidecarFacts(problem=why)
        for name, row, why in rows
    }


def embedded_packet(xmp: bytes) -> Packet:
    """We never write to a photo, so damaged XMP inside one can count as none."""
    if xmp:
        with suppress(TagrippleError):
            return Packet(xmp)
    return Packet.blank()


def _read_through(
    cache: Cache,
    kind: Kind,
    read: Callable[[Path], tuple[Any, ...]],
    wanted: list[File],
    stage: str,
    watcher: Watcher,
) -> list[tuple[str, Any, str | None]]:
    """Each file's name, with its fields or why it has none. Failures are tried again next time."""
    keys = [f"{file.stamp} {file.path!a}" for file in wanted]
    values = cache.get(kind, keys)
    failures = {}

    def work(item: tuple[str, File]) -> list[CacheEntry]:
        key, file = item
        try:
            values[key] = json.dumps(read(Path(file.path))).encode()
        except (OSError, TagrippleError) as error:
            failures[key] = reason(error)
            return []
        return [(kind, key, values[key])]

    if missing := [item for item in zip(keys, wanted, strict=True) if item[0] not in values]:
        fill_cache(cache, work, missing, lambda done: watcher.report(stage, done, len(missing)))
    rows = json.loads(b"[%b]" % b",".join(values.get(key, b"null") for key in keys))
    return [
        (f.name, row, failures.get(key)) for f, row, key in zip(wanted, rows, keys, strict=True)
    ]


def _read_photo(guard: CrashGuard, path: Path) -> PhotoFacts:
    from tagripple_core.photos.metadata import read_metadata

    identity = PhotoFacts(*fingerprint(path))
    try:
        with guard.reading(path):
            metadata = read_metadata(path)
    except Exception as error:  # A damaged file can make a parser raise anything.
        if is_passing(error):
            raise OSError(reason(error)) from error
        return identity._replace(problem=reason(error))
    packet = embedded_packet(metadata.xmp)
    return identity._replace(
        size=metadata.size,
        orientation=metadata.orientation,
        place=metadata.place,
        bare=not (metadata.xmp or metadata.iptc_caption),
        taken=_iso_time([*metadata.times, *capture_times(packet)]),
        keywords=FileTags.read(packet, _only_in_iptc(metadata.iptc_keywords, packet)).keywords,
    )


def iptc_keys(names: Iterable[str]) -> set[str]:
    """The keys of whatever IPTC, which has no hierarchy, may hold for these tags."""
    parts = (part for name in names for part in (name, *tags.levels(name)))
    return tags.keys(spelling for part in parts for spelling in iptc.spellings(part))


def _only_in_iptc(keywords: list[str], packet: Packet) -> list[str]:
    copies = iptc_keys(fields.read_keywords(packet)) if keywords else set()
    return [name for name in keywords if tags.key(name) not in copies]


def _read_sidecar(path: Path) -> SidecarFacts:
    packet = Packet(files.read(path) or b"")
    return SidecarFacts(
        FileTags.read(packet), _iso_time(capture_times(packet)), orientation(packet)
    )


def _iso_time(texts: list[str]) -> str | None:
    taken = first_capture_time(texts)
    return taken.isoformat() if taken else None
