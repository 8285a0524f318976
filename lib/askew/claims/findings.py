"""The kinds of test that a claim can have, and the verdicts that they give."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

import pandas as pd

from askew.metrics.intervals import Estimate, Spread
from askew.prose import span

Verdict = Literal["holds", "fails", "inconclusive", "not comparable", "not run"]

BORROWED = "A single run borrows the pooled spread of the repeated ones."
UNDERTRAINED = "Where a network didn't learn its task, we draw no conclusion."
UNDEFINED = "Where a run leaves the quantity undefined, we draw no conclusion."


class Case(NamedTuple):
    """One quantity in one condition."""

    label: str
    estimate: Estimate
    verdict: Verdict
    logits: Estimate | None = None  # where the test was on that scale
    bounds: tuple[float, float] = (-math.inf, math.inf)  # of the claimed side, as tested


@dataclass(frozen=True)
class Finding:
    verdict: Verdict
    test: str  # in words, with its threshold
    ours: str = ""  # what was measured, in brief
    cases: Sequence[Case] = ()
    notes: Sequence[str] = ()
    parts: Sequence["Finding"] = ()  # see `every`
    confirmation: "Finding | None" = None  # of the protocol's test, where this is the pilot's

    @property
    def final(self) -> "Finding":
        """The confirmation's once its runs are all in, and the pilot's until then."""
        confirmed = self.confirmation
        return confirmed if confirmed and confirmed.verdict != "not run" else self

    def answer(self, holds: str, fails: str, undecided: str = "These runs can't say.") -> str:
        """The words that follow from its verdict, in bold, to open a chapter's answer."""
        verdict = self.final.verdict
        words = {"holds": holds, "fails": fails}.get(verdict, undecided)
        waiting = self.confirmation and self.final is self and verdict in ("holds", "fails")
        return f"**{words}**" + " That is the pilot's answer, still to be confirmed." * bool(
            waiting
        )

    @property
    def repeats(self) -> int:
        """The fewest behind any of its cases."""
        return min((case.estimate.repeats for case in self.cases), default=0)


@dataclass(frozen=True)
class Measure:
    """A quantity, with its value for each repeat of each condition.

    A test holds if every condition's interval lies on the claimed side of the threshold, and
    fails if any lies wholly on the other. All else is inconclusive.
    """

    what: str
    values: Mapping[str, Sequence[float]]  # empty for a condition that is not run
    others: Sequence[Sequence[float]] = ()  # repeats to borrow from, if `values` has none
    undertrained: frozenset[str] = field(default_factory=frozenset)
    exact: bool = False  # counted, so that repeats could not differ

    def above(self, threshold: float) -> Finding:
        return self._test(f"{self.what} is above {threshold:g}", threshold, math.inf)

    def below(self, threshold: float) -> Finding:
        return self._test(f"{self.what} is below {threshold:g}", -math.inf, threshold)

    def within(self, margin: float) -> Finding:
        """For a claim of no difference, which can hold only up to a margin."""
        return self._test(f"{self.what} is within ±{margin:g}", -margin, margin)

    def not_comparable(self) -> Finding:
        """For an absolute value from data that the paper doesn't name."""
        shown = self._test("", -math.inf, math.inf)
        cases = [case._replace(verdict="not comparable") for case in shown.cases]
        test = f"none, as the paper names no data. We show {self.what}"
        return Finding("not comparable" if cases else "not run", test, brief(cases), cases)

    def _test(self, test: str, low: float, high: float) -> Finding:
        run = {label: values for label, values in self.values.items() if len(values)}
        spread = Spread.pooled(run.values()) or Spread.pooled(self.others)
        cases, notes = [], []
        for label, values in run.items():
            estimate = Estimate.of(values, Spread(0, 1) if self.exact else spread)
            verdict = judge(estimate, low, high)
            if label in self.undertrained:
                verdict = "inconclusive"
                notes.append(UNDERTRAINED)
            if math.isnan(estimate.value):
                notes.append(UNDEFINED)
            elif len(values) == 1 and not self.exact:
                notes.append(BORROWED if spread else "No repeats give a single run its spread.")
            cases.append(Case(label, estimate, verdict, bounds=(low, high)))
        if run and (absent := len(self.values) - len(run)):
            notes.append(f"Not run: {absent} of its {len(self.values)} conditions.")
        verdict = worst(case.verdict for case in cases)
        return Finding(verdict, test, brief(cases), cases, list(dict.fromkeys(notes)))


