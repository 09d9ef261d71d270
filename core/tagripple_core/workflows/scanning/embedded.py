"""The XMP and IPTC keywords inside a photo file."""

from collections.abc import Iterable
from contextlib import suppress

from tagripple_core import tags
from tagripple_core.errors import TagrippleError
from tagripple_core.photos import iptc
from tagripple_core.xmp import fields
from tagripple_core.xmp.file_tags import FileTags
from tagripple_core.xmp.packet import Packet


def embedded_packet(xmp: bytes) -> Packet:
    """We never write to a photo, so we can take what is left of damaged XMP inside one."""
    if xmp:
        with suppress(TagrippleError):
            return Packet(xmp, salvage=True)
    return Packet.blank()


def embedded_keywords(packet: Packet, in_iptc: list[str]) -> tuple[str, ...]:
    copies = iptc_keys(fields.read_keywords(packet)) if in_iptc else set()
    only_there = (name for name in in_iptc if tags.key(name) not in copies)
    return tuple(FileTags.read(packet, only_there).keywords)


def iptc_keys(names: Iterable[str]) -> set[str]:
    """The keys of whatever IPTC, which has no hierarchy, may hold for these tags."""
    parts = (part for name in names for part in (name, *tags.levels(name)))
    return tags.keys(spelling for part in parts for spelling in iptc.spellings(part))
