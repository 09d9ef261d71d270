import pytest

from tests.support.albums import make_photo, tags_of
from tests.support.xmp import HIERARCHY, SUBJECT, TAGS_LIST, exiftool, listed, needs_exiftool, xmp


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
    ],
    ids=range(12),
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
