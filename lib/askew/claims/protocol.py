"""The confirmation's rule: intervals from a pooled spread, and Holm's correction for failing."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from askew.claims.findings import UNDEFINED, UNDERTRAINED, Case, Finding, brief, judge, worst
from askew.metrics.intervals import CONFIDENCE, Estimate, Spread

# Beyond this many, we say that no number of repeats is likely to decide a claim.
_MOST_REPEATS = 100


@dataclass(frozen=True)
class Sample:
    """A mean over runs, or a sum or difference of such means."""

    value: float
    spread: Spread | None  # of single runs
    runs: float  # its variance is that of a mean of this many
    repeats: int

    def estimate(self, confidence: float = CONFIDENCE) -> Estimate:
        margin = self.spread.margin(self.runs, confidence) if self.spread else math.nan
        return Estimate(self.value, margin, self.repeats)


@dataclass(frozen=True)
class Trial:
    """One case of a claim."""

    label: str
    raw: Sample
    logits: Sample | None = None  # if given, its sign is tested in place of the raw value
    undertrained: bool = False


def decide(test: str, trials: Sequence[Trial], low: float, high: float) -> Finding:
    """The claim holds if every case's interval lies between `low` and `high`.

    It fails if one lies outside after Holm's correction. Holding needs no correction, as all
    cases must hold together.
    """
    tested = [each.logits or each.raw for each in trials]
    bounds = [(low, high) if each.logits is None else (_sign(low), _sign(high)) for each in trials]
    verdicts = [judge(each.estimate(), *ends) for each, ends in zip(tested, bounds, strict=True)]
    failed: set[int] = set()
    while len(failed) < len(trials):
        confidence = 1 - (1 - CONFIDENCE) / (len(trials) - len(failed))
        now = {
            number
            for number, each in enumerate(tested)
            if judge(each.estimate(confidence), *bounds[number]) == "fails"
        }
        if now == failed:
            break
        failed = now

    cases, notes = [], []
    for number, (trial, verdict) in enumerate(zip(trials, verdicts, strict=True)):
        if verdict == "fails" and number not in failed:
            verdict = "inconclusive"
        if trial.undertrained:
            verdict = "inconclusive"
            notes.append(UNDERTRAINED)
        if math.isnan(trial.raw.value):
            notes.append(UNDEFINED)
        logits = trial.logits.estimate() if trial.logits else None
        cases.append(Case(trial.label, trial.raw.estimate(), verdict, logits, bounds[number]))
    overall = worst(case.verdict for case in cases)
    if overall == "inconclusive" and not notes:
        notes.append(_what_would_decide(trials, tested, bounds))
    return Finding(overall, test, brief(cases), cases, list(dict.fromkeys(notes)))


def _sign(bound: float) -> float:
    return bound if math.isinf(bound) else 0.0


def _what_would_decide(
    trials: Sequence[Trial], tested: Sequence[Sample], bounds: Sequence[tuple[float, float]]
) -> str:
    """How many repeats would narrow the intervals enough, if means and spreads stayed."""
    if not all(each.spread for each in tested):
        return "No repeats give these runs a spread. Two of each condition would."

    def repeats(sample: Sample, ends: tuple[float, float], confidence: float) -> int:
        for count in range(sample.repeats + 1, _MOST_REPEATS):
            assert sample.spread
            freedom = max(sample.spread.degrees_of_freedom, count - 1)
            runs = sample.runs * count / sample.repeats
            more = Sample(sample.value, Spread(sample.spread.sd, freedom), runs, count)
            if judge(more.estimate(confidence), *ends) != "inconclusive":
                return count
        return _MOST_REPEATS

    # One case on the wrong side would fail the claim. Without any, the closest case decides.
    cases = list(zip(trials, tested, bounds, strict=True))
    wrong = [each for each in cases if not each[2][0] < each[1].value < each[2][1]]
    confidence = 1 - (1 - CONFIDENCE) / len(trials) if wrong else CONFIDENCE
    needs = [(repeats(each, ends, confidence), trial.label) for trial, each, ends in wrong or cases]
    count, label = min(needs) if wrong else max(needs)
    reason = f"The mean{f' for {label}' * bool(label)} is too near the threshold for these runs."
    if count == _MOST_REPEATS:
        return f"{reason} Even {count} repeats would not decide it: it is too close to tell."
    outcome = "fail" if wrong else "hold"
    return f"{reason} If means and spreads stayed, it would {outcome} with about {count} repeats."
