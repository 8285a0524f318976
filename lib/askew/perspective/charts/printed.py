"""Tables that read as the paper prints them, and download as numbers."""

from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from askew.page import Table
from askew.perspective.wording import LABELS, with_spread


@dataclass(frozen=True)
class Printed(Table):
    """The page shows `frame`, whose cells may be text. The download holds `numbers`."""

    numbers: pd.DataFrame = field(kw_only=True)

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        return Table(self.numbers)._repr_mimebundle_()


def beside_the_paper(summary: pd.DataFrame, paper: pd.DataFrame, measure: str) -> Printed:
    """One measure of `PairedStudy.summary`, with the paper's ±: that over conditions."""
    ours, symbol = summary[summary.measure == measure], LABELS["measure"][measure]
    if f"{measure}_sd" not in paper:
        ours = ours.assign(over_conditions=float("nan"))
    numbers = ours.assign(paper_over_conditions=paper.get(f"{measure}_sd", float("nan")))
    theirs = with_spread(numbers.paper, numbers.paper_over_conditions, 4)
    columns = {
        f"Our {symbol}": with_spread(ours["mean"], ours.over_conditions),
        f"Paper's {symbol}": pd.Series(theirs, ours.index).mask(ours.paper.isna(), "–"),
    }
    return Printed(ours.iloc[:, :1].assign(**columns), numbers=numbers)
