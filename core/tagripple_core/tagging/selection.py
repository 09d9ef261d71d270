"""Choosing exemplars: by TCAP at first, and by CAP once some photos have answers."""

import numpy as np

from tagripple_core.arrays import Flags, Floats, Indices
from tagripple_core.tagging.affinity import affinity_propagation

NEAR_DUPLICATE_COSINE = 0.9  # Resized or slightly cropped copies are above it.
_TIE_BREAK = 1e-5


def select_exemplars(
    similarity: Floats,
    looks: Floats,
    candidates: Indices,
    earlier: Indices,
    count: int,
    price_share: float = 1,
) -> Indices:
    """Exactly `count` candidates, or all of them, the most useful first.

    They stand for the photos that the `earlier` exemplars serve badly. None is a near-duplicate
    of another or of an earlier one, for as long as distinct photos are left.
    """
    if not (count := min(count, len(candidates))):
        return candidates[:0]
    matrix = similarity[np.ix_(candidates, candidates)]
    served = similarity[np.ix_(candidates, earlier)].max(axis=1, initial=0)
    likeness = _nearest_cosines(looks[candidates], looks[earlier])

    def choose(favoured: Flags) -> tuple[list[int], float]:
        return _choose_greedily(matrix, served, looks[candidates], likeness, favoured, count)

    # At a price of what the last of `count` greedy choices gains, about that many clusters form.
    _, gain = choose(np.ones(len(candidates), bool))
    noise = np.random.default_rng(0).random(matrix.shape, np.float32) * np.float32(_TIE_BREAK)
    preferred = matrix + noise
    np.fill_diagonal(preferred, matrix.diagonal() - price_share * gain)
    chosen, _ = choose(affinity_propagation(preferred, served if len(earlier) else None) > 0)
    return candidates[chosen]


def first_distinct(looks: Floats, candidates: Indices, earlier: Indices, count: int) -> Indices:
    """The first `count` candidates, or all of them, with the same care about near-duplicates."""
    own = looks[candidates] if count else looks[:0]
    likeness = _nearest_cosines(own, looks[earlier])
    free = np.ones(len(own), bool)
    chosen: list[int] = []
    for _ in range(min(count, len(own))):
        chosen.append(choice := int(_most_distinct(free, likeness).argmax()))
        free[choice] = False
        likeness = np.maximum(likeness, own @ own[choice])
    return candidates[chosen]


def _nearest_cosines(looks: Floats, others: Floats) -> Floats:
    return np.asarray((looks @ others.T).max(axis=1, initial=-1))


def _choose_greedily(
    matrix: Floats, served: Floats, looks: Floats, likeness: Floats, favoured: Flags, count: int
) -> tuple[list[int], float]:
    """Take the photo that most improves how well all are served, `count` times over.

    Distinct photos come before near-duplicates, and among them the favoured come first.
    Returns the choices and the last one's gain.
    """
    served = served.copy()
    gains = np.maximum(matrix - served[:, None], 0).sum(axis=0)
    free = np.ones(len(matrix), bool)
    chosen: list[int] = []
    gain = 0.0
    for _ in range(count):
        distinct = _most_distinct(free, likeness)
        eligible = distinct & favoured if (distinct & favoured).any() else distinct
        chosen.append(choice := int(np.argmax(np.where(eligible, gains, -np.inf))))
        gain = float(gains[choice])
        free[choice] = False
        likeness = np.maximum(likeness, looks @ looks[choice])
        helped = np.flatnonzero(matrix[:, choice] > served)
        before, after = served[helped, None], matrix[helped, choice, None]
        gains -= (np.clip(matrix[helped], before, after) - before).sum(axis=0)
        served[helped] = after[:, 0]
    return chosen, gain


def _most_distinct(free: Flags, likeness: Floats) -> Flags:
    """The free photos that are no near-duplicates, or else the ones that are least so."""
    return np.asarray(free & (likeness <= max(NEAR_DUPLICATE_COSINE, likeness[free].min())))
