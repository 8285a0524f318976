"""What runs found, as tidy tables.

Each table of a study begins with the columns in `RUN`, which tell its runs apart, and `N`. Those
are keys, by which claims choose. `Experiment` and `Seed` are labels, for charts. Rows marked `lent`
are the published airplanes', there only to lend their spread to a claim's test.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import product
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from askew.metrics import invariance
from askew.metrics.correlation import pearson
from askew.metrics.cube import Cube
from askew.metrics.predictive import Floats
from askew.metrics.seeds import SEEDS, SYMBOLS, Region
from askew.metrics.zones import zones as zones_of
from askew.orientation import authors, wording
from askew.orientation.jobs import fitting
from askew.orientation.jobs.outcomes import (
    accuracies,
    angles,
    fully_seen,
    outcomes,
    tested,
)
from askew.orientation.setup import Condition
from askew.orientation.specs import CONVERGED, Predictions, Training
from askew.orientation.specs.analyses import (
    Activity,
    Analysis,
    Embedding,
    Fit,
    Likeness,
    Partitioned,
    Silencing,
)
from askew.orientation.stimuli.views import Views
from askew.orientation.study import Study
from askew.runs import local, store
from askew.runs.record import Record
from askew.runs.spec import Spec

Row = dict[str, Any]
Records = Mapping[Spec, Record]
S = TypeVar("S", bound=Predictions | Analysis)

KEYS = ["category", "transfer", "tested_category", "family", "control", "seed"]
RUN = ["stage", "lent", "undertrained", *KEYS, "repeat"]
ZONES = ["near", "band", "holes"]


@dataclass(frozen=True)
class Result:
    """One trained network, and what it answered."""

    spec: Predictions
    training: Record
    predictions: Record

    @property
    def run(self) -> Training:
        return self.spec.run

    @property
    def seed(self) -> Region:
        return SEEDS[self.run.seed]

    @cached_property
    def views(self) -> pd.DataFrame:
        return outcomes(self.spec, self.predictions)

    @cached_property
    def tested(self) -> pd.DataFrame:
        return tested(self.views)

    @cached_property
    def fully_seen(self) -> pd.DataFrame:
        return fully_seen(self.views)

    @cached_property
    def accuracies(self) -> dict[str, float]:
        return accuracies(self.run, self.views)

    @property
    def ood_accuracy(self) -> float:
        return self.accuracies["accuracy"]

    @property
    def seed_accuracy(self) -> float:
        """Of the tested instances, on new views inside the seed."""
        return self.accuracies["seed_accuracy"]

    @property
    def fully_seen_accuracy(self) -> float:
        return self.accuracies["fully_seen_accuracy"]

    @property
    def chance(self) -> float:
        return self.accuracies["chance"]

    @property
    def undertrained(self) -> bool:
        return self.fully_seen_accuracy < CONVERGED

    @cached_property
    def zones(self) -> NDArray[np.str_]:
        """The zone of each of the `tested` views."""
        sets = map(self.spec.dense_views, self.run.tested_instances)
        return np.concatenate([_zones(each, self.seed) for each in sets])

    @property
    def by_zone(self) -> dict[str, float]:
        """Both accuracies, and as `_bets` the share of errors that name a fully-seen instance."""
        views, sets = self.tested, map(self.spec.dense_views, self.run.tested_instances)
        correct, inside = (
            views.correct.to_numpy(),
            np.hstack([_in_zones(each, self.seed) for each in sets]),
        )
        columns = {
            "": (correct, inside),
            "_among_tested": (views.correct_among_tested.to_numpy(), inside),
            "_bets": (np.isin(views.predicted, self.run.fully_seen_instances), inside & ~correct),
        }
        return {
            zone + end: float(values[where].mean()) if where.any() else np.nan
            for end, (values, counted) in columns.items()
            for zone, where in zip(ZONES, counted, strict=True)
        }


@cache  # the runs of a repeat share their test views
def _zones(views: Views, seed: Region) -> NDArray[np.str_]:
    return zones_of(views.angles(), seed)


@cache
def _in_zones(views: Views, seed: Region) -> NDArray[np.bool_]:
    """A row for each of ZONES."""
    return np.array([_zones(views, seed) == zone for zone in ZONES])


def load(specs: Sequence[Predictions]) -> list[Result]:
    """The results of these specs. Whatever is missing is trained first."""
    records = local.load(specs)
    return [Result(spec, records[spec.run], records[spec]) for spec in specs]


def by_condition(study: Study) -> dict[str, list[Result]]:
    """Under each condition's heading."""
    found: dict[str, list[Result]] = {}
    for result, condition in zip(load(study.predictions), study.runs.values(), strict=True):
        found.setdefault(wording.heading(study.setup, condition), []).append(result)
    return found


