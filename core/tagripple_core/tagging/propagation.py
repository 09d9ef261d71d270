"""Harmonic propagation (Zhu, Ghahramani and Lafferty 2003), for all tags at once."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from tagripple_core.arrays import Doubles, Floats, Indices
from tagripple_core.tagging.graph import Graph

_SMALLEST_BLOCK = 128


@dataclass(frozen=True, eq=False)
class Propagator:
    """Fills in unknown values so that each is the weighted mean of its neighbours'.

    That is the limit of Algorithm 2 in Liu et al., (D − W)_uu F_u = W_ul Y_l. With
    G = (D − W + leak·I)⁻¹ it is also F = G_·l G_ll⁻¹ Y_l, where G does not depend on which photos
    are known. So G is found once, and a new answer costs one small solve.
    """

    covariance: Doubles
    """G."""

    @classmethod
    def on(cls, graph: Graph, leak: float) -> Self:
        """`leak` pulls every photo towards 0, so that one which nothing reaches is at rest."""
        laplacian = (-graph).toarray()
        laplacian[np.diag_indices_from(laplacian)] += graph.sum(axis=1) + leak
        return cls(_invert_in_place(laplacian))

    def with_leaves(self, shares: Graph) -> Self:
        """With further photos, each of which hangs on the graph by its row of `shares`."""
        across = np.asarray(shares @ self.covariance)
        among = np.asarray(shares @ across.T) + np.eye(len(across))
        return type(self)(np.block([[self.covariance, across.T], [across, among]]))

    def spread(self, known: Indices, values: Doubles, pins: Doubles | None = None) -> Doubles:
        """(photos, columns), from the (known, columns) `values`.

        A known photo's row is what the *other* known photos say of it. `pins` is (photos,
        columns): further values that are known in some columns only, and NaN elsewhere.
        """
        rows = self.covariance[known]
        precision = _invert_in_place(rows[:, known])
        pulls = precision @ values
        result = rows.T @ pulls
        if pins is not None:
            self._pin(result, pins, known)
        result[known] = values - pulls / precision.diagonal()[:, None]
        return result

    def influence(self, known: Indices) -> Doubles:
        """(photos, known): the share that each known photo has in each photo's values."""
        rows = self.covariance[known]
        return rows.T @ _invert_in_place(rows[:, known])

    def correlation(self) -> Floats:
        """(photos, photos): how much one photo's value says about another's, from 0 to 1."""
        scales = (self.covariance.diagonal() ** -0.5).astype(np.float32)
        return np.asarray(self.covariance.astype(np.float32) * scales * scales[:, None])

    def _pin(self, result: Doubles, pins: Doubles, known: Indices) -> None:
        pinned = ~np.isnan(pins)
        pinned[known] = False
        if not len(photos := np.flatnonzero(pinned.any(axis=1))):
            return
        # What these photos can still tell the others, now that the known ones have spoken.
        rows = self.covariance[known]
        told = np.linalg.solve(rows[:, known], rows[:, photos]).T @ rows
        remaining = self.covariance[photos] - told
        for column in np.flatnonzero(pinned.any(axis=0)):
            own = pinned[photos, column]
            misses = pins[photos[own], column] - result[photos[own], column]
            result[:, column] += (
                np.linalg.solve(remaining[own][:, photos[own]], misses) @ remaining[own]
            )


def _invert_in_place(matrix: Doubles) -> Doubles:
    """For a positive definite matrix, by halves.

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
