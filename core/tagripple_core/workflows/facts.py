"""What is read from a photo file or a sidecar once, and then comes from the cache."""

import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

from msgspec import Struct, msgpack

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


class PhotoFacts(Struct, frozen=True, array_like=True, gc=False):
    content: str | None = None
    ending: str | None = None
    size: tuple[int, int] | None = None
    orientation: int | None = None
    taken: str | None = None
    place: tuple[float, float] | None = None
    keywords: tuple[str, ...] = ()
    bare: bool = False
    """Whether it has neither XMP nor a caption, and so nothing that a sidecar could hide."""
    problem: str | None = None


class SidecarFacts(Struct, frozen=True, array_like=True, gc=False):
    tags: FileTags | None = None
    taken: str | None = None
    orientation: int | None = None
    problem: str | None = None


Facts = TypeVar("Facts", PhotoFacts, SidecarFacts)


class FactReader:
    """Facts come back by the file's name in the album."""

    def __init__(self, cache: Cache, watcher: Watcher) -> None:
        self._cache, self._watcher = cache, watcher
        self.failures: dict[str, str] = {}
        """Why some files could not be opened. Those are tried again next time."""

    def photos(self, wanted: list[File]) -> dict[str, PhotoFacts]:
        read = partial(_read_photo, self._cache.crash_guard)
        return self._through_cache(PhotoFacts, Kind.PHOTO_FACTS, read, wanted, "Reading dates")

    def sidecars(self, wanted: list[File]) -> dict[str, SidecarFacts]:
        stage = "Reading sidecars"
        return self._through_cache(SidecarFacts, Kind.SIDECAR_FACTS, _read_sidecar, wanted, stage)

    def _through_cache(
        self,
        record: type[Facts],
        kind: Kind,
        read: Callable[[Path], Facts],
        wanted: list[File],
        stage: str,
    ) -> dict[str, Facts]:
        by_key = {f"{file.stamp} {file.path!a}": file for file in wanted}
        decode = msgpack.Decoder(record).decode
        stored = self._cache.get(kind, list(by_key))
        facts = {by_key[key].name: decode(value) for key, value in stored.items()}

        def work(key: str) -> list[CacheEntry]:
            file = by_key[key]
            try:
                facts[file.name] = read(Path(file.path))
            except OSError as error:
                self.failures[file.name] = reason(error)
                facts[file.name] = record(problem=reason(error))
                return []
            return [(kind, key, msgpack.encode(facts[file.name]))]

        if missing := [key for key in by_key if key not in stored]:
            report = partial(self._watcher.report, stage, total=len(missing))
            fill_cache(self._cache, work, missing, report)
        return facts


def embedded_packet(xmp: bytes) -> Packet:
    """We never write to a photo, so damaged XMP inside one can count as none."""
    if xmp:
        with suppress(TagrippleError):
            return Packet(xmp)
    return Packet.blank()


def _read_photo(guard: CrashGuard, path: Path) -> PhotoFacts:
    from tagripple_core.photos.metadata import read_metadata

    identity = fingerprint(path)
    try:
        with guard.reading(path):
            metadata = read_metadata(path)
    except Exception as error:  # A damaged file can make a parser raise anything.
        if is_passing(error):
            raise OSError(reason(error)) from error
        return PhotoFacts(*identity, problem=reason(error))
    packet = embedded_packet(metadata.xmp)
    in_file = FileTags.read(packet, _only_in_iptc(metadata.iptc_keywords, packet))
    return PhotoFacts(
        *identity,
        size=metadata.size,
        orientation=metadata.orientation,
        place=metadata.place,
        bare=not (metadata.xmp or metadata.iptc_caption),
        taken=_iso_time([*metadata.times, *capture_times(packet)]),
        keywords=tuple(in_file.keywords),
    )


def iptc_keys(names: Iterable[str]) -> set[str]:
    """The keys of whatever IPTC, which has no hierarchy, may hold for these tags."""
    parts = (part for name in names for part in (name, *tags.levels(name)))
    return tags.keys(spelling for part in parts for spelling in iptc.spellings(part))


def _only_in_iptc(keywords: list[str], packet: Packet) -> list[str]:
    copies = iptc_keys(fields.read_keywords(packet)) if keywords else set()
    return [name for name in keywords if tags.key(name) not in copies]


def _read_sidecar(path: Path) -> SidecarFacts:
    try:
        packet = Packet(files.read(os.fspath(path)) or b"")
    except TagrippleError as error:
        return SidecarFacts(problem=reason(error))
    return SidecarFacts(
        FileTags.read(packet), _iso_time(capture_times(packet)), orientation(packet)
    )


def _iso_time(texts: list[str]) -> str | None:
    taken = first_capture_time(texts)
    return taken.isoformat() if taken else None
