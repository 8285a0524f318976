"""Numbers quoted from the paper's authors, to draw beside ours. None of them is ours.

They are means over the repeats in Cooper et al.'s 2021 results
(github.com/avicooper1/OOD_Orientation_Generalization, commit a1c4057): full-size networks,
ShapeNet objects at 224 px, and seeds of ±0.25 on both narrow axes. Their r leaves out the
seed's cubelets. authors.csv is the book's one source for them.
"""

from functools import cache
from pathlib import Path

import pandas as pd

from askew.orientation.setup import Condition

CREDIT = "Authors' 2021 results"


@cache
def means() -> pd.DataFrame:
    """By condition and N: OoD `accuracy`, and r of the `small_angle` and `in_plane` components."""
    table = pd.read_csv(Path(__file__).with_suffix(".csv"))
    return table.set_index(["category", "family", "control", "seed", "N"])


@cache
def quoted(condition: Condition, fully_seen: int, column: str) -> float:
    """The authors' mean, or NaN where they have none."""
    if condition.tested_category or column not in means():
        return float("nan")
    key = condition.category, condition.family, condition.control, condition.seed, fully_seen
    return float(means()[column].get(key, "nan"))
