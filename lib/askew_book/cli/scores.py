"""The table with which `train` ends."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from askew import tables
from askew.orientation.network import ZONES
from askew.orientation.specs import Predictions
from askew.perspective.specs import Answers
from askew.runs.options import Options
from askew.runs.spec import Run, Spec, with_sources

_OUTSIDE = {"accuracy": "OoD"} | {zone: zone.capitalize() for zone in ZONES}


def show(specs: Sequence[Spec], options: Options) -> None:
    """A line for each run that has been tested, under a heading for its paper."""
    specs = [each for spec in specs for each in (spec, *_baseline(spec))]
    both = tables.of_specs(specs, options)
    runs = [spec for spec in with_sources(specs) if isinstance(spec, Run)]

    orientation = both["orientation"].groupby("run").first()
    columns = {"fully_seen_accuracy": "Fully seen", **_OUTSIDE}
    _print(orientation[list(columns)].rename(columns=columns), runs, "Accuracy of")
    columns = {f"{name}_among_tested": title for name, title in _OUTSIDE.items()}
    heading = "Accuracy among the tested instances only, of"
    _print(orientation[list(columns)].rename(columns=columns), runs, heading)

    standard = both["perspective"].query("test == 'standard'")
    perspective = standard.groupby(["run", standard.severity > 0]).accuracy.mean().unstack()
    titles = {False: "Undistorted", True: "Distorted"}
    _print(perspective.rename(columns=titles), runs, "Accuracy of")


def _baseline(spec: Spec) -> list[Spec]:
    """For a run with a user's method, the same without it. It is shown if it is stored."""
    if not (isinstance(spec, Predictions | Answers) and spec.run.recipe.method):
        return []
    recipe = replace(spec.run.recipe, method="", method_sha256="")
    return [replace(spec, run=replace(spec.run, recipe=recipe))]  # type: ignore[arg-type]


def _print(scores: pd.DataFrame, runs: Sequence[Run], heading: str) -> None:
    if len(scores):
        print(*(f"{title:>11}" for title in scores.columns), f"  {heading}", sep="")
    for run in (each for each in runs if each.name in scores.index):
        values = "".join(f"{each:11.3f}" for each in scores.loc[run.name])
        print(f"{values}  {run.label} ({run.name})")
