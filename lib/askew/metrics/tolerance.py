"""The paper's Eqs. 1 to 4: tolerance, split into an innate and a learned part."""

from collections.abc import Sequence

import pandas as pd

PAIR = ["design", "Repeat"]
# Regimes further apart than this without any distortion are marked wherever they are shown.
MATCHED = 0.03
MARK = " †"


def decompose(accuracies: pd.DataFrame) -> pd.DataFrame:
    """Add the measures to each row of `results.accuracies`. Dividing by 0 leaves one undefined.

    a0 is the diverse network's accuracy at severity 0. Dividing by it favours an architecture
    whose diverse network trained badly, so `innate_own` divides by the restricted one's own.
    """
    undistorted = accuracies[accuracies.Severity == 0].groupby(PAIR)[["diverse", "restricted"]]
    cells = accuracies.join(undistorted.first().set_axis(["a0", "own_a0"], axis=1), on=PAIR)
    cells["total"] = _ratio(cells.diverse, cells.a0)  # Eq. 2
    cells["innate"] = _ratio(cells.restricted, cells.a0)  # Eq. 3
    cells["learned"] = cells.total - cells.innate  # Eq. 4, and so Eq. 1
    cells["fraction"] = _ratio(cells.learned, cells.total)  # φ
    cells["innate_own"] = _ratio(cells.restricted, cells.own_a0)
    cells["gap"] = cells.diverse - cells.restricted
    cells["unmatched"] = (cells.a0 - cells.own_a0).abs().round(9) > MATCHED
    return cells


def marked(cells: pd.DataFrame) -> pd.DataFrame:
    """With a mark on the name of each network that has an unmatched pair."""
    flagged = cells.groupby("design").unmatched.transform("any")
    return cells.assign(Network=cells.Network.mask(flagged, cells.Network + MARK))


def mean(values: "pd.Series[float]") -> float:
    """Undefined if any value is, where pandas would leave that one out."""
    return float(values.mean(skipna=False))


def summary(cells: pd.DataFrame, by: Sequence[str], measure: str) -> pd.DataFrame:
    """A measure's mean for each group, and its two spreads.

    `over_conditions` is the paper's ±: the standard deviation over the group's cells, each
    averaged over repeats. `sd` is that of the group's mean from one repeat to the next.
    """
    keys = list(by)
    conditions = list(dict.fromkeys([*keys, "design", "Distortion", "Severity"]))
    per_cell = cells.groupby(conditions, sort=False)[measure].agg(mean).groupby(keys, sort=False)
    repeats = (
        cells.groupby([*keys, "Repeat"], sort=False)[measure].agg(mean).groupby(keys, sort=False)
    )
    columns = {
        "mean": repeats.agg(mean),
        "over_conditions": per_cell.std(),
        "sd": repeats.std(),
        "repeats": repeats.size(),
    }
    return pd.DataFrame(columns).reset_index()


def _ratio(above: "pd.Series[float]", below: "pd.Series[float]") -> "pd.Series[float]":
    return above / below.where(below != 0)
