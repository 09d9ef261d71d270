"""Some photos joined in graphs. Nothing here depends on an answer, so all of it is made once."""

from functools import cached_property, reduce

import numpy as np

from tagripple_core.arrays import Floats, Indices
from tagripple_core.tagging.graph import Graph
from tagripple_core.tagging.propagation import Propagator
from tagripple_core.tagging.recipe import Recipe
from tagripple_core.tagging.sampling import Sample


class SampleNetwork:
    def __init__(self, sample: Sample, recipe: Recipe) -> None:
        self.photos = sample.photos
        self.recipe = recipe
        self._graphs = [graph.astype(np.dtype(recipe.precision)) for graph in sample.graphs]

    @cached_property
    def kinship(self) -> Floats:
        """How well one photo's answer stands for another's, through all paths between them."""
        return Propagator.on(self._graphs[0], self.recipe.asking_leak).correlation()

    @cached_property
    def for_answers(self) -> list[Propagator]:
        return [Propagator.on(graph, self.recipe.leak) for graph in self._graphs]

    @cached_property
    def for_keywords(self) -> list[Propagator]:
        """On these, values fade with distance."""
        return [Propagator.on(graph, self.recipe.keyword_leak) for graph in self._graphs]

    @cached_property
    def for_nearness(self) -> Propagator:
        total: Graph = reduce(lambda left, right: left + right, self._graphs)
        return Propagator.on(total * (1 / len(self._graphs)), leak=1)


class WiderNetwork:
    """The sample's network, with tagged photos from outside the sample hung on it."""

    def __init__(self, inner: SampleNetwork, sample: Sample, extras: Indices) -> None:
        self.photos = np.concatenate([inner.photos, extras])
        self.recipe = inner.recipe
        self._inner, self._shares = inner, sample.shares[extras]

    @cached_property
    def for_answers(self) -> list[Propagator]:
        return [each.with_leaves(self._shares) for each in self._inner.for_answers]

    @cached_property
    def for_keywords(self) -> list[Propagator]:
        return [each.with_leaves(self._shares) for each in self._inner.for_keywords]

    @cached_property
    def for_nearness(self) -> Propagator:
        return self._inner.for_nearness.with_leaves(self._shares)


Network = SampleNetwork | WiderNetwork
