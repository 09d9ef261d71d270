"""Harmonic propagation (Zhu, Ghahramani and Lafferty 2003), for all tags at once."""

import numpy as np
from scipy import linalg

from tagripple_core.arrays import Doubles, Floats, Indices
from tagripple_core.tagging.graph import Graph


class Propagator:
    """Fills in unknown values so that each is the weighted mean of its neighbours'.

    That is the limit of Algorithm 2 in Liu et al., (D − W)_uu F_u = W_ul Y_l. With
    G = (D − W + leak·I)⁻¹ it is also F = G_·l G_ll⁻¹ Y_l, where G does not depend on which photos
    are known. So G is found once, and a new answer costs one small solve.
    """

    def __init__(self, graph: Graph, leak: float) -> None:
        """`leak` pulls every photo towards 0, so that one which nothing reaches is at rest."""
        laplacian = -graph.toarray()
        laplacian[np.diag_indices_from(laplacian)] += graph.sum(axis=1) + leak
        self._covariance: Doubles = linalg.inv(
            laplacian, overwrite_a=True, check_finite=False, assume_a="pos"
        )

    def spread(self, known: Indices, values: Doubles, pins: Doubles | None = None) -> Doubles:
        """(photos, columns), from the (known, columns) `values`.

        A known photo's row is what the *other* known photos say of it. `pins` is (photos,
        columns): further values that are known in some columns only, and NaN elsewhere.
        """
        influence, precision = self._influence(known)
        result = influence @ values
        if pins is not None:
            self._pin(result, pins, known, influence)
        result[known] = values - precision @ values / precision.diagonal()[:, None]
        return result

    def influence(self, known: Indices) -> Doubles:
        """(photos, known): the share that each known photo has in each photo's values."""
        return self._influence(known)[0]

    def correlation(self) -> Floats:
        """(photos, photos): how much one photo's value says about another's, from 0 to 1."""
        deviations = np.sqrt(self._covariance.diagonal())
        return np.asarray(self._covariance / deviations / deviations[:, None], np.float32)

    def _influence(self, known: Indices) -> tuple[Doubles, Doubles]:
        rows = self._covariance[known]
        factor = linalg.cho_factor(rows[:, known], check_finite=False)
        return linalg.cho_solve(factor, rows).T, linalg.cho_solve(factor, np.eye(len(known)))

    def _pin(self, result: Doubles, pins: Doubles, known: Indices, influence: Doubles) -> None:
        pinned = ~np.isnan(pins)
        pinned[known] = False
        photos = np.flatnonzero(pinned.any(axis=1))
        # What these photos can still tell the others, now that the known ones have spoken.
        remaining = (
            self._covariance[:, photos] - influence @ self._covariance[np.ix_(known, photos)]
        )
        for column in np.flatnonzero(pinned.any(axis=0)):
            own = pinned[photos, column]
            rows = photos[own]
            misses = pins[rows, column] - result[rows, column]
            result[:, column] += remaining[:, own] @ np.linalg.solve(
                remaining[rows][:, own], misses
            )
