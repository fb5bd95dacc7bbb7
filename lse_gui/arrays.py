"""Names for the kinds of numpy array that pass between modules."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]
# Arrays of dtype object that hold gmpy2 integers or rationals.
Rationals = NDArray[Any]
