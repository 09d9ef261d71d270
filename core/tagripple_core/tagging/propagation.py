"""Harmonic propagation (Zhu, Ghahramani and Lafferty 2003), for all tags at once."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.linalg import cg

from tagripple_core.arrays import Doubles, Floats, Indices
from tagripple_core.tagging.graph import Graph

_SMALLEST_BLOCK = 64
_MOST_DENSE_PINS = 300
"""A column with more gets a sparse solve of its own, which is then the quicker."""
_FAINTEST_LINK = 1e-12
"""Between any two photos, so that G has no subnormal numbers, which some processors crawl over."""


class _Solution(NamedTuple):
    values: Doubles
    """(photos, columns)."""
    left_out: Doubles
    """(known, columns): what the other known photos say of each."""
    remaining: Callable[[Indices], Doubles]
    """What some unknown photos can still tell each photo, now that the known ones have spoken."""


class Propagator:
    """Fills in unknown values so that each is the weighted mean of its neighbours'.

    That is the limit of Algorithm 2 in Liu et al.: Q_uu F_u = −Q_ul Y_l, with Q = D − W + leak·I.
    With G = Q⁻¹ it is also F = G_·l G_ll⁻¹ Y_l. G does not depend on which photos are known, so it
    is found once, and then the smaller of the two systems is solved.
    """

    def __init__(self, precision: Graph) -> None:
        self._precision = precision

    @classmethod
    def on(cls, graph: Graph, leak: float) -> Self:
        """`leak` pulls every photo towards 0, so that one which nothing reaches is at rest."""
        return cls(sparse.csr_array(sparse.diags_array(graph.sum(axis=1) + leak) - graph))

    @cached_property
    def covariance(self) -> Floats | Doubles:
        """G, as exact as the graph's own numbers."""
        precision = self._precision.toarray()
        precision -= _FAINTEST_LINK
        return _invert_in_place(precision)

    def with_leaves(self, shares: Graph) -> "Propagator":
        """With further photos, each of which hangs on the graph by its row of `shares`."""
        return _WithLeaves(self, shares)

    def spread(self, known: Indices, values: Doubles, pins: Doubles | None = None) -> Doubles:
        """(photos, columns), from the (known, columns) `values`.

        A known photo's row is what the *other* known photos say of it. `pins` is (photos,
        columns): further values that are known in some columns only, and NaN elsewhere.
        """
        few_known = 2 * len(known) <= self._precision.shape[0]
        solution = (self._by_known if few_known else self._by_unknown)(known, values)
        if pins is not None:
            self._pin(solution, pins, known)
        solution.values[known] = solution.left_out
        return solution.values

    def influence(self, known: Indices, blend: Doubles) -> Doubles:
        """The share that each known photo has in a weighted sum of the photos' values."""
        return np.asarray((blend - self._precision @ self._respond(known, blend))[known])

    def correlation(self) -> Floats:
        """(photos, photos): how much one photo's value says about another's, from 0 to 1."""
        scales = (self.covariance.diagonal() ** -0.5).astype(np.float32)
        correlation = np.multiply(self.covariance, scales, dtype=np.float32)
        correlation *= scales[:, None]
        return np.asarray(correlation)

    def _pin(self, solution: _Solution, pins: Doubles, known: Indices) -> None:
        result, pinned = solution.values, ~np.isnan(pins)
        pinned[known] = False
        for column in np.flatnonzero(pinned.sum(axis=0) > _MOST_DENSE_PINS):
            shift = np.where(pinned[:, column], pins[:, column] - result[:, column], 0)
            held = np.append(known, np.flatnonzero(pinned[:, column]))
            result[:, column] += shift - self._respond(held, self._precision @ shift)
            pinned[:, column] = False
        photos = np.flatnonzero(pinned.any(axis=1))
        remaining = solution.remaining(photos)
        for column in np.flatnonzero(pinned.any(axis=0)):
            own = pinned[photos, column]
            misses = pins[photos[own], column] - result[photos[own], column]
            told = remaining[own]
            result[:, column] += np.linalg.solve(told[:, photos[own]], misses) @ told

    def _respond(self, held: Indices, forces: Doubles) -> Doubles:
        """How far one column's photos move, while the `held` ones stay: by conjugate gradients."""
        free = np.setdiff1d(np.arange(len(forces)), held)
        stiffness, moves = self._precision[free][:, free].astype(float), np.zeros(len(forces))
        scaling = sparse.diags_array(1 / stiffness.diagonal())
        moves[free], _ = cg(stiffness, forces[free], rtol=1e-7, M=scaling)
        return moves

    def _by_known(self, known: Indices, values: Doubles) -> _Solution:
        rows = self.covariance[known].astype(float)
        # G is only as symmetric as its precision, and inversion by halves would magnify that.
        precision = np.linalg.inv(rows[:, known].T)
        pulls = precision @ values

        def remaining(photos: Indices) -> Doubles:
            told = (precision @ rows[:, photos]).T @ rows
            return np.asarray(self.covariance[photos] - told)

        return _Solution(rows.T @ pulls, values - pulls / precision.diagonal()[:, None], remaining)

    def _by_unknown(self, known: Indices, values: Doubles) -> _Solution:
        """G_ll⁻¹ is the Schur complement Q_ll − Q_lu Q_uu⁻¹ Q_ul, whose diagonal is enough."""
        count = self._precision.shape[0]
        unknown = np.setdiff1d(np.arange(count), known)
        covariance = _invert_in_place(self._precision[unknown][:, unknown].toarray().astype(float))
        rows = self._precision[known]
        across = rows[:, unknown]
        result = np.empty((count, values.shape[1]))
        reach = np.asarray(across @ covariance)
        result[known], result[unknown] = values, -reach.T @ values
        own = self._precision.diagonal()[known] - np.einsum("ku,ku->k", across.toarray(), reach)

        def remaining(photos: Indices) -> Doubles:
            told = np.zeros((len(photos), count))
            told[:, unknown] = covariance[unknown.searchsorted(photos)]
            return told

        return _Solution(result, values - rows @ result / own[:, None], remaining)


class _WithLeaves(Propagator):
    def __init__(self, inner: Propagator, shares: Graph) -> None:
        self._inner, self._shares = inner, shares.astype(inner._precision.dtype)
        stalks = sparse.hstack([-self._shares, sparse.eye_array(shares.shape[0])])
        padded = sparse.block_diag([inner._precision, sparse.csr_array((shares.shape[0],) * 2)])
        super().__init__(sparse.csr_array(padded + stalks.T @ stalks))

    @cached_property
    def covariance(self) -> Floats | Doubles:
        across = np.asarray(self._shares @ self._inner.covariance)
        among = np.asarray(self._shares @ across.T) + np.eye(len(across), dtype=across.dtype)
        return np.block([[self._inner.covariance, across.T], [across, among]])


def _invert_in_place(matrix: NDArray[Any]) -> NDArray[Any]:
    """For a graph's precision matrix, by halves. Its signs are what keeps that stable.

    SciPy's routine is as fast, but keeps the interpreter's lock and so would freeze the window.
    """
    if len(matrix) <= _SMALLEST_BLOCK:
        matrix[:] = np.linalg.inv(matrix)
        return matrix
    half = len(matrix) // 2
    first, corner, last = matrix[:half, :half], matrix[:half, half:], matrix[half:, half:]
    reach = _invert_in_place(first) @ corner
    last -= corner.T @ reach
    corner[:] = -(reach @ _invert_in_place(last))
    first -= corner @ reach.T
    matrix[half:, :half] = corner.T
    return matrix
