"""Encoders return unit vectors, so that a dot product is a cosine."""

import numpy as np

from tagripple_core.arrays import Floats


def unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True), np.float32)
