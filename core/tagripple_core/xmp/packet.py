"""An XMP document, edited one property at a time."""

import copy
from collections.abc import Callable, Iterable, Iterator
from typing import Literal, Self

from lxml import etree

from tagripple_core.errors import TagrippleError
from tagripple_core.xmp.namespaces import NAMESPACES, qualified

Container = Literal["rdf:Bag", "rdf:Seq", "rdf:Alt"]

_RDF, _DESCRIPTION, _ITEM = map(qualified, ("rdf:RDF", "rdf:Description", "rdf:li"))
_CONTAINERS = tuple(map(qualified, ("rdf:Bag", "rdf:Seq", "rdf:Alt")))
_PROPERTY_DEPTH = 3
_BLANK = f"""\
<?xpacket begin="\ufeff" id="W5M0MpCehiHzreSzNTczkc9d"?>
<x:xmpmeta xmlns:x="{NAMESPACES["x"]}" x:xmptk="Tagripple">
 <rdf:RDF xmlns:rdf="{NAMESPACES["rdf"]}">
  <rdf:Description rdf:about=""/>
 </rdf:RDF>
</x:xmpmeta>
<?xpacket end="w"?>""".encode()


class Packet:
    """Properties are named as `dc:subject`. One may stand as an attribute or as an element, in
    any of several descriptions; all of those are read and edited where they stand."""

    def __init__(self, data: bytes) -> None:
        parser = etree.XMLParser(resolve_entities=False, no_network=True, strip_cdata=False)
        try:
            # Embedded packets are often padded with zeros, which in UTF-16 are part of the text.
            root = etree.fromstring(data if b"\0" in data[:4] else data.rstrip(b"\0"), parser)
        except etree.XMLSyntaxError as error:
            raise TagrippleError(f"Not well-formed XML: {error.msg}") from None
        self._tree = root.getroottree()
        if self._tree.docinfo.doctype:
            raise TagrippleError("Has a DOCTYPE, which XMP does not allow")
        if (rdf := next(root.iter(_RDF), None)) is None:
            raise TagrippleError("Not an XMP file")
        self._rdf = rdf

    @classmethod
    def blank(cls) -> Self:
        return cls(_BLANK)

    def to_bytes(self) -> bytes:
        declared = self._tree.docinfo.standalone is not None
        return etree.tostring(self._tree, encoding="UTF-8", xml_declaration=declared) + b"\n"

    def has(self, name: str) -> bool:
        return self._holds(qualified(name))

    def values(self, name: str) -> list[str]:
        """A list's items, or a simple property's one value."""
        tag = qualified(name)
        texts = []
        for description in self._descriptions():
            texts.append(description.get(tag, ""))
            for element in description.iterchildren(tag):
                texts += map(_text, list(element.iter(_ITEM)) or [element])
        return [text for text in texts if text.strip()]

    def count_items(self, name: str) -> int:
        """The length of the longest list anywhere inside a property."""
        elements = (e for d in self._descriptions() for e in d.iterchildren(qualified(name)))
        return max((len(holder) for e in elements for holder in e.iter(*_CONTAINERS)), default=0)

    def structures(self, name: str) -> list[etree._Element]:
        """The items of a list, but not those of lists inside them."""
        elements = (e for d in self._descriptions() for e in d.iterchildren(qualified(name)))
        holders = (holder for e in elements for holder in e.iterchildren(*_CONTAINERS))
        return [item for holder in holders for item in holder.iterchildren(_ITEM)]

    def add_items(self, name: str, container: Container, texts: Iterable[str]) -> None:
        language = {qualified("xml:lang"): "x-default"} if container == "rdf:Alt" else {}
        items = []
        for text in texts:
            items.append(item := etree.Element(_ITEM, language))
            item.text = text
        self.add_structures(name, items, container)

    def add_structures(
        self, name: str, items: list[etree._Element], container: Container = "rdf:Bag"
    ) -> None:
        if items:
            element, *_ = self._as_lists(name, container) or [self._new_list(name, container)]
            next(element.iterchildren(*_CONTAINERS)).extend(items)
            etree.indent(element, space=" ", level=_PROPERTY_DEPTH)

    def remove_structures(self, name: str, doomed: Callable[[etree._Element], bool]) -> None:
        """A list that is emptied goes too."""
        if items := list(filter(doomed, self.structures(name))):
            for item in items:
                _detach(item)
            if not self.structures(name):
                self.remove(name)

    def remove_items(self, name: str, container: Container, doomed: Callable[[str], bool]) -> None:
        """An emptied list stays, since a reader would fall back to the photo's own without it."""
        if not any(map(doomed, self.values(name))):
            return
        for element in self._as_lists(name, container):
            for item in list(element.iter(_ITEM)):
                if doomed(_text(item)):
                    _detach(item)

    def set_value(self, name: str, value: str) -> None:
        """Replace a simple property, wherever it is present."""
        tag = qualified(name)
        for description in self._descriptions():
            if tag in description.attrib:
                description.set(tag, value)
            for element in description.iterchildren(tag):
                element.text = value

    def remove(self, name: str) -> None:
        tag = qualified(name)
        for description in self._descriptions():
            description.attrib.pop(tag, "")
            for element in description.findall(tag):
                _detach(element)

    def copy_properties(self, source: "Packet", wanted: Callable[[str], bool]) -> None:
        """Add those of another packet's properties whose lxml name is `wanted`, unless present."""
        for description in source._descriptions():
            for tag, value in description.items():
                if wanted(tag) and not self._holds(tag):
                    self._new_property(tag).text = value
            for element in description.iterchildren(etree.Element):
                if wanted(tag := str(element.tag)) and not self._holds(tag):
                    self._append(copy.deepcopy(element))

    def _holds(self, tag: str) -> bool:
        return any(tag in d.attrib or d.find(tag) is not None for d in self._descriptions())

    def _descriptions(self) -> Iterator[etree._Element]:
        """Only the top ones: a description further down is a structure, such as a face."""
        return self._rdf.iterchildren(_DESCRIPTION)

    def _as_lists(self, name: str, container: Container) -> list[etree._Element]:
        """The property's elements, after rewriting as a list any that holds one bare value."""
        tag = qualified(name)
        for description in list(self._descriptions()):
            if tag in description.attrib:
                self._new_property(tag).text = description.attrib.pop(tag)
        elements = [element for d in self._descriptions() for element in d.iterchildren(tag)]
        for element in elements:
            if next(element.iterchildren(*_CONTAINERS), None) is None:
                if next(element.iterchildren(etree.Element), None) is not None:
                    raise TagrippleError(f"{name} is not a list")
                value, element.text = element.text or "", None
                holder = etree.SubElement(element, qualified(container))
                if value.strip():
                    etree.SubElement(holder, _ITEM).text = value
        return elements

    def _new_list(self, name: str, container: Container) -> etree._Element:
        element = self._new_property(qualified(name))
        etree.SubElement(element, qualified(container))
        return element

    def _new_property(self, tag: str) -> etree._Element:
        uri = etree.QName(tag).namespace
        declaration = {prefix: known for prefix, known in NAMESPACES.items() if known == uri}
        return self._append(etree.Element(tag, nsmap=declaration))

    def _append(self, element: etree._Element) -> etree._Element:
        description = next(self._descriptions(), None)
        if description is None:
            description = etree.SubElement(self._rdf, _DESCRIPTION, {qualified("rdf:about"): ""})
        indent = "\n" + " " * _PROPERTY_DEPTH
        if len(description):
            description[-1].tail = indent
        else:
            description.text = indent
        element.tail = indent[:-1]
        description.append(element)
        return element


def _text(element: etree._Element) -> str:
    return "".join(element.itertext())


def _detach(element: etree._Element) -> None:
    """Remove an element, and leave the indentation around it as it should be."""
    parent, previous = element.getparent(), element.getprevious()
    assert parent is not None
    if previous is None:
        parent.text = element.tail
    else:
        previous.tail = element.tail
    parent.remove(element)
