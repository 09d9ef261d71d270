"""The method with the settings of Liu et al. (2011), as a yardstick for Tagripple's own.

It departs from the paper in one point. Taken literally, propagation runs on the full similarity
matrix and collapses, so the graph is cut to near neighbours and sharpened.
"""

from collections.abc import Sequence

import numpy as np
from scipy.spatial.distance import pdist, squareform

from tagripple_core.arrays import Doubles, Flags, Floats, Indices, unit_rows
from tagripple_core.tagging.cues import gaps
from tagripple_core.tagging.graph import Graph, strongest_links
from tagripple_core.tagging.propagation import Propagator
from tagripple_core.tagging.recipe import HOUR
from tagripple_core.tagging.scoring import f1_scores
from tagripple_core.tagging.selection import select_exemplars


def similarity(vectors: Floats, seconds: Doubles, visual_share: float = 0.5) -> Floats:
    """Equation (5), with σ_v the median distance between photos and σ_t one hour."""
    distances = pdist(vectors)
    sigma = max(float(np.median(distances)) if len(distances) else 0, 1e-3)
    visual = np.exp(-((squareform(distances) / sigma) ** 2))
    temporal = np.nan_to_num(np.exp(-((gaps(seconds, seconds) / HOUR) ** 2)))
    return np.asarray(visual_share * visual + (1 - visual_share) * temporal, np.float32)


def propagator(matrix: Floats, neighbours: int = 7, sharpness: float = 3) -> Propagator:
    links = strongest_links(matrix - np.diag(matrix.diagonal()), neighbours, sharpness)
    return Propagator.on(Graph(links.maximum(links.T)), leak=1e-6)


def infer(harmonic: Propagator, answered: Indices, answers: Flags) -> Flags:
    """Algorithm 2: spread +1 and −1 from the answered photos, and keep what ends above 0."""
    return harmonic.spread(answered, np.where(answers, 1.0, -1.0)) > 1e-6


def play(vectors: Floats, seconds: Doubles, truth: Flags, sizes: Sequence[int]) -> list[float]:
    """Algorithm 1, answered from `truth`: the F1 of the unanswered photos after each round."""
    matrix, looks = similarity(vectors, seconds), unit_rows(vectors)
    harmonic = propagator(matrix)
    answered, rest = np.arange(0), np.arange(len(truth))
    scores = []
    for size in sizes:
        answered = np.append(answered, select_exemplars(matrix, looks, rest, answered, size))
        if len(rest := np.setdiff1d(rest, answered)):
            predicted = infer(harmonic, answered, truth[answered])
            scores.append(float(f1_scores(predicted[rest], truth[rest]).mean()))
    return scores
