"""The trained pairs as chapters meet them, and the quantities that claims are tested on."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property

import pandas as pd

from askew.claims.claim import Claim, Claims
from askew.claims.findings import Finding, Measure, under_readings
from askew.compat.perspective import names, printed, results, tolerance
from askew.metrics.tolerance import trend
from askew.perspective.setup import DESIGNS, Setup
from askew.perspective.study import PairedStudy
from askew.runs import store

# Takes the cells of one repeat, and gives a value for each case by its label.
Statistic = Callable[[pd.DataFrame], Mapping[str, float]]

# τI has two readings. A ranking that flips between them is inconclusive.
INNATE = {"τI over a0": "innate", "τI over its own base": "innate_own"}


class Study:
    """With `include_zero`, means take in severity 0. The paper's tables fit only without it."""

    def __init__(self, setup: Setup, include_zero: bool = False) -> None:
        self.setup, self.include_zero = setup, include_zero
        self.all_cells = _cells(results.accuracies(setup.pairs()))
        self.cells = self._averaged(self.all_cells)

    def _averaged(self, cells: pd.DataFrame) -> pd.DataFrame:
        return cells if self.include_zero else cells[cells.Severity > 0]

    @property
    def combined(self) -> pd.DataFrame:
        return self.all_cells[self.all_cells.Distortion == "Combined"]

    @property
    def learned_bar(self) -> float:
        return PairedStudy(self.setup).learned_bar

    def claims(self, *claims: Claim) -> Claims:
        return Claims(self.setup.scale, PairedStudy(self.setup).evidence, *claims)

    def measure(
        self,
        what: str,
        statistic: Statistic,
        needs: Sequence[str] = DESIGNS,
        every_severity: bool = False,
    ) -> Measure:
        """It is of the architectures that it `needs`, and is not run without all of them."""
        if not set(needs) <= set(self.setup.designs):
            return Measure(what, {})

        def by_repeat(cells: pd.DataFrame) -> dict[str, list[float]]:
            cells = cells[cells.design.isin(needs)] if needs else cells
            groups = (cells if every_severity else self._averaged(cells)).groupby("Repeat")
            repeats = [dict(statistic(group)) for _, group in groups]
            return {label: [each[label] for each in repeats] for label in repeats[0]}

        values = by_repeat(self.all_cells)
        others = [] if self._published is None else list(by_repeat(self._published).values())
        undertrained = self.all_cells.a0.min() < self.learned_bar
        return Measure(what, values, others, frozenset(values if undertrained else ()))

    def lead(
        self,
        measure: str,
        by: str,
        leaders: Sequence[str],
        lowest: bool = False,
        where: str = "Severity >= 0",
    ) -> Finding:
        """Whether the leaders, among the values of the column `by`, each beat all others."""
        if measure == "innate":
            return under_readings(
                {
                    name: self._lead(each, by, leaders, lowest, where)
                    for name, each in INNATE.items()
                }
            )
        return self._lead(measure, by, leaders, lowest, where)

    def _lead(
        self, measure: str, by: str, leaders: Sequence[str], lowest: bool, where: str
    ) -> Finding:
        def title(value: str) -> str:
            return str(self.titles.get(value, value))

        def differences(cells: pd.DataFrame) -> dict[str, float]:
            level = means(cells.query(where), by, measure)
            return {
                f"{title(first)} less {title(second)}": level[first] - level[second]
                for first in leaders
                for second in level.index.drop(leaders)
            }

        symbol = names.MEASURES.get(measure.removesuffix("_own"), measure)
        subject = " and for ".join(map(title, leaders))
        found = self.measure(
            f"{symbol} for {subject}, less that for each other one,",
            differences,
            () if by == "Distortion" else DESIGNS,
        )
        return found.below(0) if lowest else found.above(0)

    @cached_property
    def titles(self) -> dict[str, str]:
        return dict(
            self.all_cells.groupby("design").Network.first().str.removesuffix(tolerance.MARK)
        )

    @cached_property
    def _published(self) -> pd.DataFrame | None:
        """The published repeats, whose spread a single run at their scale borrows."""
        if self.setup.scale != "small" or self.setup.sizes.repeats > 1:
            return None
        return _cells(results.accuracies(Setup("small").pairs(), store.published))


def means(cells: pd.DataFrame, by: str, measure: str) -> "pd.Series[float]":
    return cells.groupby(by, sort=False)[measure].agg(tolerance.mean)


def across_architectures(cells: pd.DataFrame, first: str, second: str) -> tuple[float, float]:
    """Pearson's r and the slope of `second` on `first`, with a point for each architecture."""
    return trend(means(cells, "design", first), means(cells, "design", second))


def _cells(accuracies: pd.DataFrame) -> pd.DataFrame:
    cells = tolerance.marked(tolerance.decompose(accuracies))
    return cells.assign(
        Family=cells.design.map(names.FAMILIES).fillna("Other"),
        sigma=cells.design.map(printed.ARCHITECTURES.sigma),
    )
