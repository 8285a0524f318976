"""The orientation paper's invariance score (Eqs. 5 to 8), and the neurons that it singles out."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from askew.metrics.predictive import Floats

# The paper's text and its authors' code gate the pairs differently; see `delta`.
Reading = Literal["text", "code"]


def normalised(activations: NDArray[np.float32]) -> tuple[NDArray[np.float32], NDArray[np.intp]]:
    """Activity as a share of its maximum, for the neurons that ever fire; and their numbers.

    Negative activations, which only a ViT has, count as 0. That keeps δ within [0, 1].
    """
    peaks = activations.max(axis=0)
    alive = np.flatnonzero(peaks > 0)
    return np.asarray(np.maximum(activations[:, alive], 0) / peaks[alive]), alive


def mean_activity(
    activity: NDArray[np.float32],
    image_sets: NDArray[Any],
    image_instances: NDArray[Any],
    sets: Sequence[str],
    instances: Sequence[int],
) -> tuple[Floats, NDArray[np.int32]]:
    """Eq. 5: means `(sets, instances, neurons)`, NaN without an image; and the images' number."""
    groups = pd.DataFrame(activity).groupby([image_sets, image_instances])
    wanted, shape = pd.MultiIndex.from_product([sets, instances]), (len(sets), len(instances))
    counts = groups.size().reindex(wanted, fill_value=0).to_numpy(np.int32)
    return groups.mean().reindex(wanted).to_numpy().reshape(*shape, -1), counts.reshape(shape)


def pack(means: Floats) -> NDArray[np.uint8]:
    """Means in [0, 1] as a byte each. The root keeps small ones precise; none moves over 0.004."""
    return np.asarray(np.round(255 * np.sqrt(means)), dtype=np.uint8)


def unpack(packed: NDArray[np.uint8]) -> Floats:
    return np.asarray((packed / 255) ** 2)


def code_threshold(means: Floats) -> float:
    """τ in the authors' code. In their text it is the 95th percentile of all activity."""
    return float(np.nanpercentile(means, 80))


def delta(in_seed: Floats, outside: Floats, tau: float, reading: Reading) -> Floats:
    """Eq. 6 for each pair of set means, and NaN for a pair that doesn't pass τ.

    In the text both means must pass, and in the code either may. The first forces
    δ ≥ 2τ / (1 + τ), and drops the very neurons that fire for one set only.
    """
    gate = np.minimum if reading == "text" else np.maximum
    counted = (gate(in_seed, outside) >= tau) & (in_seed + outside > 0)
    return np.asarray(1 - np.abs(outside - in_seed) / np.where(counted, outside + in_seed, np.nan))


def score(in_seed: Floats, outside: Floats, tau: float, reading: Reading) -> float:
    """Eqs. 7 and 8: the mean of δ over the pairs that pass τ. NaN if none does."""
    return float(pd.Series(delta(in_seed, outside, tau, reading).ravel()).mean())


def invariant_and_matched(
    invariance: Floats, activity: Floats, count: int
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The most invariant neurons, and for each another that is about as active.

    The others come from the less invariant half. A neuron whose invariance is NaN is in neither
    group, and with too few neurons both groups shrink.
    """
    from scipy.optimize import linear_sum_assignment  # here, as reading a record needs none

    known = np.flatnonzero(~np.isnan(invariance))
    ranked = known[np.argsort(-invariance[known], kind="stable")]
    half = len(ranked) // 2
    chosen, others = ranked[: min(count, half)], ranked[half:]
    costs = np.subtract.outer(activity[chosen], activity[others]) ** 2
    return chosen, others[linear_sum_assignment(costs)[1]]
