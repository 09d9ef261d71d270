"""F1, the one measure of how good a photo's tags are."""

import numpy as np

from tagripple_core.arrays import Doubles, Flags


def f1_scores(predicted: Flags, true: Flags) -> Doubles:
    """For each row of two (photos, tags) tables, 2·|both| / (|predicted| + |true|), or 1."""
    sizes = predicted.sum(axis=1) + true.sum(axis=1)
    hits = (predicted & true).sum(axis=1)
    return np.where(sizes > 0, 2 * hits / np.maximum(sizes, 1), 1)