def keys(condition: Condition) -> Row:
    return {
        **vars(condition),
        "transfer": condition.tested_category is not None,
        "tested_category": condition.tested_category or condition.category,
    }


def _table(
    study: Study,
    specs: Callable[[Study], Sequence[S]],
    columns: Iterable[str],
    rows: Callable[[S, Result, Records], Iterable[Row]],
    lend: bool = True,
) -> pd.DataFrame:
    """The rows that each of the study's specs gives, and then those of its lender."""
    found: list[Row] = []
    lender = study.lender() if lend else None
    for each in [study, *[lender] * bool(lender)]:
        assert each
        own = {
            spec: spec if isinstance(spec, Predictions) else spec.predictions
            for spec in specs(each)
        }
        records = (store.published if each is lender else local.load)([*own, *own.values()])
        last = None
        for spec, predictions in own.items():
            run, condition = predictions.run, each.runs[predictions]
            if not (last and last.spec == predictions):
                last = Result(predictions, records[run], records[predictions])
            about = {
                "stage": "confirmation" if run.draw else "pilot",
                "lent": each is lender,
                "undertrained": last.undertrained,
                **keys(condition),
                "repeat": run.repeat + 1,
                "N": run.fully_seen,
                "Experiment": wording.experiment(each.setup, condition),
                "Seed": SYMBOLS[condition.seed],
            }
            found += [about | row for row in rows(spec, last, records)]
    table = pd.DataFrame(found, columns=[*RUN, "N", "Experiment", "Seed", *columns])
    table = table.astype(dict.fromkeys(["lent", "undertrained", "transfer"], bool))
    # One undertrained network puts its whole condition in doubt.
    table["undertrained"] = table.groupby(["stage", "lent", *KEYS]).undertrained.transform("any")
    return table


def networks(study: Study, zones: bool = False) -> pd.DataFrame:
    """A row for each run, with its OoD `accuracy` and the `authors`' beside it.

    With `zones` it has the accuracy `near` the seed, in the `band` and in the `holes`. An accuracy
    `_among_tested` lets the network choose among the tested instances only.
    """

    def rows(spec: Predictions, result: Result, records: Records) -> Iterator[Row]:
        condition = study.runs.get(spec, Condition())
        theirs = authors.quoted(condition, spec.run.fully_seen, "accuracy")
        yield result.accuracies | {"authors": theirs} | (result.by_zone if zones else {})

    columns = ["accuracy", "accuracy_among_tested", "seed_accuracy", "fully_seen_accuracy"]
    columns += ["chance", "authors"]
    if zones:
        columns += [zone + end for end in ("", "_among_tested", "_bets") for zone in ZONES]
    return _table(study, lambda each: each.predictions, columns, rows)


def curves(study: Study) -> pd.DataFrame:
    """A row for each run and `epoch`. Only the confirmation's runs have an OoD `accuracy`."""

    def rows(spec: Predictions, result: Result, records: Records) -> list[Row]:
        curve = pd.DataFrame(result.training.values["curve"])
        curve = curve.rename(columns={"watched_accuracy": "accuracy"})
        return list(curve.assign(epoch=curve.index + 1).to_dict("records"))

    columns = ["epoch", "loss", "validation_accuracy", "accuracy"]
    return _table(study, lambda each: each.predictions, columns, rows, lend=False)


