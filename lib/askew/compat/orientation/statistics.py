"""The quantities that the paper's claims are tested on, and the tests that chapters share."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.spatial import KDTree

from askew.claims.findings import Finding, Measure, every, under_readings
from askew.compat.orientation import tables
from askew.compat.orientation.evidence import (
    Statistic,
    against_baseline,
    at_largest,
    growth,
    measure,
)
from askew.compat.orientation.grid import Study
from askew.compat.orientation.predictive import pearson
from askew.orientation.specs.analyses import Portraits
from askew.runs import local

READINGS = {"the text's": "text", "the code's": "code"}
AT_LARGEST, GROWTH = "at the largest N", "from the smallest N to the largest"


def mean_of(expression: str, where: str | None = None) -> Statistic:
    """An expression of a table's columns, over the rows that a query keeps."""
    return lambda rows: float(
        (rows.query(where) if where else rows).eval(expression).mean(skipna=False)
    )


# Accuracy, from `tables.zones` and `tables.ood_accuracies`


def accuracy(what: str, study: Study, expression: str, where: str | None = None) -> Measure:
    statistic = at_largest(study, mean_of(expression))
    return measure(f"{what}, {AT_LARGEST},", study, tables.zones, statistic, where)


def accuracy_growth(what: str, study: Study, column: str, where: str | None = None) -> Measure:
    statistic = growth(study, mean_of(column))
    return measure(f"the change in {what}, {GROWTH},", study, tables.zones, statistic, where)


def ood_growth(study: Study, where: str | None = None) -> Measure:
    statistic = growth(study, mean_of("value"))
    what = f"the change in OoD accuracy, {GROWTH},"
    return measure(what, study, tables.ood_accuracies, statistic, where)


def same_pattern(study: Study, where: str | None = None) -> Finding:
    """Figure 3's: the band beats the holes, and grows with N."""
    return every(
        accuracy("accuracy in the band less that in the holes", study, "band - holes", where).above(
            0
        ),
        accuracy_growth("the band's accuracy", study, "band", where).above(0),
    )


# The predictive model, from `tables.correlations`


def _of_models(expression: str) -> Statistic:
    return lambda rows: float(rows.set_index("model").value.to_frame().T.eval(expression).iloc[0])


def fit(what: str, study: Study, expression: str, where: str | None = None) -> Measure:
    """An expression of the models' r, such as `all - in_plane`."""
    statistic = at_largest(study, _of_models(expression))
    return measure(f"{what}, {AT_LARGEST},", study, tables.correlations, statistic, where)


def fit_growth(what: str, study: Study, model: str) -> Measure:
    statistic = growth(study, _of_models(model))
    return measure(f"the change in {what}, {GROWTH},", study, tables.correlations, statistic)


# G and its complement, from `tables.split_accuracies`


def split(what: str, studies: list[Study], expression: str, worst: str) -> Measure:
    """An expression of `G`, `other` and `chance`, at the N where it is `worst`: "min" or "max"."""

    def statistic(rows: pd.DataFrame) -> float:
        wide = rows.pivot(index=["N", "chance"], columns="Set", values="value").reset_index()
        values = wide.rename(columns={"not G": "other"}).eval(expression)
        return float(values.agg(worst, skipna=False))

    what = f"{what}, at the N where that is {'least' if worst == 'min' else 'greatest'},"
    first, *others = (measure(what, each, tables.split_accuracies, statistic) for each in studies)
    for each in others:
        undertrained = first.undertrained | each.undertrained
        first = replace(first, values={**first.values, **each.values}, undertrained=undertrained)
    return first


# Invariance, from `tables.invariances`


def _under_both(
    what: str, study: Study, statistic: Statistic, test: Callable[[Measure], Finding]
) -> Finding:
    def under(reading: str) -> Finding:
        def of_reading(rows: pd.DataFrame) -> float | None:
            return statistic(rows[rows.Reading == reading])

        return test(measure(what, study, tables.invariances, of_reading))

    return under_readings({name: under(reading) for name, reading in READINGS.items()})


def _r(table: pd.DataFrame, first: str, second: str) -> float:
    x, y = table[first].to_numpy(float), table[second].to_numpy(float)
    r = pearson(x, y) if len(x) > 2 and np.isfinite([x, y]).all() else None
    return np.nan if r is None else r


