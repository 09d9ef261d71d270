import pytest

from tagripple_core import TagrippleError
from tests.support.albums import START, checksums, make_photo
from tests.support.xmp import SUBJECT, listed, needs_exiftool, read_back, xmp

IMAGE_DATA = b"\xff\xdb"


@needs_exiftool
@pytest.mark.parametrize(
    "embedded",
    [None, xmp(listed(SUBJECT, "old"), attributes='xmp:Rating="3"')],
    ids=["bare", "tagged"],
)
def test_a_copy_has_the_tags_inside_and_the_same_image_data(album, folder, tmp_path, embedded):
    original = make_photo(folder / "trip/a.jpg", taken=START, xmp=embedded).read_bytes()
    make_photo(folder / "b.png")
    before = checksums(folder)
    album.answer({"trip/a.jpg": ["Places|Rome"]})
    assert album.export_copies(tmp_path / "out").written == 1
    copy = tmp_path / "out/trip/a.jpg"
    assert copy.read_bytes().endswith(original[original.index(IMAGE_DATA) :])
    [record] = read_back(copy)
    assert record["XMP-lr:HierarchicalSubject"] == ["Places|Rome", *(["old"] if embedded else [])]
    assert record.get("XMP-xmp:Rating") == (["3"] if embedded else None)
    assert album.export_copies(tmp_path / "out").unchanged == 1
    assert checksums(folder) == before


def test_no_file_is_ever_replaced_by_a_copy(album, folder, tmp_path):
    make_photo(folder / "a.jpg")
    other = make_photo(tmp_path / "out/a.jpg", seed=5).read_bytes()
    assert [problem.file for problem in album.export_copies(tmp_path / "out").failed] == ["a.jpg"]
    assert (tmp_path / "out/a.jpg").read_bytes() == other
    with pytest.raises(TagrippleError, match="outside the album"):
        album.export_copies(folder / "copies")
