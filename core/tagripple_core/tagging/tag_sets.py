"""From chances of single tags to the set that a photo gets."""

import numpy as np

from tagripple_core.arrays import Flags, Floats


def best_tag_sets(chances: Floats) -> tuple[Flags, Floats]:
    """For each photo, the likeliest few tags that give the best expected F1, and that F1."""
    order = np.argsort(-chances, axis=1, kind="stable")
    ranked = np.take_along_axis(chances, order, axis=1)
    sizes = np.arange(1, chances.shape[1] + 1)
    with_tags = 2 * ranked.cumsum(axis=1) / (sizes + chances.sum(axis=1, keepdims=True))
    expected = np.column_stack([np.prod(1 - chances, axis=1), with_tags])
    chosen = np.zeros(chances.shape, bool)
    np.put_along_axis(chosen, order, sizes <= expected.argmax(axis=1, keepdims=True), axis=1)
    return chosen, expected.max(axis=1).astype(np.float32)
