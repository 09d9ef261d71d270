"""The keyword fields of the photo programs, each with its own way to spell a hierarchy."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

from lxml import etree

from tagripple_core import tags
from tagripple_core.xmp.packet import Container, Packet

_SUBJECT = "dc:subject"
_ACDSEE = "acdsee:categories"
_DIVISION_SLASH = "∕"


@dataclass(frozen=True)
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
        return {
            tags.key(self.parse(item))
            for name in names
            for item in (self.spell(name), name.replace(tags.SEPARATOR, self.separator))
        }

    def read(self, packet: Packet) -> list[str]:
        return [self.parse(item) for item in packet.values(self.name)]

    def add(self, packet: Packet, names: list[str]) -> None:
        present = tags.keys(self.read(packet))
        missing = [name for name in names if present.isdisjoint(self.spelling_keys([name]))]
        packet.add_items(self.name, self.container, map(self.spell, missing))

    def remove(self, packet: Packet, names: list[str], kept: list[str]) -> None:
        doomed = self.spelling_keys(names) - self.spelling_keys(kept)
        packet.remove_items(self.name, self.container, lambda i: tags.key(self.parse(i)) in doomed)


_LIGHTROOM = _PathField("lr:hierarchicalSubject", "rdf:Bag", "|")
_DIGIKAM = _PathField("digiKam:TagsList", "rdf:Seq", "/")
# digiKam writes these copies too, and falls back to them when its own list is empty.
_COPIES = (
    _PathField("MicrosoftPhoto:LastKeywordXMP", "rdf:Bag", "/"),
    _PathField("mediapro:CatalogSets", "rdf:Bag", "|"),
)


def read_keywords(packet: Packet, flat: Iterable[str] = ()) -> list[str]:
    """The tags of all three main fields and of `flat`, each once."""
    paths = _LIGHTROOM.read(packet)
    spelled = _DIGIKAM.spelling_keys(paths)
    paths += [name for name in _DIGIKAM.read(packet) if tags.key(name) not in spelled]
    names = map(tags.tidy, [*packet.values(_SUBJECT), *flat])
    # A flat field repeats the hierarchy's levels, or its paths, which are not tags of their own.
    repeats = _level_keys(paths) | tags.keys(path.replace(tags.SEPARATOR, "/") for path in paths)
    return list(tags.distinct([*paths, *(name for name in names if tags.key(name) not in repeats)]))


def still_present(packet: Packet, names: Iterable[str]) -> list[str]:
    """Those of the tags that we once wrote to every field which no program has removed since.

    Programs edit only their own fields, so a gap in one of them is a removal.
    """
    paths = {f: tags.keys(f.read(packet)) for f in (_LIGHTROOM, _DIGIKAM) if packet.has(f.name)}
    subjects = _level_keys(packet.values(_SUBJECT)) if packet.has(_SUBJECT) else None

    def is_present(name: str) -> bool:
        found = [not held.isdisjoint(field.spelling_keys([name])) for field, held in paths.items()]
        if subjects is not None:
            found.append(tags.key(tags.levels(name)[-1]) in subjects)
        return bool(found) and all(found)

    return list(filter(is_present, names))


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
    packet.remove_items(_SUBJECT, "rdf:Bag", lambda item: tags.key(item) in doomed)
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
