import numpy as np
import pytest
from sklearn import cluster
from sklearn.datasets import make_blobs

from tagripple_core.tagging import affinity
from tagripple_core.tagging.affinity import affinity_propagation
from tests.support.plain import plain_cap


def blobs(count, seed):
    points, _ = make_blobs(count, centers=6, random_state=seed)
    similarity = -((points[:, None] - points) ** 2).sum(axis=2)
    np.fill_diagonal(similarity, np.median(similarity))
    return similarity


@pytest.mark.parametrize("seed", range(5))
def test_agrees_with_scikit_learn(seed):
    similarity = blobs(150, seed)
    _, expected = cluster.affinity_propagation(
        similarity, preference=similarity[0, 0], damping=0.7, random_state=0
    )
    exemplars = np.flatnonzero(affinity_propagation(similarity) > 0)
    # scikit-learn ends by moving each exemplar to the middle of its cluster.
    nearest = similarity[:, exemplars].argmax(axis=1)
    nearest[exemplars] = range(len(exemplars))
    members = [np.flatnonzero(nearest == k) for k in range(len(exemplars))]
    middles = np.sort([m[similarity[np.ix_(m, m)].sum(axis=0).argmax()] for m in members])
    labels = similarity[:, middles].argmax(axis=1)
    labels[middles] = range(len(middles))
    np.testing.assert_array_equal(labels, expected)


@pytest.mark.parametrize(("count", "earlier", "sweeps"), [(9, 0, 25), (12, 3, 25), (70, 4, 4)])
@pytest.mark.parametrize("seed", range(2))
def test_agrees_with_the_equations(count, earlier, sweeps, seed):
    whole = blobs(count + earlier, seed)
    similarity, to_earlier = whole[:count, :count], whole[:count, count:]
    rivals = to_earlier.max(axis=1) if earlier else None
    belief = affinity_propagation(similarity, rivals, max_sweeps=sweeps, stable_sweeps=sweeps)
    np.testing.assert_allclose(belief, plain_cap(similarity, to_earlier, 0.7, sweeps), 1e-3, 1e-2)


def test_cap_with_no_earlier_exemplar_in_reach_equals_ap():
    similarity = blobs(80, 0)
    np.testing.assert_array_equal(
        affinity_propagation(similarity, np.full(80, -1e9)), affinity_propagation(similarity)
    )


def test_points_that_are_served_already_support_no_exemplar():
    similarity = blobs(80, 1)
    exemplars = np.flatnonzero(affinity_propagation(similarity) > 0)
    np.fill_diagonal(served := similarity.copy(), 0)
    rivals = served[:, exemplars[1:]].max(axis=1)
    assert np.count_nonzero(affinity_propagation(similarity, rivals) > 0) == 1


def test_bands_of_rows_give_the_same_beliefs_as_one(monkeypatch):
    similarity = blobs(150, 0)
    whole = affinity_propagation(similarity)
    monkeypatch.setattr(affinity, "_BAND_ROWS", 40)
    np.testing.assert_allclose(affinity_propagation(similarity), whole, atol=0.05)
