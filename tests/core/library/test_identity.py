"""Decisions belong to the photo, wherever it goes."""

import os
import shutil
import sys
from datetime import timedelta

import pytest

from tagripple_core import Album, Marks
from tests.support.albums import START, make_photo, play_round
from tests.support.xmp import xmp


def answers(folder):
    with Album(folder) as album:
        return {p.file: [tag.name for tag in p.tags] for p in album.photos() if p.answered}


@pytest.fixture
def answered(folder):
    make_photo(folder / "trip/a.jpg", seed=1, taken=START)
    make_photo(folder / "trip/b.jpg", seed=2, taken=START + timedelta(hours=1))
    with Album(folder) as album:
        album.answer({"trip/a.jpg": ["ant"], "trip/b.jpg": ["bee"]})
    return folder / "trip"


def test_a_child_or_parent_folder_has_the_same_decisions(answered, tmp_path):
    assert answers(answered) == {"a.jpg": ["ant"], "b.jpg": ["bee"]}
    assert answers(tmp_path) == {"photos/trip/a.jpg": ["ant"], "photos/trip/b.jpg": ["bee"]}


def test_decisions_follow_renames_even_swapped_ones(answered):
    (answered / "a.jpg").rename(answered / "c.jpg")
    (answered / "b.jpg").rename(answered / "a.jpg")
    assert answers(answered) == {"a.jpg": ["bee"], "c.jpg": ["ant"]}
    (answered / "c.jpg").rename(answered / "b.jpg")
    (answered / "a.jpg").rename(answered / "c.jpg")
    (answered / "b.jpg").rename(answered / "a.jpg")
    assert answers(answered) == {"a.jpg": ["ant"], "c.jpg": ["bee"]}


def test_identical_copies_are_two_photos_and_move_as_such(answered, tmp_path):
    shutil.copy(answered / "a.jpg", answered / "0.jpg")
    assert "0.jpg" not in answers(answered)
    with Album(answered) as album:
        album.answer({"0.jpg": ["copy"]})
    moved = answered.rename(tmp_path / "moved")
    assert answers(moved) == {"0.jpg": ["copy"], "a.jpg": ["ant"], "b.jpg": ["bee"]}


def test_an_edit_keeps_decisions_and_a_reused_name_does_not(answered):
    make_photo(answered / "a.jpg", seed=8, taken=START)
    make_photo(answered / "b.jpg", seed=9, taken=START + timedelta(days=900))
    assert answers(answered) == {"a.jpg": ["ant"]}


def test_a_corrected_clock_keeps_decisions(answered):
    make_photo(answered / "a.jpg", seed=1, taken=START + timedelta(hours=9))
    assert answers(answered)["a.jpg"] == ["ant"]


def test_an_edit_keeps_decisions_when_the_editor_saves_the_original_beside_it(answered):
    (answered / "a.jpg").rename(answered / "a (original).jpg")
    make_photo(answered / "a.jpg", seed=8, taken=START)
    assert answers(answered) == {"a (original).jpg": ["ant"], "a.jpg": ["ant"], "b.jpg": ["bee"]}


def test_decisions_follow_a_photo_that_was_renamed_and_rated_at_once(answered):
    (answered / "a.jpg").unlink()
    make_photo(answered / "2020.jpg", seed=1, taken=START, xmp=xmp(attributes='xmp:Rating="3"'))
    assert answers(answered) == {"2020.jpg": ["ant"], "b.jpg": ["bee"]}


def test_padding_does_not_make_two_photos_one(folder):
    def shoot(day):
        with make_photo(folder / "a.jpg", seed=day, taken=START + timedelta(day)).open("ab") as f:
            f.write(bytes(999))

    shoot(1)
    with Album(folder) as album:
        album.answer({"a.jpg": ["ant"]})
    shoot(2)
    assert answers(folder) == {}


def test_namesakes_in_two_folders_are_two_photos(answered, folder):
    make_photo(folder / "other/a.jpg", seed=3, taken=START)
    assert list(answers(folder)) == ["trip/a.jpg", "trip/b.jpg"]


def test_decisions_survive_an_unplugged_drive_and_opening_its_backup(answered, folder, tmp_path):
    expected = answers(answered)
    backup = shutil.copytree(answered, tmp_path / "backup")
    unplugged = answered.rename(tmp_path / ".unplugged")
    assert answers(folder) == {}
    assert answers(backup) == expected
    unplugged.rename(answered)
    assert answers(answered) == answers(backup) == expected


def test_a_moved_album_carries_on_with_its_round(folder, truth, tmp_path):
    with Album(folder) as album:
        album.set_target(0.55)
        play_round(album, truth)
        second = album.next_round()
    with Album(folder.rename(tmp_path / "moved")) as album:
        assert album.next_round() == second
        assert album.status().target == 0.55


@pytest.mark.skipif(sys.platform != "linux", reason="other systems insist on Unicode names")
def test_a_name_that_is_not_text(folder):
    name = os.fsdecode(b"caf\xe9/\xff.jpg")
    make_photo(folder / name)
    with Album(folder) as album:
        album.answer({name: ["dog"]})
        assert album.export().written == 1
        assert album.undo_export().written == 1
    assert answers(folder) == {name: ["dog"]}


def test_a_name_is_found_whichever_way_the_locale_spells_it(album, folder):
    make_photo(folder / "café.jpg")
    assert album.find("café.jpg".encode().decode("ascii", "surrogateescape")) == "café.jpg"


def test_a_checked_copy_takes_over_once_the_original_is_deleted(answered, tmp_path):
    with Album(answered) as album:
        album.mark([Marks("a.jpg", "ant", ((1, 2, 30, 40),))])
    copy = shutil.copytree(answered, tmp_path / "new disk")
    assert answers(copy) == {}
    shutil.rmtree(answered)
    assert answers(copy) == {"a.jpg": ["ant"], "b.jpg": ["bee"]}
    with Album(copy) as album:
        assert [box.corners for box in album.boxes()] == [(1, 2, 30, 40)]
