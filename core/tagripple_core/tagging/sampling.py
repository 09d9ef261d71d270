"""Graphs are built on a sample, which is the whole album unless that is large.

A photo outside it takes its values from its nearest sampled photos: one more harmonic step.
"""

from functools import cached_property

import numpy as np

from tagripple_core.arrays import Doubles, Indices
from tagripple_core.tagging.cues import Cues, Likeness
from tagripple_core.tagging.graph import Graph, outer_links
from tagripple_core.tagging.recipe import Recipe


class Sample:
    def __init__(self, cues: Cues, shuffled: Indices, recipe: Recipe) -> None:
        self.photos = np.sort(shuffled[: recipe.sample_size])
        self.holds = np.isin(np.arange(len(cues)), self.photos)
        self.likeness = Likeness(cues, self.photos, recipe)
        self._recipe = recipe

    def extend(self, values: Doubles, photos: Indices) -> Doubles:
        """Rows for photos outside the sample, from the sample's own."""
        return np.asarray(self.shares[photos] @ values[: len(self.photos)])

    def nearest(self, photos: Indices) -> Indices:
        """Positions in the sample: each photo's own, or that of its nearest neighbour there."""
        positions = self.photos.searchsorted(photos)
        if (outside := ~self.holds[photos]).any():
            positions[outside] = self.shares[photos[outside]].argmax(axis=1)
        return positions

    @cached_property
    def shares(self) -> Graph:
        """(photos, sample): what each photo takes from its nearest sampled ones."""
        return outer_links(self.likeness, np.arange(len(self.holds)), self.photos, self._recipe)
