"""The graph that tags spread along. A dense one would give every photo the commonest tags."""

import numpy as np
from scipy import sparse

from tagripple_core.tagging.similarity import Similarity

Graph = sparse.csr_array

_BLOCK_ENTRIES = 2**21


def neighbour_graph(similarity: Similarity, photos: int, neighbours: int, power: float) -> Graph:
    """Join each photo to its nearest neighbours, by their similarity raised to `power`."""
    neighbours = min(neighbours, photos - 1)
    everyone = np.arange(photos)
    nearest = np.empty((photos, neighbours), np.intp)
    weights = np.empty((photos, neighbours), np.float32)
    for rows in np.array_split(everyone, photos**2 // _BLOCK_ENTRIES + 1) if neighbours else ():
        block = similarity(rows, everyone)
        block[np.arange(len(rows)), rows] = -1
        nearest[rows] = np.argpartition(block, -neighbours, axis=1)[:, -neighbours:]
        weights[rows] = np.take_along_axis(block, nearest[rows], axis=1) ** power
    edges = (everyone.repeat(neighbours), nearest.ravel())
    directed = Graph((weights.ravel(), edges), shape=(photos, photos))
    return directed.maximum(directed.T)
