"""Choosing a round's photos: TCAP at first, and CAP once some photos have answers."""

import numpy as np

from tagripple_core.arrays import Flags, Floats, Indices
from tagripple_core.tagging.affinity import affinity_propagation
from tagripple_core.tagging.similarity import Cues, Similarity

MOST_CANDIDATES = 2000
"""Message passing is quadratic, so a larger album is stood for by a random sample."""
NEAR_DUPLICATE_COSINE = 0.9  # Resized or slightly cropped copies are above it.
_MOST_AT_ONCE = 200
_TIE_BREAK = 1e-5


def select_exemplars(
    cues: Cues, similarity: Similarity, candidates: Indices, earlier: Indices, count: int
) -> Indices:
    """Exactly `count` candidates, or all of them, the most useful first.

    They stand for the photos that the `earlier` exemplars serve badly. None is a near-duplicate
    of another or of an earlier one, for as long as distinct photos are left.
    """
    chosen = np.empty(0, np.intp)
    while len(chosen) < count and len(left := np.setdiff1d(candidates, chosen)):
        wanted = min(count - len(chosen), len(left), _MOST_AT_ONCE)
        batch = _select(cues, similarity, left, np.concatenate([earlier, chosen]), wanted)
        chosen = np.concatenate([chosen, batch])
    return chosen


def _select(
    cues: Cues, similarity: Similarity, candidates: Indices, earlier: Indices, count: int
) -> Indices:
    random = np.random.default_rng(len(earlier))
    if len(candidates) > MOST_CANDIDATES:
        candidates = np.sort(random.choice(candidates, MOST_CANDIDATES, replace=False))
    matrix = similarity(candidates, candidates)
    served = similarity(candidates, earlier).max(axis=1, initial=0)
    cosines = cues.cosines(candidates, candidates)
    likeness = cues.cosines(candidates, earlier).max(axis=1, initial=-1)

    # At a price of what the last of `count` greedy choices gains, about that many clusters form.
    anyone = np.ones(len(candidates), bool)
    _, price = _choose_greedily(matrix, served, cosines, likeness, anyone, count)
    preferred = matrix + random.random(matrix.shape, np.float32) * np.float32(_TIE_BREAK)
    np.fill_diagonal(preferred, matrix.diagonal() - price)
    belief = affinity_propagation(preferred, served if len(earlier) else None)

    chosen, _ = _choose_greedily(matrix, served, cosines, likeness, belief > 0, count)
    return candidates[chosen]


def _choose_greedily(
    matrix: Floats, served: Floats, cosines: Floats, likeness: Floats, favoured: Flags, count: int
) -> tuple[list[int], float]:
    """Take the photo that most improves how well all are served, `count` times over.

    `likeness` is each photo's highest cosine with one already chosen. Distinct photos come before
    near-duplicates, and among them the favoured come first. Returns the choices and the last gain.
    """
    served = served.copy()
    gains = np.maximum(matrix - served[:, None], 0).sum(axis=0)
    free = np.ones(len(matrix), bool)
    chosen: list[int] = []
    gain = 0.0
    for _ in range(count):
        distinct = free & (likeness <= max(NEAR_DUPLICATE_COSINE, likeness[free].min()))
        eligible = distinct & favoured if (distinct & favoured).any() else distinct
        choice = int(np.argmax(np.where(eligible, gains, -np.inf)))
        chosen.append(choice)
        gain = float(gains[choice])
        free[choice] = False
        likeness = np.maximum(likeness, cosines[choice])
        helped = np.flatnonzero(matrix[:, choice] > served)
        before, after = served[helped, None], matrix[helped, choice, None]
        gains -= (np.clip(matrix[helped], before, after) - before).sum(axis=0)
        served[helped] = after[:, 0]
    return chosen, gain