def invariance_tracks_accuracy(study: Study, threshold: float) -> Finding:
    return _under_both(
        "r between invariance and accuracy of the partially-seen instances, over N and both sets,",
        study,
        lambda rows: _r(rows[rows.Instances == "Partially seen"], "value", "accuracy"),
        lambda found: found.above(threshold),
    )


def invariance_is_higher_in_g(study: Study, instances: str) -> Finding:
    def statistic(rows: pd.DataFrame) -> float:
        wide = rows[rows.Instances == instances].pivot(index="N", columns="Set", values="value")
        return float((wide["G"] - wide["not G"]).mean(skipna=False))

    kind = instances.lower().replace(" ", "-")
    what = f"{kind} invariance in G less that outside, as a mean over N,"
    return _under_both(what, study, statistic, lambda found: found.above(0))


def instances_go_together(study: Study, threshold: float) -> Finding:
    return _under_both(
        "r between fully-seen and partially-seen invariance, over N and both sets,",
        study,
        lambda rows: _r(tables.dissemination(rows), "Fully seen", "Partially seen"),
        lambda found: found.above(threshold),
    )


def instances_are_near_parity(study: Study, distance: float) -> Finding:
    def statistic(rows: pd.DataFrame) -> float:
        pairs = tables.dissemination(rows)
        return float((pairs["Fully seen"] - pairs["Partially seen"]).abs().median(skipna=False))

    what = "the median difference between the two scores, over N and both sets,"
    return _under_both(what, study, statistic, lambda found: found.below(distance))


def fully_seen_accuracy(study: Study) -> Measure:
    def statistic(rows: pd.DataFrame) -> float:
        return float(rows.accuracy[rows.Instances == "Fully seen"].min(skipna=False))

    what = "the fully-seen instances' lowest accuracy, over N and both sets,"
    return measure(what, study, tables.invariances, statistic)


def vit_is_more_invariant(study: Study) -> Finding:
    def under(reading: str) -> Finding:
        statistic = at_largest(study, mean_of("value", f"Reading == '{reading}'"))
        what = f"the ViT's mean invariance less the ResNet's, {AT_LARGEST},"
        vit = "Experiment.str.contains('ViT')"
        return against_baseline(what, study, study, tables.invariances, statistic, vit).above(0)

    return under_readings({name: under(reading) for name, reading in READINGS.items()})


# One network's neurons and instances. These, and not repeats, are the sample.


def _of_one_network(what: str, study: Study, label: str, values: list[float]) -> Measure:
    undertrained = tables.ood_accuracies(study).undertrained.any()
    return Measure(what, {label: values}, undertrained=frozenset([label] if undertrained else []))


def neuron_likeness(study: Study, spec: Portraits) -> Measure:
    maps = local.load([spec])[spec].arrays["heatmaps"].astype(float)
    values = [np.nan if (r := pearson(*pair)) is None else r for pair in maps]
    what = "r between a neuron's two heatmaps, with the neurons drawn as the sample,"
    return _of_one_network(what, study, "one network", values)


def clustering(study: Study, views: pd.DataFrame, only_tested: bool = False) -> Measure:
    same = views.assign(same=beside_own_instance(views))
    shares = list((same[same.tested] if only_tested else same).groupby("instance").same.mean())
    what = (
        "the share of an instance's points whose nearest neighbour is the same instance, with "
        f"{'the partially-seen' if only_tested else 'all'} instances as the sample,"
    )
    return _of_one_network(what, study, "one network", shares)


def ordering(study: Study, views: pd.DataFrame) -> Measure:
    values = [
        _r(points.assign(other=points.predicted.to_numpy()[_nearest(points)]), "predicted", "other")
        for _, points in views[views.tested].groupby("instance")
    ]
    what = (
        "r between the model's value at a point and at the same instance's nearest point, with the "
        "partially-seen instances as the sample,"
    )
    return _of_one_network(what, study, "one network", values)


def beside_own_instance(views: pd.DataFrame) -> "pd.Series[bool]":
    """Whether each point's nearest neighbour on a t-SNE map shows the same instance."""
    return views.instance == views.instance.to_numpy()[_nearest(views)]


def _nearest(views: pd.DataFrame) -> NDArray[np.intp]:
    places = views[["x", "y"]].to_numpy()
    return np.asarray(KDTree(places).query(places, k=2)[1][:, 1])
