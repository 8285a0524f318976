"""Whether each published fit of the predictive model comes out again."""

import math
from collections.abc import Mapping
from typing import Any

from askew.orientation.jobs.fitting import Target
from askew.orientation.specs.analyses import Fit
from askew.runs.record import Record
from askew.runs.spec import Spec
from askew.streams import Stream
from askew.verify.report import Report

# The optimiser may stop at another point on another machine.
REFIT_TOLERANCE = 0.01
# The rarest published maximum comes out of about one order in thirteen.
MOST_ORDERS = 150
_ROUNDING = 1e-6

Scores = dict[str, float | None]


def refit(sound: Mapping[Spec, Record], report: Report) -> None:
    fits = {spec: record for spec, record in sound.items() if isinstance(spec, Fit)}
    for spec, record in fits.items():
        with report.catching():
            target = Target(spec, sound[spec.predictions])
            published = _scores(record.values)
            stored = _scores(target.values(record.values["weights"]))
            if wrong := _apart(published, stored, _ROUNDING):
                _mismatches(spec, wrong, published, stored, "its own weights give", report)
            else:
                _reach(target, published, report)
    if fits:
        report.say(f"Refitted the model to {len(fits)} runs (tolerance {REFIT_TOLERANCE} in r).")


def _reach(target: Target, published: Scores, report: Report) -> None:
    """Each published r must come out of a new fit.

    Rounding differs between machines, and can lead the descent to another local maximum. So a fit
    that misses is repeated with the cubelets in other orders, which round otherwise too.
    """
    first = _scores(target.values(target.fit()))
    missed = at_first = _apart(published, first, REFIT_TOLERANCE)
    for order in range(MOST_ORDERS):
        if not missed:
            break
        again = _scores(target.values(target.fit(Stream("refit", order))))
        apart = _apart(published, again, REFIT_TOLERANCE)
        missed = [name for name in missed if name in apart]
    _mismatches(target.spec, missed, published, first, "a new fit gives", report)
    if at_first and not missed:
        gap = max(_gap(published.get(name), first.get(name)) for name in at_first)
        report.say(
            f"{target.spec.name} has another local maximum, {gap:.3f} away in r. "
            "The published one came out with the cubelets in another order."
        )


def _apart(first: Scores, second: Scores, tolerance: float) -> list[str]:
    return [name for name in first | second if _gap(first.get(name), second.get(name)) > tolerance]


def _mismatches(
    spec: Fit, names: list[str], published: Scores, ours: Scores, source: str, report: Report
) -> None:
    for name in names:
        report.mismatch(
            f"{spec.name}: {name} is published as {published.get(name)}, "
            f"and {source} {ours.get(name)}."
        )


def _scores(values: Mapping[str, Any]) -> Scores:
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
