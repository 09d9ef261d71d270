import numpy as np
import pytest

from tagripple_core.tagging.graph import Graph, neighbour_graph
from tagripple_core.tagging.propagation import propagate
from tests.support.plain import plain_propagation


def random_graph(random, photos=60):
    matrix = random.random((photos, photos), np.float32)
    return neighbour_graph(lambda rows, columns: matrix[np.ix_(rows, columns)], photos, 4, 3)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("known_columns", [1, 5])
def test_agrees_with_algorithm_2(seed, known_columns):
    random = np.random.default_rng(seed)
    graph = random_graph(random)
    values = random.choice(np.float32([-1, 1]), (60, 5))
    known = random.random((60, known_columns)) < 0.15
    expected = plain_propagation(graph.toarray(), values, known)
    np.testing.assert_allclose(propagate(graph, values, known), expected, atol=1e-3)


def test_photos_that_no_answer_reaches_get_nothing():
    two_pairs = Graph(np.kron(np.eye(2), [[0, 1], [1, 0]]).astype(np.float32))
    known = np.array([[True], [False], [False], [False]])
    result = propagate(two_pairs, np.ones((4, 1), np.float32), known)
    np.testing.assert_allclose(result[:, 0], [1, 1, 0, 0])


def test_the_graph_is_sparse_symmetric_and_without_loops():
    weights = random_graph(np.random.default_rng(0)).toarray()
    np.testing.assert_array_equal(weights, weights.T)
    assert not weights.diagonal().any()
    assert (np.count_nonzero(weights, axis=1) >= 4).all()
    assert np.count_nonzero(weights) <= 2 * 4 * 60
