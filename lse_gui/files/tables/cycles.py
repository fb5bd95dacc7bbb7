"""Values that start again: a clock at midnight, and a date with no year at New Year."""

import numpy as np

from lse_gui.arrays import Floats

_LONGEST_STEP = 1 / 4  # of a cycle


def unwound(values: Floats, cycle: float) -> Floats | None:
    """The values counted on through each new start, if they run in order and pass one."""
    known = ~np.isnan(values)
    steps = np.diff(values[known])
    if not len(steps) or np.ptp(values[known]) > cycle:
        return None
    turns = -np.round(steps / cycle)
    steps += cycle * turns
    in_order = steps.min() >= 0 or steps.max() <= 0
    if not turns.any() or not in_order or np.abs(steps).max() > _LONGEST_STEP * cycle:
        return None
    passed = np.append(0, np.cumsum(turns))
    result = values.copy()
    result[known] += cycle * (passed - passed.min())
    return result
