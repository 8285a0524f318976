"""What released networks scored, with intervals over the images."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from askew.metrics.intervals import Estimate, ratio_by_unit, wilson
from askew.perspective import released
from askew.perspective.released import Released
from askew.renderers.geometry import DISTORTIONS, SEVERITIES
from askew.runs import local, store
from askew.runs.record import Record
from askew.runs.spec import Spec

ALL = "all"  # in place of a distortion: the four together


def published(scale: str = "small") -> dict[str, list[Released]]:
    """The runs of each of the book's checkpoints that has them all."""
    every = {name: released.tests(name, scale=scale) for name in released.CHECKPOINTS}
    return {name: runs for name, runs in every.items() if all(map(store.is_published, runs))}


def correct(
    runs: Sequence[Released], records: Mapping[Spec, Record]
) -> dict[str, NDArray[np.bool_]]:
    """For each distortion, and for "none": `(severities, images)`."""
    arrays = {run.distortion: records[run].arrays for run in runs}
    return {name: each["predicted"] == each["labels"] for name, each in arrays.items()}


def answers(
    networks: Mapping[str, Sequence[Released]], runs: Sequence[Released]
) -> dict[str, dict[str, NDArray[np.bool_]]]:
    """`correct`, for each network whose runs are all among `runs`."""
    records = local.load(runs)
    return {name: correct(own, records) for name, own in networks.items() if set(own) <= set(runs)}


def _by_image(right: Mapping[str, NDArray[np.bool_]]) -> dict[str, NDArray[np.float64]]:
    """How often each image is named, over the severities above 0."""
    shares = {name: each.mean(axis=0) for name, each in right.items() if name != "none"}
    return shares | {ALL: np.mean(list(shares.values()), axis=0)}


def tolerance_by_image(right: Mapping[str, NDArray[np.bool_]]) -> NDArray[np.float64]:
    """Values whose mean is the tolerance to all four distortions, paired across networks."""
    return ratio_by_unit(_by_image(right)[ALL], right["none"][0])


def summary(networks: Mapping[str, Mapping[str, NDArray[np.bool_]]]) -> pd.DataFrame:
    """A row for each `network` and `distortion`: its `accuracy` and `tolerance`, with intervals.

    Tolerance is the paper's τtotal (Eq. 2): accuracy under distortion, as a share of `a0`.
    """
    rows = []
    for network, right in networks.items():
        plain = right["none"][0]
        for distortion, shares in _by_image(right).items():
            row: dict[str, object] = {"network": network, "distortion": distortion}
            ratio = ratio_by_unit(shares, plain)
            found = {
                "a0": (plain.mean(), *wilson(plain.mean(), len(plain))),
                "accuracy": np.minimum(_interval(shares, len(shares)), 1),
                "tolerance": _interval(ratio, int(plain.sum())),
            }
            for name, (value, low, high) in found.items():
                row |= {name: value, f"{name}_low": low, f"{name}_high": high}
            rows.append(row)
    ends = "", "_low", "_high"
    numbers = [name + end for name in ("a0", "accuracy", "tolerance") for end in ends]
    return pd.DataFrame(rows, columns=["network", "distortion", *numbers])


def _interval(values: NDArray[np.float64], images: int) -> tuple[float, float, float]:
    """The mean, with Student's interval over images.

    Where the images all fare alike, that has no width. So it is widened to allow for a kind of
    image that scores 0 or 1, and is rare enough to be missing among so many.
    """
    if not images:
        return np.nan, np.nan, np.nan
    estimate, missed = Estimate.of(list(values)), wilson(0, images)[1]
    rest = estimate.value * (1 - missed)
    low, high = np.fmin(estimate.ends[0], rest), np.fmax(estimate.ends[1], rest + missed)
    return estimate.value, max(0.0, low), max(estimate.value, high)


def curves(networks: Mapping[str, Mapping[str, NDArray[np.bool_]]]) -> pd.DataFrame:
    """A row for each `network`, `distortion` and `severity`, with its `accuracy`."""
    rows = [
        (network, distortion, severity, answers.mean())
        for network, right in networks.items()
        for distortion in DISTORTIONS
        for severity, answers in zip(SEVERITIES, [*right["none"], *right[distortion]], strict=True)
    ]
    return pd.DataFrame(rows, columns=["network", "distortion", "severity", "accuracy"])
