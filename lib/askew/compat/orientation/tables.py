"""A study's measures as tidy tables, with a row for each run and value.

Every table has the columns Experiment, Seed, N, Repeat and undertrained. A cell that is not
run has rows too, with no Repeat and no values.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict
from itertools import product
from typing import Any, get_args

import numpy as np
import pandas as pd

from askew.compat.orientation.grid import Study
from askew.compat.orientation.pattern import Pattern
from askew.compat.orientation.predictive import pearson
from askew.compat.orientation.results import Result
from askew.metrics import invariance
from askew.metrics.cube import Cube
from askew.orientation import authors, wording
from askew.orientation.jobs import fitting
from askew.orientation.jobs.outcomes import angles, ood_accuracy
from askew.orientation.specs import TESTED
from askew.orientation.tables import set_means, thresholds
from askew.renderers.shapes import INSTANCES
from askew.runs.record import Record
from askew.runs.spec import Spec

Row = dict[str, Any]
Records = Mapping[Spec, Record]

INSTANCE_GROUPS = "Partially seen", "Fully seen"
OOD_SETS = fitting.SETS[1:]


def _table(
    study: Study,
    specs: Sequence[Spec],
    measure: Callable[[Result, Records], Iterator[Row]],
    blanks: Sequence[Row],
    quote: Callable[[Row], str] | None = None,
) -> pd.DataFrame:
    """`blanks` are the rows of a cell that is not run; `quote` names a row's authors' measure."""
    records = study.load(specs)
    rows = []
    for cell in study.cells:
        found = (
            []
            if cell.predictions
            else [{**blank, "Repeat": np.nan, "undertrained": False} for blank in blanks]
        )
        for spec in cell.predictions:
            result = Result(spec, records[spec.run], records[spec])
            about = {"Repeat": spec.run.repeat + 1, "undertrained": result.undertrained}
            found += [about | row for row in measure(result, records)]
        for row in found:
            theirs = authors.quoted(cell.condition, cell.fully_seen, quote(row) if quote else "")
            rows.append({**study.labels(cell), "value": np.nan, **row, "authors": theirs})
    return pd.DataFrame(rows)


def ood_accuracies(study: Study, column: str = "correct") -> pd.DataFrame:
    def measure(result: Result, records: Records) -> Iterator[Row]:
        yield {"value": ood_accuracy(result.tested, result.seed, column)}

    quote = (lambda row: "ood_accuracy") if column == "correct" else None
    return _table(study, study.predictions, measure, [{}], quote)


def zones(study: Study) -> pd.DataFrame:
    """Accuracy in the zones of `Pattern`, over all OoD views, and on the fully-seen instances."""

    def measure(result: Result, records: Records) -> Iterator[Row]:
        accuracies = {"value": result.ood_accuracy, "fully_seen": result.fully_seen_accuracy}
        yield asdict(Pattern.of([result])) | accuracies

    return _table(study, study.predictions, measure, [{}])


def correlations(study: Study) -> pd.DataFrame:
    """Each model's r on the held-out cubelets: `value` with the seed's, `masked` without."""

    def measure(result: Result, records: Records) -> Iterator[Row]:
        fit = records[study.fit(result.spec)].values
        for model in wording.MODELS:
            yield {
                "model": model,
                "value": fit["r"].get(model),
                "masked": fit["r_outside_seed"].get(model),
                "ceiling": fit["reliability"] and fit["reliability"] ** 0.5,
            }

    blanks = [{"model": model, "masked": None, "ceiling": None} for model in wording.MODELS]
    table = _table(study, study.with_fits(), measure, blanks, lambda row: row["model"])
    table["Model"] = table.model.map(wording.MODELS)
    return table.astype(dict.fromkeys(["value", "masked", "ceiling"], float))


def _sets(study: Study, result: Result, records: Records) -> pd.DataFrame:
    """The run's views over all orientations, with the set that each is in."""
    partition, views = study.partition(result.spec), result.views[result.views.everywhere]
    sets = fitting.orientation_sets(angles(views), partition, records[partition], study.cutoff)
    return views.assign(Set=pd.Categorical(sets))  # far quicker to compare than strings


