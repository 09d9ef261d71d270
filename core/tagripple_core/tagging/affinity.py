"""Affinity propagation (Frey and Dueck 2007), with the constraint of Liu et al. (2011)."""

import math
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import NamedTuple

import numba
import numpy as np
from numpy.typing import NDArray

from tagripple_core.arrays import Floats
from tagripple_core.machine import usable_cores

NO_RIVAL = np.float32(-1e30)
"""Finite, because the kernel is compiled on the promise that it meets no infinity."""
_BAND_ROWS = 128
"""Support is summed by bands, so that it rounds the same way however many cores share them."""
_LEAST_ROWS_FOR_A_CORE = 400
_FORGOTTEN = 1e-7


class _Messages(NamedTuple):
    """Sweeps wait for memory, so responsibilities are not stored but made again for each row.

    r(i,k) is s(i,k) less the best offer to i, or less the second best if k is the favourite.
    Damped over the sweeps, that is a share of s(i,k), less `bests`, plus any `leads` that k had.
    """

    availability: Floats
    own: Floats
    """r(k,k)."""
    bests: Floats
    favourites: NDArray[np.int32]
    """(points, latest sweeps)."""
    leads: Floats
    """By how much each favourite beat the second best, damped since then."""


def affinity_propagation(
    similarity: Floats,
    rivals: Floats | None = None,
    *,
    damping: float = 0.7,
    max_sweeps: int = 200,
    stable_sweeps: int = 15,
) -> Floats:
    """Each point's belief r(k,k) + a(k,k) that it is an exemplar: above 0 if it is one.

    `similarity` is (n, n), with the preferences on its diagonal. `rivals` is (n,): each point's
    highest similarity to an earlier exemplar. With them this is CAP; without, plain AP.
    Stops once the exemplars have stayed the same for `stable_sweeps` sweeps.
    """
    count = len(similarity)
    similarity = np.ascontiguousarray(similarity, np.float32)
    rivals = np.full(count, NO_RIVAL) if rivals is None else rivals.astype(np.float32)
    memory = count, math.ceil(math.log(_FORGOTTEN, damping))
    own, bests, support, belief = np.zeros((4, count), np.float32)
    availability = np.zeros((count, count), np.float32)
    favourites, leads = np.zeros(memory, np.int32), np.zeros(memory, np.float32)
    messages = _Messages(availability, own, bests, favourites, leads)
    exemplars, unchanged = belief > 0, 0
    cores = min(usable_cores(), count // _LEAST_ROWS_FOR_A_CORE + 1)
    edges = np.linspace(0, count / _BAND_ROWS, cores + 1).round().astype(int) * _BAND_ROWS
    edges[-1] = count

    with ThreadPoolExecutor(cores, "tagripple-affinity") as pool:
        for done in range(max_sweeps):
            sweep = partial(
                _sweep, similarity, rivals, *messages, support, np.float32(damping), done
            )
            others = pool.map(sweep, edges[1:-1], edges[2:])
            support = np.vstack([sweep(edges[0], edges[1]), *others]).sum(axis=0)
            # A sweep ends on responsibilities, so the self-availabilities are half a step behind.
            belief = own + damping * availability.diagonal() + (1 - damping) * (support - own)
            unchanged = unchanged + 1 if np.array_equal(belief > 0, exemplars) else 1
            exemplars = belief > 0
            if unchanged >= stable_sweeps and exemplars.any():
                break
    return belief.astype(np.float32)


@numba.njit(cache=True, nogil=True, fastmath=True)
def _sweep(
    similarity: Floats,
    rivals: Floats,
    availability: Floats,
    own: Floats,
    bests: Floats,
    favourites: NDArray[np.int32],
    leads: Floats,
    earlier_support: Floats,
    damping: np.float32,
    done: int,
    first: int,
    end: int,
) -> Floats:
    """Update some rows' availabilities, then their responsibilities, in one pass.

    The support of k is r(k,k) + Σ max(0, r(i,k)) over i ≠ k. It is all that a row needs to know
    about the other rows. Returns each band's part of it, for the next sweep.
    """
    count, memory = favourites.shape
    zero, step = np.float32(0), np.float32(1) - damping
    share = np.float32(1 - damping**done)
    next_share = damping * share + step
    by_band = np.zeros((-((first - end) // _BAND_ROWS), count), np.float32)
    lead, offers = np.zeros(count, np.float32), np.empty(count, np.float32)
    for i in range(first, end):
        s, a, earlier_best = similarity[i], availability[i], bests[i]
        support = by_band[(i - first) // _BAND_ROWS]
        for slot in range(memory):
            lead[favourites[i, slot]] += leads[i, slot]
            leads[i, slot] *= damping

        own_availability = damping * a[i] + step * (earlier_support[i] - own[i])
        for k in range(count):
            r = share * s[k] - earlier_best + lead[k]
            a[k] = damping * a[k] + step * min(zero, earlier_support[k] - max(zero, r))
            offers[k] = a[k] + s[k]
        a[i] = own_availability
        offers[i] = own_availability + s[i]

        favourite, best, second = _two_highest(offers)
        best, second = max(best, rivals[i]), max(second, rivals[i])
        bests[i] = damped_best = damping * earlier_best + step * best
        favourites[i, done % memory], leads[i, done % memory] = favourite, step * (best - second)
        own[i] = damping * own[i] + step * (s[i] - (second if favourite == i else best))

        lead[favourite] += step / damping * (best - second)
        for k in range(count):
            support[k] += max(zero, next_share * s[k] - damped_best + damping * lead[k])
            lead[k] = 0
        support[i] += min(zero, own[i])
    return by_band


@numba.njit(cache=True, nogil=True, fastmath=True)
def _two_highest(values: Floats) -> tuple[int, np.float32, np.float32]:
    """Where the highest value is, that value, and the next highest. Overwrites the highest."""
    where = _where_highest(values)
    best, values[where] = values[where], NO_RIVAL
    return where, best, values[_where_highest(values)]


@numba.njit(cache=True, nogil=True)
def _where_highest(values: Floats) -> int:
    """`argmax` does not vectorise. The maximum of integers does, so they carry the position."""
    bits, highest = values.view(np.int32), np.iinfo(np.int64).min
    for k in range(len(bits)):
        ordered: int = bits[k] ^ ((bits[k] >> 31) & 0x7FFFFFFF)
        highest = max(highest, (ordered << 32) - k)
    return -highest & 0xFFFFFFFF
