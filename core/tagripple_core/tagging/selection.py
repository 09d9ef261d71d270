"""Choosing exemplars: by TCAP at first, and by CAP once some photos have answers."""

import numpy as np

from tagripple_core.arrays import Flags, Floats, Indices, in_blocks
from tagripple_core.tagging.affinity import affinity_propagation

NEAR_DUPLICATE_COSINE = 0.9  # Resized or slightly cropped copies are above it.
_TIE_BREAK = 1e-3


def select_exemplars(
    similarity: Floats,
    looks: Floats,
    candidates: Indices,
    earlier: Indices,
    count: int,
    price_share: float = 1,
    weights: Floats | None = None,
) -> Indices:
    """Exactly `count` candidates, or all of them, the most useful first.

    They stand for the photos that the `earlier` exemplars serve badly. None is a near-duplicate
    of another or of an earlier one, for as long as distinct photos are left. `weights` say how
    much it counts to serve each photo.
    """
    if not (count := min(count, len(candidates))):
        return candidates[:0]
    matrix = similarity[np.ix_(candidates, candidates)]
    served = similarity[np.ix_(candidates, earlier)].max(axis=1, initial=0)
    if weights is not None:
        matrix *= weights[candidates, None]
        served *= weights[candidates]
    own_looks = looks[candidates]
    likeness = _nearest_cosines(own_looks, looks[earlier])
    blocks = in_blocks(np.arange(len(matrix)))
    gains = np.sum([np.maximum(matrix[b] - served[b, None], 0).sum(axis=0) for b in blocks], axis=0)

    def choose(favoured: Flags) -> tuple[list[int], float]:
        return _choose_greedily(
            matrix, served.copy(), gains.copy(), own_looks, likeness, favoured, count
        )

    # At a price of what the last of `count` greedy choices gains, about that many clusters form.
    _, gain = choose(np.ones(len(candidates), bool))
    diagonal = matrix.diagonal().copy()
    noise = np.random.default_rng(0).random(len(matrix)) * _TIE_BREAK
    np.fill_diagonal(matrix, diagonal - price_share * gain + noise)
    beliefs = affinity_propagation(matrix, served if len(earlier) else None)
    np.fill_diagonal(matrix, diagonal)
    return candidates[choose(beliefs > 0)[0]]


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
    matrix: Floats,
    served: Floats,
    gains: Floats,
    looks: Floats,
    likeness: Floats,
    favoured: Flags,
    count: int,
) -> tuple[list[int], float]:
    """Take the photo that most improves how well all are served, `count` times over.

    Distinct photos come before near-duplicates, and among them the favoured come first.
    Uses up `served` and `gains`. Returns the choices and the last one's gain.
    """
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
        for helped in in_blocks(np.flatnonzero(matrix[:, choice] > served)):
            rows, before, after = matrix[helped], served[helped], matrix[helped, choice]
            np.maximum(np.minimum(rows, after[:, None], out=rows), before[:, None], out=rows)
            gains -= rows.sum(axis=0) - before.sum()
            served[helped] = after
    return chosen, gain


def _most_distinct(free: Flags, likeness: Floats) -> Flags:
    """The free photos that are no near-duplicates, or else the ones that are least so."""
    return np.asarray(free & (likeness <= max(NEAR_DUPLICATE_COSINE, likeness[free].min())))
