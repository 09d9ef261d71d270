"""From the chances of single tags to the set that a photo gets."""

import numpy as np

from tagripple_core.arrays import Doubles, Flags
from tagripple_core.tagging.recipe import Recipe


def best_tag_sets(chances: Doubles, unseen: float, recipe: Recipe) -> tuple[Flags, Doubles]:
    """For each photo, the likeliest few tags that give the best expected F1, and that F1.

    The last column of `chances` is for "no tags at all". `unseen` is how many true tags a photo
    is expected to have that nobody has typed yet.
    """
    of_tags, bare = chances[:, :-1], chances[:, -1:]
    ranked = np.argsort(-of_tags, axis=1)[:, : recipe.most_tags]
    top = np.take_along_axis(of_tags, ranked, axis=1)
    sizes = np.arange(1, top.shape[1] + 1)
    hits = top.cumsum(axis=1)
    # Given that one tag is right, the photo has it, its share of the others, and the unseen.
    typical = (top**2).cumsum(axis=1) / np.maximum(hits, 1e-9)
    true_size = 1 + of_tags.sum(axis=1, keepdims=True) - typical + unseen
    expected = np.hstack(
        [bare, np.where(top >= recipe.least_chance, 2 * hits / (sizes + true_size), -1)]
    )
    chosen = np.zeros(of_tags.shape, bool)
    np.put_along_axis(chosen, ranked, sizes <= expected.argmax(axis=1, keepdims=True), axis=1)
    return chosen, expected.max(axis=1)