def every(*findings: Finding) -> Finding:
    """A claim with several parts. It is not run while any part is not."""
    parts = [part for each in findings for part in each.parts or [each]]
    verdicts = [each.verdict for each in parts]
    verdict = "not run" if "not run" in verdicts else worst(verdicts)
    numbered = {f"part {number}": each for number, each in enumerate(parts, 1)}
    test = "; ".join(f"{name}: {each.test}" for name, each in numbered.items())
    later = [each.confirmation for each in findings if each.confirmation]
    confirmation = every(*later) if later else None
    return replace(
        _joined(numbered), verdict=verdict, test=test, parts=parts, confirmation=confirmation
    )


def under_readings(readings: Mapping[str, Finding]) -> Finding:
    """A claim that can be read in several ways. They must agree, or it is inconclusive.

    A confirmation goes by the first reading alone, and shows the others beside it.
    """
    (primary, first), *rest = readings.items()
    others = [each for _, each in rest]
    joined = _joined(readings)
    if confirmation := beside(first, {f"With {name}": each for name, each in rest}).confirmation:
        test = f"{confirmation.test} (with {primary})"
        joined = replace(joined, confirmation=replace(confirmation, test=test, parts=()))
    test = f"{first.test} (under both readings: {', and '.join(readings)})"
    if all(each.verdict == first.verdict for each in others):
        return replace(joined, verdict=first.verdict, test=test)
    split = "; ".join(f"{name}: {each.verdict}" for name, each in readings.items())
    return replace(joined, test=test, notes=[f"The readings disagree ({split}).", *joined.notes])


def beside(finding: Finding, others: Mapping[str, Finding]) -> Finding:
    """The confirmation's finding with notes on what its test gives elsewhere, as on a baseline."""
    if not finding.confirmation:
        return finding
    notes = [
        f"{name}, the test gives “{each.final.verdict}”: {each.final.ours}."
        for name, each in others.items()
        if each.final is not each
    ]
    noted = replace(finding.confirmation, notes=[*finding.confirmation.notes, *notes])
    return replace(finding, confirmation=noted)


def revised(pilot: Finding | None, protocol: Finding) -> Finding:
    """For a claim whose test the protocol has changed, or that the pilot had no test of."""
    first = pilot or Finding("not run", "none in the pilot")
    return replace(first, confirmation=protocol.confirmation)


def _joined(parts: Mapping[str, Finding]) -> Finding:
    cases = [
        case._replace(label=", ".join(filter(None, [name, case.label])))
        for name, part in parts.items()
        for case in part.cases
    ]
    ours = "; ".join(f"{name}: {part.ours}" for name, part in parts.items() if part.ours)
    notes = dict.fromkeys(note for part in parts.values() for note in part.notes)
    return Finding("inconclusive", "", ours, cases, list(notes))


def judge(estimate: Estimate, low: float, high: float) -> Verdict:
    start, end = estimate.ends
    if low < start and end < high:
        return "holds"
    return "fails" if end <= low or high <= start else "inconclusive"


def worst(verdicts: Iterable[Verdict]) -> Verdict:
    order: list[Verdict] = ["fails", "inconclusive", "holds"]
    present = set(verdicts)
    return next((each for each in order if each in present), "not run")


def brief(cases: Sequence[Case]) -> str:
    if len(cases) <= 2:
        return ", ".join(
            f"{case.estimate} ({case.label})" if case.label else str(case.estimate)
            for case in cases
        )
    values = pd.Series([case.estimate.value for case in cases]).dropna()
    if values.empty:
        return f"undefined in {len(cases)} cases"
    ends = span(values, digits=3)
    if len(values) < len(cases):
        return f"{ends} in {len(values)} of {len(cases)} cases, and undefined in the rest"
    return f"{ends} in {len(cases)} cases"
