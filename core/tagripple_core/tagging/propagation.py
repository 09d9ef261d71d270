"""Harmonic propagation (Zhu, Ghahramani and Lafferty 2003), for all tags at once."""

import numpy as np

from tagripple_core.arrays import Flags, Floats
from tagripple_core.tagging.graph import Graph

_TOLERANCE = 1e-5
_MAX_STEPS = 1000


def propagate(graph: Graph, values: Floats, known: Flags) -> Floats:
    """Fill in the unknown values so that each is the weighted mean of its neighbours'.

    `values` is (photos, tags). `known` has that shape too, or one column for all tags. This is
    the limit of Algorithm 2 in Liu et al., (D − W)_uu F_u = W_ul Y_l, found by conjugate
    gradients. Photos that no known value reaches get 0.
    """
    degrees = np.asarray(graph.sum(axis=1), np.float32)[:, None]
    preconditioner = ~known / np.maximum(degrees, np.float32(1e-20))
    solution = np.where(known, values, np.float32(0))
    residual = graph @ solution
    direction = residual * preconditioner
    energy = _column_dots(residual, direction)
    for _ in range(_MAX_STEPS):
        if np.abs(residual * preconditioner).max(initial=0) < _TOLERANCE:
            break
        pull = degrees * direction - graph @ direction
        step = _ratio(energy, _column_dots(direction, pull))
        solution += step * direction
        residual -= step * pull
        descent = residual * preconditioner
        earlier_energy, energy = energy, _column_dots(residual, descent)
        direction = descent + _ratio(energy, earlier_energy) * direction
    return solution


def _column_dots(left: Floats, right: Floats) -> Floats:
    return np.asarray(np.einsum("ij,ij->j", left, right))


def _ratio(above: Floats, below: Floats) -> Floats:
    """0 for the columns that have converged."""
    return np.divide(above, below, out=np.zeros_like(above), where=below > 1e-30)