def fits(study: Study) -> pd.DataFrame:
    """A row for each run and `model`, with its `r` on the held-out cubelets.

    `r_masked` leaves out the seed's cubelets, as the `authors`' does, and `r_coarse` is on larger
    cubelets. `r_judged` is what claims test: the confirmation's is coarse, and the pilot's is not.
    `ceiling` estimates the most that noise allows `r` to be.
    """

    def rows(spec: Fit, result: Result, records: Records) -> Iterator[Row]:
        values, condition = records[spec].values, study.runs.get(spec.predictions, Condition())
        for model in wording.MODELS:
            yield {
                "model": model,
                "r": values["r"].get(model),
                "r_masked": values["r_outside_seed"].get(model),
                "ceiling": values["reliability"] and values["reliability"] ** 0.5,
                "authors": authors.quoted(condition, spec.run.fully_seen, model),
            }

    numbers = ["r", "r_masked", "ceiling", "authors"]
    both = _table(study, Study.fits, ["model", *numbers], rows).astype(
        dict.fromkeys(numbers, float)
    )
    is_coarse = both.duplicated([*RUN, "N", "model"])
    table = both[~is_coarse].assign(r_coarse=both.r[is_coarse].to_numpy())
    judged = table.r_coarse.where(table.stage == "confirmation", table.r)
    return table.assign(r_judged=judged, Model=table.model.map(wording.MODELS))


def _partition(spec: Partitioned, records: Records) -> Record:
    """The fit that a record of neurons was made from."""
    (name,) = (each for each in records[spec].sources if each.startswith(Fit.kind))
    return store.source(records[spec], name)


def _in_sets(result: Result, partition: Fit, fit: Record, study: Study) -> pd.DataFrame:
    """The run's views over all orientations, with the `set` that each is in."""
    views = result.views[result.views.everywhere]
    sets = fitting.set_numbers(angles(views), partition, fit, study.cutoff)
    return views.assign(set=pd.Categorical.from_codes(sets, fitting.SETS))


def split(study: Study) -> pd.DataFrame:
    """A row for each run and `set`, G or not G: its `accuracy`, and its `share` of orientations.

    Both are on the cubelets that the fit behind G did not see.
    """
    lender = study.lender()
    partitions = dict(store.published(lender.partitions()) if lender else {})
    partitions |= local.load(study.partitions())

    def rows(spec: Predictions, result: Result, records: Records) -> Iterator[Row]:
        partition = (study if spec in study.runs else lender or study).partition(spec)
        views = _in_sets(result, partition, partitions[partition], study)
        held = fitting.held_out(partition)[Cube(partition.cubelets).index(angles(views))]
        views = views[held & views.tested]
        for name in fitting.SETS[1:]:
            inside = views.set == name
            found = {"accuracy": views.correct[inside].mean(), "share": inside.mean()}
            yield {"set": name, "chance": result.chance} | found

    return _table(
        study, lambda each: each.predictions, ["set", "accuracy", "share", "chance"], rows
    )


def set_means(record: Record) -> Floats:
    """Eq. 5 from a record of activity: `(seed / G / not G, instances, neurons)`.

    The tested instances come first. A mean over no image is NaN.
    """
    means = invariance.unpack(record.arrays["means"])
    return np.where(record.arrays["images"][..., None] > 0, means, np.nan)


def thresholds(record: Record) -> dict[invariance.Reading, float]:
    """τ under each reading."""
    code = invariance.code_threshold(set_means(record))
    return {"code": code, "text": float(record.values["activity_percentile_95"])}


def invariance_scores(study: Study, untrained: bool = False) -> pd.DataFrame:
    """A row for each run, `reading` and `set`, G or not G.

    `tested` and `fully_seen` are those instances' invariance between the seed and the set (Eq. 7).
    `accuracy` and `fully_seen_accuracy` are their accuracy in it.
    """

    def rows(spec: Activity, result: Result, records: Records) -> Iterator[Row]:
        views = _in_sets(result, spec.partition, _partition(spec, records), study)
        count = spec.run.tested
        accuracy = views.groupby(["set", "tested"], observed=True).correct.mean()
        seed, *outside = set_means(records[spec])
        sets = zip(fitting.SETS[1:], outside, strict=True)
        for (reading, tau), (name, means) in product(thresholds(records[spec]).items(), sets):
            yield {
                "reading": reading,
                "set": name,
                "tested": invariance.score(seed[:count], means[:count], tau, reading),
                "fully_seen": invariance.score(seed[count:], means[count:], tau, reading),
                "accuracy": accuracy.get((name, True), np.nan),
                "fully_seen_accuracy": accuracy.get((name, False), np.nan),
            }

    columns = ["reading", "set", "tested", "fully_seen", "accuracy", "fully_seen_accuracy"]
    return _table(study, lambda each: each.activities(untrained), columns, rows, not untrained)


