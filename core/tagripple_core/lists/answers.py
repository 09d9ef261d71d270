"""The `file,tags` table, as people and spreadsheets save it."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from tagripple_core import tags
from tagripple_core.errors import TagrippleError
from tagripple_core.lists.text_files import naming, read_text
from tagripple_core.records import Photo, Tag

_DELIMITERS = ",;\t|"
_LINES_BEFORE_HEADER = 50
# A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
_FORMULA = re.compile(r"'*[=+\-@]")
_TAG_SEPARATOR = re.compile(r"(?<!\\);|[\r\n]")


class _Row(NamedTuple):
    line: int
    cells: dict[str, str]


def read_answers(path: Path) -> dict[str, list[str]]:
    """The tags of each file that the table names."""
    answers: dict[str, list[str]] = {}
    first_lines: dict[str, int] = {}
    with naming(path):
        for line, cells in _rows(read_text(path), ("file", "tags")):
            file, names = cells["file"], _split_tags(cells["tags"], line)
            if not file:
                raise TagrippleError(f"line {line} has tags but no file.")
            if tags.keys(answers.setdefault(file, names)) != tags.keys(names):
                raise TagrippleError(
                    f"lines {first_lines[file]} and {line} give {file!r} different tags. "
                    "Put all of a photo's tags in one cell, joined by ';'."
                )
            first_lines.setdefault(file, line)
    return answers


def format_answers(photos: Iterable[Photo]) -> str:
    """A table that `read_answers` reads back, and in which a spreadsheet sees only text."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["file", "tags"])
    for photo in photos:
        joined = ";".join(map(_escape_tag, photo.tags))
        writer.writerow(f"'{c}" if _FORMULA.match(c) else c for c in (photo.file, joined))
    return text.getvalue()


def _escape_tag(tag: Tag) -> str:
    # The space keeps a closing backslash from escaping the separator after it.
    return tag.name.replace(";", r"\;") + (" " if tag.name.endswith("\\") else "")


def _split_tags(cell: str, line: int) -> list[str]:
    texts = (text.replace(r"\;", ";") for text in _TAG_SEPARATOR.split(cell))
    with naming(f"line {line}"):
        return [tags.checked(text) for text in texts if text.strip()]


def _rows(text: str, columns: tuple[str, ...]) -> Iterator[_Row]:
    """The wanted cells of each row below the header, less empty rows and repeated headers."""
    lines = text.split("\n")
    start, delimiter, header = _find_header(lines, columns)
    reader = csv.reader(
        (f"{line}\n" for line in lines[start:]), delimiter=delimiter, skipinitialspace=True
    )
    # Typed by hand, a table with ';' between columns has no quotes around its tags.
    tags_overflow = delimiter == ";" and header[-1] == "tags"
    last_line = start
    try:
        for cells in reader:
            line, last_line = last_line + 1, start + reader.line_num
            if last_line == len(lines) and last_line > line and cells[-1].endswith("\n"):
                raise TagrippleError(f"line {line} opens a quote that is never closed.")
            if _as_header(cells) in ([], header):
                continue
            named, extra = cells[: len(header)], cells[len(header) :]
            if tags_overflow:
                named[-1] = ";".join([named[-1], *extra])
            elif any(map(str.strip, extra)):
                raise TagrippleError(
                    f"line {line} has more cells than the header. Join tags with ';', "
                    f"and put quotes around a cell that holds {delimiter!r}."
                )
            by_name = dict(zip(header, named, strict=False))
            yield _Row(line, {name: _cell_text(by_name.get(name, "")) for name in columns})
    except csv.Error as error:
        raise TagrippleError(f"line {last_line + 1}: {error}.") from None


def _find_header(lines: list[str], columns: tuple[str, ...]) -> tuple[int, str, list[str]]:
    """The header's line index, the delimiter that makes it one, and its column names."""
    for index, line in enumerate(lines[:_LINES_BEFORE_HEADER]):
        for delimiter in _DELIMITERS:
            cells = csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True)
            header = _as_header(next(cells, []))
            if set(columns) <= set(header):
                if repeated := [name for name in columns if header.count(name) > 1]:
                    raise TagrippleError(f"the header has two columns named {repeated[0]!r}.")
                return index, delimiter, header
    raise TagrippleError(f"found no header with the columns {' and '.join(map(repr, columns))}.")


def _as_header(cells: list[str]) -> list[str]:
    names = [cell.strip().casefold() for cell in cells]
    while names and not names[-1]:
        names.pop()
    return names


def _cell_text(cell: str) -> str:
    text = cell.strip()
    return text.removeprefix("'") if _FORMULA.match(text) else text
