import json

import pytest

from tagripple_core.xmp.packet import Packet
from tests.support.albums import START, make_photo, tags_of
from tests.support.xmp import HIERARCHY, SUBJECT, TAGS_LIST, exiftool, listed, needs_exiftool, xmp


def subject(items):
    return xmp(f"<dc:subject><rdf:Bag>{items}</rdf:Bag></dc:subject>")


@pytest.mark.parametrize(
    ("packet", "expected"),
    [
        (
            xmp(listed(SUBJECT, "Sunset", "Rome"), listed(HIERARCHY, "Places|Rome")),
            ["Places|Rome", "Sunset"],
        ),
        (xmp(listed(SUBJECT, "a", "b", container="Seq")), ["a", "b"]),
        (xmp(listed(SUBJECT, "2006", "summer", "Summer ")), ["2006", "summer"]),
        (xmp(listed(HIERARCHY, *"abcdef")), [*"abcdef"]),
        (xmp(listed(HIERARCHY, "People|Doe, Jane")), ["People|Doe, Jane"]),
        (
            xmp(listed(HIERARCHY, "AC/DC"), listed(TAGS_LIST, "AC/DC", "By/Rich")),
            ["AC/DC", "By|Rich"],
        ),
        (xmp(listed(SUBJECT, "rw2", "cat"), listed(HIERARCHY, "darktable|format|rw2")), ["cat"]),
        (xmp(attributes='dc:subject="one"'), ["one"]),
        (xmp("<dc:subject>one</dc:subject>"), ["one"]),
        (xmp(listed(SUBJECT, "é")).replace(b"dc:", b"z:").replace(b":dc", b":z"), ["é"]),
        (xmp(listed(SUBJECT, "é")).decode().encode("utf-16"), ["é"]),
        (
            xmp(
                "<MP:Region><rdf:Description>",
                listed(SUBJECT, "x"),
                "</rdf:Description></MP:Region>",
            ),
            [],
        ),
        (subject('<rdf:li rdf:value="dog" xmp:Label="AI"/>'), ["dog"]),
        (
            subject(
                '<rdf:li rdf:parseType="Resource">'
                "<xmp:Label>AI</xmp:Label><rdf:value>dog</rdf:value></rdf:li>"
            ),
            ["dog"],
        ),
        (subject("<rdf:li>d<!-- check -->og</rdf:li>"), ["dog"]),
        (xmp("<rdf:Description>", listed(SUBJECT, "nested"), "</rdf:Description>"), ["nested"]),
        (xmp(listed(SUBJECT, "big"), attributes=f'xmp:Label="{"x" * 11_000_000}"'), ["big"]),
    ],
    ids=range(17),
)
def test_keywords_in_a_sidecar(album, folder, packet, expected):
    make_photo(folder / "a.jpg")
    (folder / "a.jpg.xmp").write_bytes(packet)
    assert tags_of(album, "a.jpg") == dict.fromkeys(expected, "file")


def test_embedded_keywords_and_both_sidecars_are_merged(album, folder):
    make_photo(folder / "a.jpg", xmp=xmp(listed(SUBJECT, "inside", "both", "Rome")))
    (folder / "a.jpg.xmp").write_bytes(xmp(listed(SUBJECT, "Both", "long")))
    (folder / "a.xmp").write_bytes(xmp(listed(HIERARCHY, "Places|Rome")))
    assert set(tags_of(album, "a.jpg")) == {"inside", "Both", "long", "Places|Rome"}


@needs_exiftool
@pytest.mark.parametrize("charset", ["UTF8", "Latin"])
def test_iptc_keywords_without_a_charset_marker(album, folder, charset):
    photo = make_photo(folder / "a.jpg", xmp=xmp(listed(SUBJECT, "Výlet")))
    exiftool(
        "-overwrite_original",
        "-charset",
        f"iptc={charset}",
        "-IPTC:Keywords=Výlet",
        "-IPTC:Keywords=é",
        photo,
    )
    assert set(tags_of(album, "a.jpg")) == {"Výlet", "é"}


@needs_exiftool
@pytest.mark.parametrize("name", ["a.jpg", "a.png", "a.tif"])
def test_iptc_and_xmp_in_each_format_that_holds_both(album, folder, name):
    inside = ["-IPTC:Keywords=cat", "-XMP:Subject=dog", f"-XMP:DateCreated={START}"]
    exiftool("-overwrite_original", *inside, make_photo(folder / name))
    assert set(tags_of(album, name)) == {"cat", "dog"}
    assert album.photos()[0].taken == START


@pytest.mark.parametrize("name", ["a.webp", "a.avif", "a.heic"])
def test_xmp_in_the_newer_formats(album, folder, name):
    make_photo(folder / name, xmp=xmp(listed(SUBJECT, "dog")))
    assert set(tags_of(album, name)) == {"dog"}


def test_xmp_that_is_padded_with_zeros(album, folder):
    make_photo(folder / "a.jpg", xmp=xmp(listed(SUBJECT, "dog")) + bytes(9))
    assert set(tags_of(album, "a.jpg")) == {"dog"}


@needs_exiftool
@pytest.mark.parametrize("charset", ["Latin", "MacRoman", "Cyrillic", "UTF8"])
def test_what_iptc_garbles_or_cuts_is_no_second_keyword(album, folder, charset):
    names = ["東京", "Café", "Москва", "long " * 12 + "name that goes on"]
    photo = make_photo(folder / "a.jpg", xmp=xmp(listed(SUBJECT, *names)))
    keywords = (f"-IPTC:Keywords={name}" for name in names)
    exiftool("-overwrite_original", "-charset", f"iptc={charset}", *keywords, photo)
    assert list(tags_of(album, "a.jpg")) == names


@pytest.mark.parametrize("flaw", [b"\xa9", b"&#x1;"])
def test_one_flaw_in_embedded_xmp_loses_neither_keywords_nor_rating(album, folder, flaw):
    packet = xmp("<dc:rights>FLAW</dc:rights>", listed(SUBJECT, "dog"), attributes='xmp:Rating="5"')
    make_photo(folder / "a.jpg", xmp=packet.replace(b"FLAW", flaw) + b"\0\n")
    album.decide("new", accept="a.jpg")
    album.export()
    sidecar = Packet((folder / "a.jpg.xmp").read_bytes())
    assert (set(sidecar.values(SUBJECT)), sidecar.values("xmp:Rating")) == ({"dog", "new"}, ["5"])


def test_of_two_embedded_packets_the_first_counts(album, folder):
    photo = make_photo(folder / "a.jpg", xmp=xmp(listed(SUBJECT, "second")))
    content = b"http://ns.adobe.com/xap/1.0/\0" + xmp(listed(SUBJECT, "first"))
    segment = b"\xff\xe1" + (len(content) + 2).to_bytes(2) + content
    photo.write_bytes(b"\xff\xd8" + segment + photo.read_bytes()[2:])
    assert list(tags_of(album, "a.jpg")) == ["first"]


@needs_exiftool
def test_a_rejected_tag_leaves_no_trace_that_exiftool_reads(album, folder):
    make_photo(folder / "a.jpg")
    fields = ("-XMP-dc:Subject", "-XMP-microsoft:LastKeywordXMP", "-XMP-digiKam:TagsList")
    exiftool(*(f"{field}=dog" for field in fields), folder / "a.jpg.xmp")
    album.decide("dog", reject="a.jpg")
    album.export()
    [read] = json.loads(exiftool("-j", *fields, folder / "a.jpg.xmp"))
    assert [read[name] for name in ("Subject", "LastKeywordXMP", "TagsList")] == ["", "", ""]