def likenesses(study: Study) -> pd.DataFrame:
    """A row for each `neuron`, `trained` or not: `r` between its heatmaps for two instances."""

    def rows(spec: Likeness, result: Result, records: Records) -> Iterator[Row]:
        arrays = records[spec].arrays
        for neuron, r in zip(arrays["neurons"], arrays["r"], strict=True):
            yield {"trained": not spec.untrained, "neuron": neuron, "r": float(r)}

    return _table(study, Study.likenesses, ["trained", "neuron", "r"], rows, lend=False)


def maps(study: Study, points: int) -> pd.DataFrame:
    """A row for each point of each t-SNE map, of `pixels` or of the network's activity.

    It has the point's `instance`, whether that is `tested` and was named `correct`ly, its place `x`
    and `y`, and the predictive model's value, scaled from 0 to 1, as `predicted`.
    """
    fitted = local.load([study.fit(each) for each in study.examined()])

    def rows(spec: Embedding, result: Result, records: Records) -> list[Row]:
        arrays, fit = records[spec].arrays, study.fit(spec.predictions)
        views, model = result.views.iloc[arrays["rows"]], fitting.prediction(fit, fitted[fit])
        scaled = ((model - model.min()) / np.ptp(model))[Cube(fit.cubelets).index(angles(views))]
        x, y = arrays["points"].astype(float).T.round(2)
        found = views.assign(pixels=spec.pixels, x=x, y=y, predicted=scaled.round(2))
        return list(found[columns].to_dict("records"))

    columns = ["pixels", "instance", "tested", "correct", "x", "y", "predicted"]
    return _table(study, lambda each: each.embeddings(points), columns, rows, lend=False)


def silencings(study: Study, count: int) -> pd.DataFrame:
    """A row for each run and group of `silenced` neurons: none, invariant or matched.

    It has the tested instances' accuracy `in_g` and `in_seed`, and the group's mean `invariance`
    and `activity` on the fully-seen ones.
    """

    def rows(spec: Silencing, result: Result, records: Records) -> Iterator[Row]:
        arrays, views = records[spec].arrays, result.views[result.views.tested]
        fit = _partition(spec, records)
        sets = fitting.orientation_sets(angles(views), spec.partition, fit, "range")
        answers = [views.predicted, *arrays["predicted"]]
        about = {key: [np.nan, *pd.DataFrame(arrays[key]).mean(axis=1)] for key in columns[-2:]}
        for number, name in enumerate(["none", "invariant", "matched"]):
            correct = views.instance == answers[number]
            yield {
                "silenced": name,
                "in_g": correct[sets == "G"].mean(),
                "in_seed": correct[~views.everywhere].mean(),
                **{key: values[number] for key, values in about.items()},
            }

    columns = ["silenced", "in_g", "in_seed", "invariance", "activity"]
    return _table(study, lambda each: each.silencings(count), columns, rows, lend=False)


def correlations_by_set(scores: pd.DataFrame, x: str, y: str) -> pd.DataFrame:
    """r between two columns of `invariance_scores`: over G and not G together, and within each."""
    rows = []
    for reading, label in wording.READINGS.items():
        points = scores[(scores.reading == reading) & ~scores.lent]
        defined = points.dropna(subset=[x, y])
        sets = {"both sets": defined} | {
            name: defined[defined.set == name] for name in fitting.SETS[1:]
        }
        rows.append(
            {"Reading": label, "Points": len(defined), "Undefined": len(points) - len(defined)}
            | {f"r, {name}": pearson(each[x], each[y], 3) for name, each in sets.items()}
        )
    return pd.DataFrame(rows)
