"""Pearson's r, for everything in the book that correlates."""

import numpy as np
from numpy.typing import ArrayLike


def pearson(first: ArrayLike, second: ArrayLike, fewest: int = 2) -> float:
    """Over the places where neither is NaN.

    It is NaN if there are under `fewest` such places, or if either side is constant there.
    """
    x, y = np.asarray(first, dtype=float), np.asarray(second, dtype=float)
    known = ~(np.isnan(x) | np.isnan(y))
    x, y = x[known], y[known]
    if len(x) < fewest or not np.ptp(x) or not np.ptp(y):
        return np.nan
    # A model can vary so little that its variance would underflow.
    return float(np.corrcoef(x / np.ptp(x), y / np.ptp(y))[0, 1])
