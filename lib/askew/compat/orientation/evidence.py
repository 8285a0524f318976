"""From a study's tables to the quantities that the paper's claims are tested on."""

from collections.abc import Callable, Hashable
from functools import cache

import numpy as np
import pandas as pd

from askew.claims.claim import Claim, Claims
from askew.claims.findings import Measure
from askew.compat.orientation.grid import CONDITION, Study
from askew.orientation import wording
from askew.orientation.setup import FULLY_SEEN, Condition, Setup
from askew.orientation.stimuli.objects import key
from askew.page import listed
from askew.runs import store
from askew.trainers.networks.architectures import title

Tabulate = Callable[[Study], pd.DataFrame]
# Takes the rows of one condition and repeat. None: they lack what it needs.
Statistic = Callable[[pd.DataFrame], float | None]


def claims(*studies: Study) -> Callable[..., Claims]:
    """What shows a chapter's claims, naming the objects and networks of its runs."""
    runs = [spec.run for study in studies for spec in study.predictions]
    used = dict.fromkeys(each for run in runs for each in (key(run.category), run.tested_category))
    networks = dict.fromkeys(title(run.recipe.architecture) for run in runs)
    kinds = listed(wording.OBJECTS[each] for each in used if each)
    size = studies[0].setup.sizes.image_size
    evidence = f"{kinds} at {size} px, with the {listed(networks)}" if runs else "no runs"

    def shown(*each: Claim) -> Claims:
        return Claims(studies[0].setup.scale, evidence, *each)

    return shown


def measure(
    what: str, study: Study, tabulate: Tabulate, statistic: Statistic, where: str | None = None
) -> Measure:
    """For each of the study's conditions, or each that the query `where` keeps."""
    table = _tabulated(tabulate, study)
    conditions = pd.DataFrame([study.labels(cell) for cell in study.cells])[CONDITION]
    conditions = (conditions.query(where) if where else conditions).drop_duplicates()
    found = _by_condition(table, statistic)
    values = {_label(each): found.get(each, []) for each in conditions.itertuples(index=False)}
    undertrained = table[table.undertrained.astype(bool)].groupby(CONDITION).groups
    others = (
        _published(study, tabulate, statistic)
        if max(map(len, values.values()), default=0) == 1
        else []
    )
    return Measure(what, values, others, frozenset(map(_label, undertrained)))


def against_baseline(
    what: str, study: Study, baseline: Study, tabulate: Tabulate, statistic: Statistic, where: str
) -> Measure:
    """Each condition's value less that of the plain airplanes, at the same seed and repeat."""
    ours = measure(what, study, tabulate, statistic, where)
    plain = measure(what, baseline, tabulate, statistic, "Experiment == 'Airplanes'")
    values, undertrained = {}, set(ours.undertrained)
    for label, own in ours.values.items():
        partner = _label(("Airplanes", label.rpartition(" ")[2]))
        values[label] = [a - b for a, b in zip(own, plain.values.get(partner, []), strict=False)]
        undertrained |= {label} if partner in plain.undertrained else set()
    # A difference between two runs varies √2 times as much as one.
    others = [list(np.sqrt(2) * np.array(each)) for each in [*plain.values.values(), *plain.others]]
    return Measure(what, values, others, frozenset(undertrained))


def at_largest(study: Study, statistic: Statistic) -> Statistic:
    """At the study's largest N."""
    return _at(max(cell.fully_seen for cell in study.cells), statistic)


def growth(study: Study, statistic: Statistic) -> Statistic:
    """At the study's largest N, less at its smallest."""
    counts = [cell.fully_seen for cell in study.cells]

    def change(rows: pd.DataFrame) -> float | None:
        first, last = (_at(count, statistic)(rows) for count in (min(counts), max(counts)))
        return None if first is None or last is None or len(set(counts)) < 2 else last - first

    return change


def _at(count: int, statistic: Statistic) -> Statistic:
    return lambda rows: statistic(rows[count == rows.N]) if (count == rows.N).any() else None


def _label(condition: tuple[Hashable, ...]) -> str:
    return "{} at {}".format(*condition)


def _by_condition(table: pd.DataFrame, statistic: Statistic) -> dict[tuple[str, ...], list[float]]:
    found: dict[tuple[str, ...], list[float]] = {}
    for (*condition, _), rows in table.groupby([*CONDITION, "Repeat"], sort=False):
        if (value := statistic(rows)) is not None:
            found.setdefault(tuple(condition), []).append(float(value))
    return found


@cache
def _tabulated(tabulate: Tabulate, study: Study) -> pd.DataFrame:
    return tabulate(study)


@cache
def _repeated(counts: tuple[int, ...]) -> Study:
    return Study(Setup("small"), [Condition()], counts, load=store.published)


def _published(study: Study, tabulate: Tabulate, statistic: Statistic) -> list[list[float]]:
    """The published repeats, whose spread single runs at their scale borrow."""
    counts = tuple(sorted({cell.fully_seen for cell in study.cells}.intersection(FULLY_SEEN)))
    if study.setup.scale != "small" or not counts:
        return []
    return list(_by_condition(_tabulated(tabulate, _repeated(counts)), statistic).values())
