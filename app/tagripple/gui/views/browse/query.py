"""Tag queries, such as `dog and (beach or "salt and pepper") not night`."""

import re
from collections import deque
from collections.abc import Callable

from tagripple_core import Photo, tags

Test = Callable[[set[str]], bool]

_OPERATOR = r"[(),]|(?<![^\s(),])(?:and|or|not)(?![^\s(),])"
_TOKEN = re.compile(rf'\s*(?:"([^"]*)"?|({_OPERATOR})|((?:(?!{_OPERATOR})[^"])+))', re.IGNORECASE)


def matcher(query: str, known: set[str]) -> Callable[[Photo], bool]:
    """Any text is a query, so that the grid can follow as it is typed.

    A name in `known` keys is that tag, even if it has "and" in it. Any other name matches the
    tags that begin with it.
    """
    tokens = deque(_tokens(query, known))
    test: Test = lambda _: True  # noqa: E731
    while tokens:  # Goes round again only after a stray closing bracket.
        test = _all([test, _either(tokens, known)])
    return lambda photo: test(searchable([tag.name for tag in photo.tags]))


def searchable(names: list[str]) -> set[str]:
    """The keys by which tags are found: each of their paths, and each of their levels."""
    return tags.implied_keys(names) | {
        level for name in names for level in tags.levels(tags.key(name))
    }


def _tokens(query: str, known: set[str]) -> list[tuple[str, str]]:
    """Pairs of an operator and a name's key, of which one is empty."""
    if tags.key(query) in known:
        return [("", tags.key(query))]
    pairs = ((op.lower(), tags.key(quoted or bare)) for quoted, op, bare in _TOKEN.findall(query))
    return [pair for pair in pairs if any(pair)]


def _either(tokens: deque[tuple[str, str]], known: set[str]) -> Test:
    """Reads up to a closing bracket. Terms side by side must all hold."""
    options: list[list[Test]] = [[]]
    negated = False
    while tokens and (token := tokens.popleft())[0] != ")":
        operator, key = token
        if operator == "or":
            options.append([])
        elif operator == "not":
            negated = not negated
        elif operator in ("(", ""):
            term = _either(tokens, known) if operator else _having(key, exact=key in known)
            options[-1].append(_not(term) if negated else term)
            negated = False
    tests = [_all(terms) for terms in options if terms]
    return lambda keys: not tests or any(test(keys) for test in tests)


def _having(key: str, *, exact: bool) -> Test:
    return lambda keys: key in keys if exact else any(own.startswith(key) for own in keys)


def _all(tests: list[Test]) -> Test:
    return lambda keys: all(test(keys) for test in tests)


def _not(test: Test) -> Test:
    return lambda keys: not test(keys)
