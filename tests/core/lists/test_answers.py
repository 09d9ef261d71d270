import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagripple_core import Photo, Source, Tag, TagrippleError, format_answers, read_answers, tags

CLEAN = {"a.jpg": ["dog", "Café"], "b.jpg": []}


@pytest.fixture
def read(tmp_path):
    def read(content):
        path = tmp_path / "answers.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_answers(path)

    return read


def photo(file, names):
    return Photo(file, None, 1, 1, None, True, tuple(Tag(name, Source.USER) for name in names))


@pytest.mark.parametrize(
    "content",
    [
        "file,tags\na.jpg,dog;Café\nb.jpg,\n",
        "\ufefffile,tags\r\na.jpg,dog;Café\r\nb.jpg,\r\n",
        "file,tags\ra.jpg,dog;Café\rb.jpg,",
        'file;tags\na.jpg;"dog;Café"\nb.jpg;\n',
        "file;tags\na.jpg;dog;Café\nb.jpg\n",
        "file\ttags\na.jpg\tdog;Café\nb.jpg\t\n",
        "sep=,\n File , TAGS \n a.jpg , dog ; Café ;\nb.jpg, \n",
        "My holiday,\n\nfile,tags,,\n,,,\na.jpg,dog;Café,,\n\nb.jpg,,,\n",
        'tags,note,file\n"dog\nCafé",nice,a.jpg\n,,b.jpg\n',
        "file,tags\na.jpg,dog;Café\nfile,tags\nb.jpg,\na.jpg,café;DOG\n",
    ],
)
def test_tables_as_people_save_them_read_alike(read, content):
    assert read(content) == CLEAN


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no header"),
        ("a.jpg,dog\n", "no header"),
        ("file,tags,tags\n", "two columns named 'tags'"),
        ("file,tags\na.jpg,dog,cat\n", "line 2 has more cells"),
        ("file,tags\na.jpg,dog\na.jpg,cat\n", "lines 2 and 3"),
        ("file,tags\n,dog\n", "line 2 has tags but no file"),
        ('file,tags\na.jpg,"dog\nb.jpg,cat\n', "line 2 opens a quote"),
        ("file,tags\na.jpg,d\x07g\n", "line 2: .*control character"),
        ("file,tags\na.jpg,Café\n".encode("cp1252"), "not UTF-8"),
        ("file,tags\n".encode("utf-16"), "not UTF-8"),
    ],
)
def test_what_is_ambiguous_is_named(read, content, cause):
    with pytest.raises(TagrippleError, match=cause):
        read(content)


def test_a_spreadsheet_sees_no_formula():
    text = format_answers([photo("-a.jpg", ["=1+1", "b"])])
    assert list(csv.reader(io.StringIO(text)))[1] == ["'-a.jpg", "'=1+1;b"]


@given(st.lists(st.text("ab'=@;,\\\"é |").map(tags.tidy).filter(bool), max_size=4))
def test_written_tables_read_back(read, names):
    assert read(format_answers([photo("=a,b.jpg", names)])) == {"=a,b.jpg": names}
