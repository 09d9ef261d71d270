"""The keyword fields of the photo programs, each with its own way to spell a hierarchy."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from lxml import etree

from tagripple_core import tags
from tagripple_core.xmp.packet import Container, Packet

_SUBJECT = "dc:subject"
_ACDSEE = "acdsee:categories"
_DIVISION_SLASH = "∕"


@dataclass(frozen=True, eq=False)
class _PathField:
    name: str
    container: Container
    separator: str

    def spell(self, tag: str) -> str:
        """A look-alike stands in for the slash of AC/DC, where a real one would split the tag."""
        if self.separator == "/":
            return tag.replace("/", _DIVISION_SLASH).replace(tags.SEPARATOR, "/")
        return tag

    def parse(self, item: str) -> str:
        if self.separator == "/":
            item = item.replace("/", tags.SEPARATOR).replace(_DIVISION_SLASH, "/")
        return tags.tidy(item)

    def spelling_keys(self, names: Iterable[str]) -> set[str]:
        """What `parse` makes of these tags, as we write them and as careless programs do."""
        return {key for name in names for key in _spelling_keys(self, name)}

    def read(self, packet: Packet) -> list[str]:
        return [self.parse(item) for item in packet.values(self.name)]

    def add(self, packet: Packet, names: list[str]) -> None:
        if present := tags.keys(self.read(packet)):
            names = [name for name in names if present.isdisjoint(_spelling_keys(self, name))]
        packet.add_items(self.name, self.container, map(self.spell, names))

    def remove(self, packet: Packet, names: list[str], kept: list[str]) -> None:
        doomed = self.spelling_keys(names) - self.spelling_keys(kept)
        packet.remove_items(self.name, self.container, lambda i: tags.key(self.parse(i)) in doomed)


@lru_cache(maxsize=2**16)
def _spelling_keys(field: _PathField, name: str) -> set[str]:
    items = field.spell(name), name.replace(tags.SEPARATOR, field.separator)
    return tags.keys(map(field.parse, items))


_LIGHTROOM = _PathField("lr:hierarchicalSubject", "rdf:Bag", "|")
_DIGIKAM = _PathField("digiKam:TagsList", "rdf:Seq", "/")
# digiKam writes these copies too, and falls back to them when its own list is empty.
_COPIES = (
    *(
        _PathField(f"{prefix}:LastKeyword{source}", "rdf:Bag", "/")
        for prefix in ("MicrosoftPhoto", "MicrosoftPhoto_1_")
        for source in ("XMP", "IPTC")
    ),
    _PathField("mediapro:CatalogSets", "rdf:Bag", "|"),
    _PathField("expressionmedia:CatalogSets", "rdf:Bag", "|"),
)
_FLAT_FIELDS = (_SUBJECT, "lr:weightedFlatSubject", "acdsee:keywords")
NAMES = (*_FLAT_FIELDS, *(field.name for field in (_LIGHTROOM, _DIGIKAM, *_COPIES)), _ACDSEE)


def read_paths(packet: Packet) -> list[str]:
    """The tags of the two fields that know hierarchies."""
    paths = _LIGHTROOM.read(packet)
    spelled = _DIGIKAM.spelling_keys(paths)
    return paths + [name for name in _DIGIKAM.read(packet) if tags.key(name) not in spelled]


def read_keywords(packet: Packet, flat: Iterable[str] = ()) -> list[str]:
    """The tags of all three main fields and of `flat`, each once."""
    paths = read_paths(packet)
    names = map(tags.tidy, [*packet.values(_SUBJECT), *flat])
    # A flat field repeats the hierarchy's levels, or its paths, which are not tags of their own.
    repeats = _level_keys(paths) | tags.keys(path.replace(tags.SEPARATOR, "/") for path in paths)
    return list(tags.distinct([*paths, *(name for name in names if tags.key(name) not in repeats)]))


def still_present(packet: Packet, names: Iterable[str]) -> list[str]:
    """Those of the tags that we once wrote to every field which no program has removed since.

    Programs edit only their own fields, so a gap in one of them is a removal.
    """
    if not (in_digikam := tags.keys(_DIGIKAM.read(packet))):
        return []
    subjects, hierarchy = _level_keys(packet.values(_SUBJECT)), _LIGHTROOM.read(packet)
    # Some programs list only true hierarchies there, and leave other tags to the flat field.
    in_lightroom = tags.keys(hierarchy) | (subjects - _level_keys(hierarchy))

    def is_present(name: str) -> bool:
        return not in_digikam.isdisjoint(_spelling_keys(_DIGIKAM, name)) and any(
            tags.key(form) in in_lightroom and tags.key(tags.levels(form)[-1]) in subjects
            for form in (name, *garbled([name]))
        )

    return list(filter(is_present, names))


def garbled(names: Iterable[str]) -> list[str]:
    """What becomes of tags when darktable cuts them at commas, or digiKam saves our slash."""
    return [
        tags.tidy(form)
        for name in names
        for form in (*name.split(","), name.replace("/", _DIVISION_SLASH))
        if form != name
    ]


def overwritten_by_darktable(packet: Packet, names: list[str]) -> bool:
    """Unless it is told to load a changed sidecar, darktable saves its own tags over all of ours.

    It does not know digiKam's field, so they are still there.
    """
    return (
        packet.has("darktable:xmp_version")
        and tags.keys(_LIGHTROOM.read(packet)).isdisjoint(tags.keys([*names, *garbled(names)]))
        and tags.keys(names) <= tags.keys(_DIGIKAM.read(packet))
    )


def add_keywords(packet: Packet, names: list[str]) -> None:
    """Write every tag to every field: most readers stop at the first that is not empty."""
    present = tags.keys(packet.values(_SUBJECT))
    levels = tags.distinct(level for name in names for level in tags.levels(name))
    packet.add_items(_SUBJECT, "rdf:Bag", (n for n in levels if tags.key(n) not in present))
    _LIGHTROOM.add(packet, names)
    _DIGIKAM.add(packet, names)


def remove_keywords(packet: Packet, names: list[str], kept: list[str]) -> None:
    """Take tags out of every field, but for the levels that `kept` tags share with them."""
    if not names:
        return
    paths = [*names, *(name.replace(tags.SEPARATOR, "/") for name in names)]
    doomed = (_level_keys(names) | tags.keys(paths)) - _level_keys(kept)
    for name in _FLAT_FIELDS:
        packet.remove_items(name, "rdf:Bag", lambda item: tags.key(item) in doomed)
    for field in (_LIGHTROOM, _DIGIKAM, *_COPIES):
        field.remove(packet, names, kept)
    _remove_categories(packet, tags.keys(names))


def _level_keys(names: Iterable[str]) -> set[str]:
    return tags.keys(level for name in names for level in tags.levels(name))


def _remove_categories(packet: Packet, doomed: set[str]) -> None:
    """ACDSee keeps its tree as XML text inside one property."""

    def prune(parent: etree._Element, path: str) -> None:
        for category in parent.findall("Category"):
            own_path = f"{path}{tags.SEPARATOR}{category.text or ''}"
            prune(category, own_path)
            if tags.key(own_path) in doomed:
                category.set("Assigned", "0")
            if category.get("Assigned") == "0" and len(category) == 0:
                parent.remove(category)

    for text in packet.values(_ACDSEE):
        with suppress(etree.XMLSyntaxError):
            tree = etree.fromstring(text.encode(), etree.XMLParser(resolve_entities=False))
            prune(tree, "")
            packet.set_value(_ACDSEE, etree.tostring(tree, encoding="unicode"))
