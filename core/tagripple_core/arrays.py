"""Names for the array types that the engine passes around."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Doubles = NDArray[np.float64]
Indices = NDArray[np.intp]
Flags = NDArray[np.bool_]
Pixels = NDArray[np.uint8]
"""An upright sRGB picture, shaped (height, width, 3)."""
