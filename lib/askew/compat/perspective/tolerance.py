"""`metrics.tolerance`, for tables with the columns Network, Repeat, Distortion and Severity."""

from collections.abc import Sequence

import pandas as pd

from askew.metrics import tolerance
from askew.perspective import wording

PAIR = ["design", "Repeat"]
MATCHED, MARK = tolerance.MATCHED, wording.MARK
decompose, mean = tolerance.decompose, tolerance.mean

_KEYS = {"Repeat": "repeat", "Distortion": "distortion", "Severity": "severity"}


def marked(cells: pd.DataFrame) -> pd.DataFrame:
    """With a mark on the name of each network that has an unmatched pair."""
    flagged = cells.groupby("design").unmatched.transform("any")
    return cells.assign(Network=cells.Network.mask(flagged, cells.Network + MARK))


def summary(cells: pd.DataFrame, by: Sequence[str], measure: str) -> pd.DataFrame:
    keys = {_KEYS.get(each, each): each for each in by}
    return tolerance.summary(cells.rename(columns=_KEYS), list(keys), measure).rename(columns=keys)
