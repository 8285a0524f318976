"""Pearson's r, for everything in the book that correlates."""

import numpy as np
from numpy.typing import ArrayLike

# As a share of the values. A steep model magnifies the last bit of its input up to 300,000 times.
_ROUNDING = 1e-9


def pearson(first: ArrayLike, second: ArrayLike, fewest: int = 2) -> float:
    """Over the places where neither is NaN.

    It is NaN if there are under `fewest` such places, or if either side is constant there
    but for rounding.
    """
    x, y = np.asarray(first, dtype=float), np.asarray(second, dtype=float)
    known = ~(np.isnan(x) | np.isnan(y))
    x, y = x[known], y[known]
    if len(x) < fewest or any(np.ptp(each) <= _ROUNDING * np.abs(each).max() for each in (x, y)):
        return np.nan
    # A model can vary so little that its variance would underflow.
    return float(np.corrcoef(x / np.ptp(x), y / np.ptp(y))[0, 1])
