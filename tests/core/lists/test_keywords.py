import pytest

from tagripple_core import (
    Keyword,
    TagrippleError,
    add_keywords,
    all_keywords,
    format_keyword_list,
    read_keyword_list,
)

LIST = "Animals\n\tDog\n\t\t{hound}\n\t\t{pup}\n\t\tBeagle\n\tÉmu\n[Places]\n\tRome\n"
KEYWORDS = [
    Keyword("Animals"),
    Keyword("Animals|Dog", ("hound", "pup")),
    Keyword("Animals|Dog|Beagle"),
    Keyword("Animals|Ému"),
    Keyword("Places", category=True),
    Keyword("Places|Rome"),
]


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "list.txt").write_bytes(text.encode())
        return read_keyword_list(tmp_path / "list.txt")

    return read


@pytest.mark.parametrize(
    "text",
    [
        LIST,
        "\ufeff" + LIST.replace("\n", "\r\n"),
        LIST.replace("\t", "  "),
        LIST.replace("\n", "\t \n\n"),
    ],
    ids=["plain", "Windows", "spaces", "blank lines"],
)
def test_lists_as_people_save_them_read_alike(read, text):
    assert read(text) == KEYWORDS


def test_a_list_comes_back_out_of_the_library_as_it_went_in(read, album):
    for _ in range(2):
        add_keywords(read(LIST))
    assert format_keyword_list(all_keywords()) == LIST
    assert album.vocabulary() == KEYWORDS


def test_parents_that_were_never_used_alone_are_written_too():
    assert format_keyword_list([Keyword("a|b|c")]) == "a\n\tb\n\t\tc\n"


def test_a_stray_synonym_is_named(read):
    with pytest.raises(TagrippleError, match="line 2: the synonym 'pup'"):
        read("\n{pup}\n")
