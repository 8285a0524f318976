"""The numbers that "Learned vs Innate Tolerance for Incorrect Perspective" prints. None is ours.

authors.csv gives each with its place in the paper. A quantity that ends in `_sd` is a printed ±:
the standard deviation over conditions.
"""

from pathlib import Path

import pandas as pd

from askew.perspective.setup import DESIGNS, FAMILIES
from askew.renderers import geometry

CREDIT = "The paper's"

_PRINTED = pd.read_csv(Path(__file__).with_suffix(".csv"), float_precision="round_trip")


def _about(subject: str, key: str, order: tuple[str, ...]) -> pd.DataFrame:
    rows = _PRINTED[_PRINTED.subject == subject]
    table = rows.pivot(index="key", columns="quantity", values="value")
    keys = [each for each in order if each in table.index]
    return table.loc[keys, rows.quantity.unique()].rename_axis(index=key, columns=None)


NETWORKS = _about("design", "design", DESIGNS).assign(family=pd.Series(FAMILIES))
DISTORTIONS = _about("distortion", "distortion", geometry.DISTORTIONS)
SEVEREST = _about("severest", "design", DESIGNS)  # the combined distortion at severity 1
CORRELATION = float(_PRINTED.set_index("quantity").value["correlation"])  # between σ and φ


def tolerances(key: str, designs: list[str]) -> pd.DataFrame:
    """By design, distortion or family. A family's is our mean of its members among `designs`."""
    table = DISTORTIONS if key == "distortion" else NETWORKS.reindex(designs)
    if key == "family":
        table = table.groupby("family").mean()
    return table.assign(total=table.innate + table.learned)
