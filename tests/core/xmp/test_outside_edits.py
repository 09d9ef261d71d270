"""Other programs edit the sidecars between our exports, each in its own fields."""

import pytest

from tagripple_core.xmp.packet import Packet
from tests.support.albums import make_photo, tags_of
from tests.support.xmp import HIERARCHY, SUBJECT, TAGS_LIST, listed, xmp

FIELDS = {
    "exiftool": [SUBJECT],
    "darktable": [SUBJECT, HIERARCHY],
    "Immich": [TAGS_LIST],
    "digiKam": [SUBJECT, HIERARCHY, TAGS_LIST],
}
each_program = pytest.mark.parametrize("program", FIELDS)


@pytest.fixture
def sidecar(folder):
    make_photo(folder / "a.jpg")
    return folder / "a.jpg.xmp"


def save(program, path, *names):
    """Give the program's fields these tags. It leaves out a field that would be empty."""
    packet = Packet(path.read_bytes()) if path.exists() else Packet.blank()
    spellings = {
        SUBJECT: [level for name in names for level in name.split("|")],
        HIERARCHY: names,
        TAGS_LIST: [name.replace("|", "/") for name in names],
    }
    for field in FIELDS[program]:
        packet.remove(field)
        packet.add_items(field, "rdf:Bag", spellings[field])
    path.write_bytes(packet.to_bytes())


def shown(program, path):
    return set(Packet(path.read_bytes()).values(FIELDS[program][-1]))


def accept(album, name, app="any"):
    album.decide(name, accept=["a.jpg"])
    assert not album.export(app).failed
    assert album.export(app).written == 0


@each_program
@pytest.mark.parametrize("home_of_keyword", ["sidecar", "photo", "other sidecar"])
def test_a_keyword_that_we_only_passed_on_stays_removed(
    album, folder, sidecar, program, home_of_keyword
):
    if home_of_keyword == "photo":
        make_photo(folder / "a.jpg", xmp=xmp(listed(SUBJECT, "old")))
    else:
        save(program, sidecar if home_of_keyword == "sidecar" else folder / "a.xmp", "old")
    accept(album, "dog", "digikam")
    save(program, sidecar, "dog")
    accept(album, "cat")
    assert shown(program, sidecar) == set(tags_of(album, "a.jpg")) == {"dog", "cat"}


@each_program
def test_the_last_tag_can_be_removed(album, sidecar, program):
    accept(album, "dog")
    save(program, sidecar)
    accept(album, "cat")
    assert shown(program, sidecar) == set(tags_of(album, "a.jpg")) == {"cat"}


@each_program
@pytest.mark.parametrize("edited", ["a.xmp", "a.jpg.xmp"])
def test_a_tag_that_is_put_back_in_one_of_two_sidecars_stays(album, folder, program, edited):
    make_photo(folder / "a.jpg")
    for name in ("a.xmp", "a.jpg.xmp"):
        save("digiKam", folder / name, "dog")
    album.decide("dog", reject=["a.jpg"])
    assert album.export().written == 2
    save(program, folder / edited, "dog")
    for tags in ({"dog", "cat"}, {"dog", "cat", "bird"}):
        accept(album, min(tags))
        assert shown(program, folder / edited) == set(tags_of(album, "a.jpg")) == tags


@pytest.mark.parametrize("program", ["darktable", "digiKam"])
@pytest.mark.parametrize(("ours", "theirs"), [("Places|Rome", "Rome"), ("Rome", "Places|Rome")])
def test_a_tag_that_is_moved_in_the_hierarchy(album, sidecar, program, ours, theirs):
    accept(album, ours)
    save(program, sidecar, theirs)
    assert album.export().written == 0
    assert tags_of(album, "a.jpg") == {theirs: "file"}


def test_a_tag_that_darktable_cut_at_its_comma_is_still_whole(album, sidecar):
    accept(album, "People|Doe, Jane")
    save("darktable", sidecar, "People|Doe")
    assert album.export().written == 0
    assert tags_of(album, "a.jpg") == {"People|Doe, Jane": "user"}
    album.decide("People|Doe, Jane", reject=["a.jpg"])
    album.export()
    assert tags_of(album, "a.jpg") == {}
    assert shown("darktable", sidecar) == shown("exiftool", sidecar) == set()


def test_a_slash_that_digikam_saved_as_its_look_alike_is_still_a_slash(album, sidecar):
    accept(album, "AC/DC")
    save("digiKam", sidecar, "AC∕DC")
    assert album.export().written == 0
    assert tags_of(album, "a.jpg") == {"AC/DC": "user"}


def test_a_program_may_leave_flat_tags_out_of_the_hierarchy(album, sidecar):
    accept(album, "dog")
    packet = Packet(sidecar.read_bytes())
    packet.remove(HIERARCHY)
    sidecar.write_bytes(packet.to_bytes())
    assert tags_of(album, "a.jpg") == {"dog": "user"}


def test_an_export_that_darktable_overwrote_unread_is_made_again(album, sidecar):
    sidecar.write_bytes(xmp(attributes='darktable:xmp_version="5"'))
    accept(album, "dog")
    accept(album, "cat")
    save("darktable", sidecar, "darktable|format|jpg")
    assert album.export().written == 1
    assert shown("darktable", sidecar) == {"darktable|format|jpg", "dog", "cat"}


def test_a_second_sidecar_starts_with_what_it_would_hide_of_the_first(album, folder, sidecar):
    make_photo(folder / "a.jpg", xmp=xmp(attributes='xmp:Rating="1" xmp:Label="Red"'))
    (folder / "a.xmp").write_bytes(xmp(attributes='xmp:Rating="5"'))
    accept(album, "dog", "darktable")
    packet = Packet(sidecar.read_bytes())
    assert (packet.values("xmp:Rating"), packet.values("xmp:Label")) == (["5"], ["Red"])


def test_a_second_sidecar_does_not_revive_what_was_removed_from_the_first(album, folder, sidecar):
    make_photo(folder / "a.jpg", xmp=xmp(listed(SUBJECT, "old")))
    accept(album, "dog")
    save("darktable", sidecar, "dog")
    accept(album, "cat", "lightroom")
    for program in FIELDS:
        assert shown(program, folder / "a.xmp") == {"dog", "cat"}
    save("darktable", sidecar, "dog", "cat", "old")
    album.export()
    assert set(tags_of(album, "a.jpg")) == {"dog", "cat", "old"}
