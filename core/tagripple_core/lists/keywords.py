"""Lightroom's keyword list: a keyword a line, nested by tabs, with {synonyms} and [categories]."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from tagripple_core import tags
from tagripple_core.errors import TagrippleError, reason
from tagripple_core.lists.text_files import naming, read_text
from tagripple_core.records import Keyword


def read_keyword_list(path: str | Path) -> list[Keyword]:
    keywords: dict[str, Keyword] = {}
    parents: list[tuple[int, str]] = []
    with naming(path):
        for number, line in enumerate(read_text(path).split("\n"), start=1):
            if not (text := line.strip()):
                continue
            # Compared, not counted, so that a list indented with spaces nests the same way.
            indent = len(line.expandtabs(4)) - len(line.expandtabs(4).lstrip())
            with naming(f"line {number}"):
                if text[0] + text[-1] == "{}":
                    _add_synonym(keywords, parents, indent, tags.checked(text[1:-1]))
                    continue
                parents = [parent for parent in parents if parent[0] < indent]
                category = text[0] + text[-1] == "[]"
                own_name = tags.checked(text[1:-1] if category else text)
                name = f"{parents[-1][1]}{tags.SEPARATOR}{own_name}" if parents else own_name
                keywords.setdefault(name, Keyword(name, (), category))
                parents.append((indent, name))
    return list(keywords.values())


def write_keyword_list(path: str | Path, keywords: Iterable[Keyword]) -> None:
    try:
        Path(path).write_text(format_keyword_list(keywords), encoding="utf-8")
    except OSError as error:
        raise TagrippleError(f"Cannot write {path}: {reason(error)}.") from None


def format_keyword_list(keywords: Iterable[Keyword]) -> str:
    tree = {tags.key(keyword.name): keyword for keyword in keywords}
    for keyword in list(tree.values()):
        for parent in tags.lineage(keyword.name):
            tree.setdefault(tags.key(parent), Keyword(parent))
    lines = []
    for key in sorted(tree, key=tags.levels):
        *parents, name = tags.levels(tree[key].name)
        indent = "\t" * len(parents)
        lines.append(f"{indent}[{name}]\n" if tree[key].category else f"{indent}{name}\n")
        lines += (f"{indent}\t{{{synonym}}}\n" for synonym in tree[key].synonyms)
    return "".join(lines)


def _add_synonym(
    keywords: dict[str, Keyword], parents: list[tuple[int, str]], indent: int, synonym: str
) -> None:
    if not parents:
        raise TagrippleError(f"the synonym {synonym!r} has no keyword above it.")
    _, name = next((parent for parent in parents[::-1] if parent[0] < indent), parents[-1])
    keywords[name] = replace(keywords[name], synonyms=(*keywords[name].synonyms, synonym))
