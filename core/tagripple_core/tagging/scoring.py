"""F1, the one measure of how good a photo's tags are."""

from collections.abc import Iterable, Sequence

import numpy as np

from tagripple_core import tags
from tagripple_core.arrays import Doubles, Flags


def f1_scores(predicted: Flags, true: Flags) -> Doubles:
    """For each row of two (photos, tags) tables, 2·|both| / (|predicted| + |true|), or 1."""
    sizes = predicted.sum(axis=1) + true.sum(axis=1)
    hits = (predicted & true).sum(axis=1)
    return np.where(sizes > 0, 2 * hits / np.maximum(sizes, 1), 1)


def mean_f1(predicted: Sequence[Iterable[str]], true: Sequence[Iterable[str]]) -> float | None:
    """Parents that a photo's other tags imply are not counted."""
    if not true:
        return None
    table = tag_table([tags.most_specific(names) for names in (*predicted, *true)])
    return float(f1_scores(table[: len(true)], table[len(true) :]).mean())


def tag_table(tag_lists: Sequence[Iterable[str]]) -> Flags:
    """(photos, tags): which photo has which tag."""
    keys = [tags.keys(names) for names in tag_lists]
    columns = {key: column for column, key in enumerate(sorted(set().union(*keys)))}
    table = np.zeros((len(keys), len(columns)), bool)
    for row, own in zip(table, keys, strict=True):
        row[[columns[key] for key in own]] = True
    return table
