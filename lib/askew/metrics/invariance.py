"""The paper's invariance score (Eqs. 6 to 8), from the set means in a record."""

from typing import Literal

import numpy as np
from numpy.typing import NDArray

from askew.metrics.predictive import Floats
from askew.runs.record import Record

# The paper's text and its authors' code gate the pairs differently; see `score`.
Reading = Literal["text", "code"]


def pack(means: Floats) -> NDArray[np.uint8]:
    """Means in [0, 1] as a byte each. The root keeps small ones precise; none moves over 0.004."""
    return np.asarray(np.round(255 * np.sqrt(means)), dtype=np.uint8)


def set_means(record: Record) -> Floats:
    """`(seed / G / not G, instances, neurons)`, with NaN where an instance has no image in a set.

    The ten tested instances come first, then the fully-seen ones.
    """
    means = (record.arrays["means"] / 255) ** 2
    return np.where(record.arrays["images"][..., None] > 0, means, np.nan)


def threshold(record: Record, reading: Reading) -> float:
    """τ. Text: the 95th percentile of all activity. Code: the 80th percentile of the set means."""
    if reading == "text":
        return float(record.values["activity_percentile_95"])
    return float(np.nanpercentile(set_means(record), 80))


def score(in_seed: Floats, outside: Floats, tau: float, reading: Reading) -> float:
    """Eq. 7: the mean of δ (Eq. 6) over the pairs of set means that pass τ. NaN if none does.

    In the text both means must pass, and in the code either may. The first forces
    δ ≥ 2τ / (1 + τ), and drops the very neurons that fire for one set only.
    """
    gate = np.minimum if reading == "text" else np.maximum
    counted = (gate(in_seed, outside) >= tau) & (in_seed + outside > 0)
    if not counted.any():
        return float("nan")
    first, second = in_seed[counted], outside[counted]
    return float(np.mean(1 - np.abs(second - first) / (second + first)))
