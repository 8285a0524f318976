"""The Pearson's r that gives None, and not NaN, where it is undefined."""

from askew.metrics import correlation, or_null
from askew.metrics.predictive import Floats


def pearson(first: Floats, second: Floats) -> float | None:
    return or_null(correlation.pearson(first, second))
