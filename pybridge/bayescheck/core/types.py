"""Aliases and defaults shared by every analysis."""

from typing import Literal

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Alternative = Literal["two-sided", "greater", "less"]

DEFAULT_SEED = 1
