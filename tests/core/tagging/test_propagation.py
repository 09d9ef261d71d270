import numpy as np
import pytest

from tagripple_core.tagging import propagation
from tagripple_core.tagging.graph import Graph, strongest_links
from tagripple_core.tagging.propagation import Propagator
from tagripple_core.tagging.recipe import RECIPE
from tests.support.plain import plain_propagation

PHOTOS, TAGS = 150, 5


@pytest.fixture(params=range(4))
def problem(request):
    """A graph, the known photos (a few, or most), and values for all photos."""
    random = np.random.default_rng(request.param)
    links = strongest_links(random.random((PHOTOS, PHOTOS)) * (1 - np.eye(PHOTOS)), 4, 3)
    known = random.choice(PHOTOS, (9, 110)[request.param % 2], replace=False)
    return links + links.T, known, random.choice([-1.0, 1.0], (PHOTOS, TAGS))


def algorithm_2(graph, known, values, pinned=False):
    clamped = np.isin(np.arange(PHOTOS), known)[:, None] | pinned
    return plain_propagation(graph.toarray(), values, clamped, steps=1500)


def test_agrees_with_algorithm_2(problem):
    graph, known, values = problem
    result = Propagator.on(graph, 1e-6).spread(known, values[known])
    expected = algorithm_2(graph, known, values)
    np.testing.assert_allclose(
        np.delete(result, known, 0), np.delete(expected, known, 0), atol=1e-3
    )


def test_a_known_photo_gets_what_it_would_have_got_without_its_answer(problem):
    graph, known, values = problem
    result = Propagator.on(graph, 1e-6).spread(known, values[known])
    for photo in known[:3]:
        expected = algorithm_2(graph, known[known != photo], values)
        np.testing.assert_allclose(result[photo], expected[photo], atol=1e-3)


@pytest.mark.parametrize("most_dense", [0, 20, PHOTOS])
def test_single_decisions_are_clamped_in_their_own_column_only(problem, most_dense, monkeypatch):
    monkeypatch.setattr(propagation, "_MOST_DENSE_PINS", most_dense)
    graph, known, values = problem
    pinned = np.random.default_rng(9).random(values.shape) < [0, 0.05, 0.1, 0.3, 0.9]
    result = Propagator.on(graph, 1e-6).spread(
        known, values[known], np.where(pinned, values, np.nan)
    )
    expected = algorithm_2(graph, known, values, pinned)
    np.testing.assert_allclose(
        np.delete(result, known, 0), np.delete(expected, known, 0), atol=1e-3
    )


def test_photos_that_no_answer_reaches_get_nothing():
    two_pairs = Graph(np.kron(np.eye(2), [[0.0, 1], [1, 0]]))
    result = Propagator.on(two_pairs, 1e-6).spread(np.array([0]), np.ones((1, 1)))
    np.testing.assert_allclose(result[1:, 0], [1, 0, 0], atol=1e-4)


def test_an_answer_on_a_leaf_reaches_the_photo_that_it_hangs_on(problem):
    graph, known, values = problem
    hook = np.setdiff1d(np.arange(PHOTOS), known)[0]
    link = np.eye(PHOTOS)[[hook]]
    whole = Graph(np.block([[graph.toarray(), link.T], [link, np.zeros((1, 1))]]))
    known, values = np.append(known, PHOTOS), values[: len(known) + 1]
    hung = Propagator.on(graph, 1e-6).with_leaves(Graph(link)).spread(known, values)
    np.testing.assert_allclose(hung, Propagator.on(whole, 1e-6).spread(known, values), atol=1e-3)


def test_influence_gives_the_same_values_as_spreading(problem):
    graph, known, values = problem
    propagator = Propagator.on(graph, 1e-6)
    expected = propagator.spread(known, values[known])
    expected[known] = values[known]
    blend = np.random.default_rng(0).dirichlet(np.ones(PHOTOS) / 10)
    shares = propagator.influence(known, blend)
    np.testing.assert_allclose(shares @ values[known], blend @ expected, atol=1e-5)


def test_single_precision_is_exact_enough_on_a_long_chain_and_a_far_island():
    """The worst-conditioned graphs are those of time: a chain, and outings that nothing joins."""
    links = np.eye(600, k=1) / 2
    links[589, 590] = 0
    graph, known = Graph(links + links.T), np.array([0, 100, 101, 400, 595])
    values = np.array([[1.0], [-1], [1], [-1], [1]])
    single, double = (
        Propagator.on(graph.astype(kind), RECIPE.leak).spread(known, values) for kind in "fd"
    )
    np.testing.assert_allclose(single, double, atol=2e-3)


def test_with_every_photo_known_each_gets_the_mean_of_its_neighbours(problem):
    graph, _, values = problem
    result = Propagator.on(graph, 1e-6).spread(np.arange(PHOTOS), values)
    np.testing.assert_allclose(result, graph @ values / graph.sum(axis=1)[:, None], atol=1e-4)
