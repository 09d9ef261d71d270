"""The method with the settings of Liu et al. (2011), as a yardstick for Tagripple's own.

It departs from the paper in one point. Taken literally, propagation runs on the full similarity
matrix and collapses, so the graph is cut to near neighbours and sharpened.
"""

import numpy as np
from scipy.spatial.distance import pdist

from tagripple_core.arrays import Flags, Floats, Indices
from tagripple_core.tagging.graph import Graph, neighbour_graph
from tagripple_core.tagging.propagation import propagate
from tagripple_core.tagging.similarity import HOUR, Cues, Similarity

_PHOTOS_FOR_MEDIAN = 1000


def similarity(cues: Cues, visual_share: float = 0.5) -> Similarity:
    """Equation (5), with σ_v the median distance between photos and σ_t one hour."""
    distances = pdist(cues.vectors[:: len(cues) // _PHOTOS_FOR_MEDIAN + 1])
    variance = max(float(np.median(distances)) ** 2 if len(distances) else 0, 1e-6)
    lengths = np.vecdot(cues.vectors, cues.vectors)

    def block(rows: Indices, columns: Indices) -> Floats:
        products = cues.vectors[rows] @ cues.vectors[columns].T
        squared = np.maximum(lengths[rows, None] + lengths[columns] - 2 * products, 0)
        visual = np.exp(squared / -variance)
        temporal = np.exp(-((cues.gaps(rows, columns) / HOUR) ** 2))
        return np.asarray(visual_share * visual + (1 - visual_share) * temporal, np.float32)

    return block


def graph(cues: Cues) -> Graph:
    return neighbour_graph(similarity(cues), len(cues), neighbours=7, power=3)


def infer(weights: Graph, answered: Indices, answers: Flags) -> Flags:
    """Algorithm 2: spread +1 and −1 from the answered photos, and keep what ends above 0."""
    values = np.zeros((weights.shape[0], answers.shape[1]), np.float32)
    values[answered] = np.where(answers, 1, -1)
    known = np.zeros((len(values), 1), bool)
    known[answered] = True
    return propagate(weights, values, known) > 0