def split_accuracies(study: Study) -> pd.DataFrame:
    """Accuracy in G and outside it, on the cubelets that the fit behind G did not see."""

    def measure(result: Result, records: Records) -> Iterator[Row]:
        partition, views = study.partition(result.spec), _sets(study, result, records)
        held = fitting.held_out(partition)[Cube(partition.cubelets).index(angles(views))]
        views = views[held & views.tested]
        for name in OOD_SETS:
            yield {
                "Set": name,
                "value": views.correct[views.Set == name].mean(),
                "share": (views.Set == name).mean(),
                "chance": 1 / (TESTED if result.run.tested_category else INSTANCES),
            }

    blanks = [{"Set": name, "share": np.nan, "chance": np.nan} for name in OOD_SETS]
    return _table(study, study.with_partitions(), measure, blanks)


def invariances(study: Study, untrained: bool = False) -> pd.DataFrame:
    """Eq. 7 between the seed and each OoD set, under both readings, with the accuracy there."""

    def measure(result: Result, records: Records) -> Iterator[Row]:
        record, views = (
            records[study.activity(result.spec, untrained)],
            _sets(study, result, records),
        )
        in_seed, *outside = set_means(record)
        groups = zip(INSTANCE_GROUPS, (np.s_[:TESTED], np.s_[TESTED:]), (True, False), strict=True)
        for (group, rows, tested), reading in product(groups, get_args(invariance.Reading)):
            tau = thresholds(record)[reading]
            for name, means in zip(OOD_SETS, outside, strict=True):
                yield {
                    "Reading": reading,
                    "Instances": group,
                    "Set": name,
                    "value": invariance.score(in_seed[rows], means[rows], tau, reading),
                    "accuracy": views.correct[
                        (views.tested == tested) & (views.Set == name)
                    ].mean(),
                }

    blank = dict.fromkeys(["Reading", "Instances", "Set"], "") | {"accuracy": np.nan}
    return _table(study, study.with_activities(untrained), measure, [blank]).dropna(subset="Repeat")


def before_and_after(study: Study) -> pd.DataFrame:
    """Mean invariance at the initial weights and after training."""
    means = {
        name: invariances(study, untrained).groupby(["Reading", "Instances", "Set"]).value.mean()
        for name, untrained in [("Untrained", True), ("Trained", False)]
    }
    return pd.DataFrame(means).reset_index()


def dissemination(invariances: pd.DataFrame) -> pd.DataFrame:
    """The same scores, with a column for each group of instances."""
    keys = ["Experiment", "Seed", "N", "Repeat", "undertrained", "Reading", "Set"]
    wide = invariances.pivot(index=keys, columns="Instances", values="value")
    return wide.reindex(columns=INSTANCE_GROUPS).rename_axis(columns=None).reset_index()


def within_sets(table: pd.DataFrame, first: str, second: str) -> pd.DataFrame:
    """r between two columns for each reading: over both OoD sets, and within each.

    Two separate clusters correlate by themselves, so the first can be high when the others
    are not.
    """

    def r(rows: pd.DataFrame) -> float:
        value = pearson(rows[first].to_numpy(float), rows[second].to_numpy(float))
        return np.nan if value is None or len(rows) < 3 else value

    summary = []
    for reading in get_args(invariance.Reading):
        rows = table[table.Reading == reading]
        defined = rows.dropna(subset=[first, second])
        summary.append(
            {
                "Reading": reading,
                "Points": len(defined),
                "Undefined": len(rows) - len(defined),
                "r, both sets": r(defined),
                **{f"r, {name}": r(defined[defined.Set == name]) for name in OOD_SETS},
            }
        )
    return pd.DataFrame(summary)
