"""A tag's name as evidence for where it applies."""

import numpy as np

from tagripple_core.arrays import Floats, Indices


class NameMatches:
    """How much better than the album's other photos each fits each name, in standard deviations."""

    def __init__(self, pictures: Floats, names: Floats, sample: Indices) -> None:
        """`pictures` has a vector for each photo and `names` one for each tag, in one space."""
        cosines = pictures[sample] @ names.T
        deviations = np.maximum(cosines.std(axis=0), 1e-3)
        self._pictures = pictures
        self._directions = names.T / deviations
        self._offsets = cosines.mean(axis=0) / deviations

    def of(self, photos: Indices) -> Floats:
        return np.asarray(self._pictures[photos] @ self._directions - self._offsets)
