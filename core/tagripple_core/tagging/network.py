"""Some photos joined in graphs. Nothing here depends on an answer, so all of it is made once."""

from functools import cached_property, reduce

from tagripple_core.arrays import Floats, Indices
from tagripple_core.tagging.cues import Likeness
from tagripple_core.tagging.graph import Graph, build_graphs
from tagripple_core.tagging.propagation import Propagator
from tagripple_core.tagging.recipe import Recipe


class Network:
    def __init__(self, likeness: Likeness, photos: Indices, recipe: Recipe) -> None:
        self.photos = photos
        self.recipe = recipe
        self._graphs = build_graphs(likeness, photos, recipe)

    @cached_property
    def kinship(self) -> Floats:
        """How well one photo's answer stands for another's, through all paths between them."""
        return Propagator(self._graphs[0], self.recipe.asking_leak).correlation()

    @cached_property
    def for_answers(self) -> list[Propagator]:
        return [Propagator(graph, self.recipe.leak) for graph in self._graphs]

    @cached_property
    def for_keywords(self) -> list[Propagator]:
        """On these, values fade with distance."""
        return [Propagator(graph, self.recipe.keyword_leak) for graph in self._graphs]

    @cached_property
    def for_nearness(self) -> Propagator:
        total: Graph = reduce(lambda left, right: left + right, self._graphs)
        return Propagator(total * (1 / len(self._graphs)), leak=1)
