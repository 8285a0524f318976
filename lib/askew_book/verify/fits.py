"""Whether each published fit of the predictive model is what it says, and is a good fit."""

import math
from collections.abc import Mapping
from typing import Any

from joblib import Parallel, delayed

from askew.machine import cores
from askew.metrics.predictive import MODELS
from askew.orientation.jobs.fitting import Target
from askew.orientation.specs.analyses import Fit
from askew.runs.record import Record
from askew.runs.spec import Spec
from askew_book.verify.report import Report

# In r. With several components, another machine's rounding can lead to a neighbouring maximum.
ONE_COMPONENT, SEVERAL = 0.001, 0.01
_ROUNDING = 1e-6
_FITS_PER_LINE = 20  # of progress
_FITS_PER_PROCESS = 4  # fewer would take less time than starting a process


def refit(sound: Mapping[Spec, Record], report: Report, jobs: int | None = None) -> None:
    fits = [spec for spec in sound if isinstance(spec, Fit)]
    if not fits:
        return
    processes = jobs or min(cores(), math.ceil(len(fits) / _FITS_PER_PROCESS))
    found = Parallel(processes, return_as="generator", max_nbytes=None)(
        delayed(_mismatches)(spec, sound[spec], sound[spec.predictions]) for spec in fits
    )
    report.say(f"Refitting the model {len(fits)} times.")
    for done, lines in enumerate(found, 1):
        for line in lines:
            report.mismatch(line)
        if done % _FITS_PER_LINE == 0 or done == len(fits):
            report.say(f"Refitted {done} of {len(fits)}.")


def _mismatches(spec: Fit, record: Record, predictions: Record) -> list[str]:
    """Each r must follow from the stored weights, and a new fit must not be materially better.

    Better means by what the fit maximises: r on the half of the cubelets that it sees.
    """
    target, weights, lines = Target(spec, predictions), record.values["weights"], []
    published, stored = _scores(record.values), _scores(target.values(weights))
    for name in published | stored:
        if _gap(published.get(name), stored.get(name)) > _ROUNDING:
            lines.append(
                f"{spec.name}: {name} is published as {published.get(name)}, "
                f"and its own weights give {stored.get(name)}."
            )
    reached = target.fitted_r(weights)
    for model, r in target.fitted_r(target.fit()).items():
        tolerance = ONE_COMPONENT if len(MODELS[model]) == 1 else SEVERAL
        if not (math.isnan(r) or r <= reached.get(model, -1) + tolerance):
            lines.append(
                f"{spec.name}: the published weights of {model} reach an r of "
                f"{reached.get(model, math.nan):.3f}, and a new fit reaches {r:.3f}."
            )
    return lines


def _scores(values: Mapping[str, Any]) -> dict[str, float | None]:
    scores = {
        f"{key} of {model}": r
        for key in ("r", "r_outside_seed")
        for model, r in values[key].items()
    }
    return scores | {"reliability": values["reliability"]}


def _gap(first: float | None, second: float | None) -> float:
    if first is None or second is None:
        return 0 if first is second else math.inf
    return abs(first - second)
