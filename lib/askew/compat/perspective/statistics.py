"""The quantities that the paper's claims are tested on, beyond rankings."""

from itertools import pairwise

import pandas as pd

from askew.claims.findings import Finding, Measure, every, under_readings
from askew.compat.perspective import names
from askew.compat.perspective.study import INNATE, Study, across_architectures, means
from askew.compat.perspective.tolerance import mean

SLACK = 0.01  # a step this small in the wrong direction still counts as monotonic
SEVEREST = "Distortion == 'Combined' and Severity == 1"


def level(study: Study, what: str, by: str, measure: str, where: str | None = None) -> Measure:
    """A measure's mean for each value of `by`. `where` picks cells, at any severity."""

    def statistic(cells: pd.DataFrame) -> dict[str, float]:
        found = means(cells.query(where) if where else cells, by, measure)
        return {study.titles.get(key, key): value for key, value in found.items()}

    return study.measure(what, statistic, needs=(), every_severity=bool(where))


def surplus(study: Study) -> Measure:
    def statistic(cells: pd.DataFrame) -> dict[str, float]:
        found = means(cells, "design", "innate") - means(cells, "design", "learned")
        return {study.titles.get(key, key): value for key, value in found.items()}

    return study.measure("τI less τL, for each network,", statistic, needs=())


def unevenness(study: Study, measure: str) -> Measure:
    def statistic(cells: pd.DataFrame) -> dict[str, float]:
        found = means(cells, "Distortion", measure)
        return dict(found - found.mean(skipna=False))

    what = f"each distortion's {names.MEASURES[measure]}, less the mean of the four,"
    return study.measure(what, statistic, needs=())


def change(study: Study, measure: str, steps: list[tuple[float, float]], what: str) -> Measure:
    """From one severity of the combined distortion to another, for each network."""

    def statistic(cells: pd.DataFrame) -> dict[str, float]:
        curves = cells[cells.Distortion == "Combined"].set_index(["design", "Severity"])[measure]
        return {
            f"{study.titles.get(design, design)}, {low:g} to {high:g}": curves[design, high]
            - curves[design, low]
            for design in cells.design.unique()
            for low, high in steps
        }

    return study.measure(what, statistic, needs=(), every_severity=True)


def monotonic(study: Study, measure: str, what: str, rising: bool) -> Finding:
    severities = sorted(study.all_cells.Severity.unique())
    steps = change(study, measure, list(pairwise(severities)), f"each step in {what}")
    whole = change(study, measure, [(0, 1)], "its whole change")
    if rising:
        return every(steps.above(-SLACK), whole.above(0))
    return every(steps.below(SLACK), whole.below(0))


def against_other_cells(
    study: Study, design: str, distortion: str, from_severity: float
) -> Measure:
    def statistic(cells: pd.DataFrame) -> dict[str, float]:
        groups = cells[cells.Severity >= from_severity].groupby(
            ["design", "Distortion"], sort=False
        )
        found = groups.fraction.agg(mean)
        return {
            f"against {study.titles.get(other, other)}, {kind.lower()}": found[design, distortion]
            - value
            for (other, kind), value in found.drop((design, distortion)).items()
        }

    return study.measure("that cell's φ, less each other cell's,", statistic)


def correlation(study: Study, first: str, second: str) -> Measure:
    symbols = names.MEASURES | {"sigma": "the quoted σ", "innate_own": "τI"}
    what = f"r over the six networks between {symbols[first]} and {symbols[second]}"
    return study.measure(what, lambda cells: {"": across_architectures(cells, first, second)[0]})


def rises_with_sigma(study: Study) -> Finding:
    return under_readings(
        {name: correlation(study, "sigma", each).above(0) for name, each in INNATE.items()}
    )


def recovered(study: Study) -> Measure:
    """1 if learning makes up for all of a lower τI, and 0 if for none of it."""
    return study.measure(
        "the share of a lower τI that τL makes up, as minus its slope on τI over the six networks,",
        lambda cells: {"": -across_architectures(cells, "innate", "learned")[1]},
    )


def behind_convolutions(study: Study) -> Measure:
    def statistic(cells: pd.DataFrame) -> dict[str, float]:
        totals = means(cells, "Family", "total")
        return dict(totals.drop("Convolutional") - totals["Convolutional"])

    return study.measure("each other family's τtotal, less the convolutional one's,", statistic)
