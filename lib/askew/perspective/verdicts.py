"""The tests that are particular to this paper, and the list of those revised after the data.

A claim about architectures takes the architecture as its unit. More repeats of six networks would
say more about those six, and nothing more about networks in general.
"""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import pandas as pd

from askew.claims.claim import Claim
from askew.claims.findings import (
    UNDEFINED,
    UNDERTRAINED,
    Case,
    Finding,
    Verdict,
    every,
    judge,
    under_readings,
    worst,
)
from askew.metrics import tolerance
from askew.metrics.intervals import Estimate, Spread
from askew.perspective.wording import number
from askew.trainers.networks import priors

SIGNIFICANCE = 0.05
MANY_REPEATS = 8  # more than any scale has


class Revision(NamedTuple):
    claims: tuple[str, ...]
    first: Verdict  # of the published runs, under the test that was written before them
    reason: str


REVISIONS = [
    Revision(
        ("P3", "P4", "P32"),
        "fails",
        "They rank particular full-size networks, and ours only stand in for those. They are now "
        "tested only where the full-size networks are trained.",
    ),
    Revision(
        ("P15",),
        "holds",
        "Learned tolerance is total less innate tolerance, so subtraction alone makes the two "
        "correlate negatively. The correlation must now be lower than 95% of those that come from "
        "shuffling the totals among the networks.",
    ),
    Revision(
        ("P17", "P18"),
        "holds",
        "They are about architectures, but their intervals were over repeats of the same six "
        "networks. The intervals are now over architectures.",
    ),
    Revision(
        ("P19", "P20"),
        "fails",
        "Their intervals were over repeats too, and are now over architectures. Their thresholds "
        "are unchanged.",
    ),
    Revision(
        ("P21",),
        "fails",
        "The paper says only that these networks *can* match convolutional ones, given enough "
        "data. A few that don't can't refute that, so the claim can now hold but not fail.",
    ),
    Revision(
        ("P22", "P25", "P28"),
        "fails",
        "They turn on the size of the off-axis shift, which the paper leaves open and we chose. "
        "Such a claim is now judged only if it is true at every size. We have several sizes for "
        "P22, and one for the other two.",
    ),
    Revision(("P23",), "holds", "It is now tested at every off-axis size, as its sibling P22 is."),
    Revision(
        ("P30",),
        "fails",
        "At the highest severities our restricted networks are near chance and can fall no "
        "further, so the gap has to narrow. The test now stops at the last severity at which each "
        "of them scores twice chance.",
    ),
]


def marked(claim: Claim) -> Claim:
    """With its first verdict, if its test was revised."""
    finding = claim.finding
    for revision in REVISIONS:
        if claim.id in revision.claims and finding.ours:
            mark = f"Test revised after the data; the first gave “{revision.first}”"
            # A card shows `ours` only for a single case.
            notes = [*finding.notes, *[f"{mark}."] * (len(finding.cases) != 1)]
            finding = replace(finding, ours=f"{finding.ours}. {mark}", notes=notes)
    return replace(claim, finding=finding)


# How a finding is put


def told(finding: Finding, ours: str = "", note: str = "") -> Finding:
    """With our result as a sentence, in which {} stands for the range of its cases."""
    if finding.verdict == "not run":
        return finding
    said = ours.replace("{}", re.sub(r" in \d+ cases$", "", finding.ours)) or finding.ours
    return replace(finding, ours=said, notes=[*finding.notes, *filter(None, [note])])


def all_of(*findings: Finding) -> Finding:
    return told(every(*findings), ". ".join(each.ours for each in findings))


def too_close(ranking: Finding) -> Finding:
    """Says so if a lead is too small for any likely number of repeats to decide."""

    def undecidable(lead: Estimate) -> bool:
        sd = lead.margin / Spread(1, lead.repeats - 1).margin(lead.repeats)
        return abs(lead.value) < Spread(sd, MANY_REPEATS - 1).margin(MANY_REPEATS)

    leads = [case.estimate for case in ranking.cases if case.verdict == "inconclusive"]
    close = [each for each in leads if each.repeats > 1 and undecidable(each)]
    if ranking.verdict != "inconclusive" or not close:
        return ranking
    closest = min(close, key=lambda each: abs(each.value))
    note = f"Too close to tell: one difference is {closest}, which even {MANY_REPEATS} repeats"
    return told(ranking, note=f"{note} would be unlikely to tell from 0.")


def not_comparable(finding: Finding, why: str) -> Finding:
    if finding.verdict == "not run":
        return finding
    cases = [case._replace(verdict="not comparable") for case in finding.cases]
    test = f"none, as {why}. The cases are those of this test: {finding.test}"
    return Finding("not comparable", test, finding.ours, cases)


def at_one_size(finding: Finding) -> Finding:
    return not_comparable(finding, "it turns on the off-axis size, which the paper leaves open")


def at_every_size(findings: Mapping[float, Finding], usual: float) -> Finding:
    """By off-axis size. The claim is judged only if it fails at none of them."""
    cases = [
        case._replace(label=f"shift of {size:.1%}, {case.label}")
        for size, each in findings.items()
        for case in each.cases
    ]
    verdict = worst(each.verdict for each in findings.values())
    split = ", ".join(f"“{each.verdict}” at {size:.1%}" for size, each in findings.items())
    whole = replace(findings[usual], verdict=verdict, cases=cases)
    whole = replace(whole, test=f"{whole.test}, at each off-axis size")
    return told(
        at_one_size(whole) if verdict == "fails" else whole,
        f"At our off-axis shift of {usual:.1%}: {whole.ours}",
        f"By the size of the shift, the test gives {split}.",
    )


def only_can(finding: Finding) -> Finding:
    """For a claim that something can happen. An example shows it, and a miss refutes nothing."""
    if finding.verdict != "fails":
        return finding
    cases = [
        case._replace(verdict="inconclusive") if case.verdict == "fails" else case
        for case in finding.cases
    ]
    missed = replace(finding, verdict="inconclusive", cases=cases)
    return told(missed, note="Ours fall short, which doesn't show that others must.")


def both_readings(means: pd.DataFrame, test: Callable[["pd.Series[float]"], Finding]) -> Finding:
    """A test of τI, which has two readings. If it flips between them, it is inconclusive."""
    first, second = test(means.innate), test(means.innate_own)
    readings = {"as the paper defines it": first, "over the network's own base": second}
    both = under_readings(readings)
    return replace(both, ours=first.ours)


# With the architecture as the unit


@dataclass(frozen=True)
class Interval(Estimate):
    """Its `repeats` are architectures. Its ends need not lie evenly around the value."""

    low: float
    high: float
    digits: int = 2

    @classmethod
    def over(cls, count: int, value: float, low: float, high: float) -> "Interval":
        return cls(value, math.nan, count, low, high)

    @property
    def ends(self) -> tuple[float, float]:
        return self.low, self.high

    def __str__(self) -> str:
        form = f"z.{self.digits}f"
        ends = f" (95% interval over architectures: {self.low:{form}} to {self.high:{form}})"
        return number(self.value, form) + ends * (not math.isnan(self.low))


def correlation(x: "pd.Series[float]", y: "pd.Series[float]") -> Interval:
    """Each Series has a value for each architecture."""
    r = tolerance.trend(x, y).r
    return Interval.over(len(x), r, *tolerance.fisher_interval(r, len(x)))


def made_up(means: pd.DataFrame) -> Interval:
    """The share of a lower τI that a higher τL makes up: minus the slope of one on the other."""
    x, y = means.innate, -means.learned
    return Interval.over(len(x), tolerance.trend(x, y).slope, *tolerance.slope_interval(x, y))


def lead(values: "pd.Series[float]", first: str, second: str) -> Interval:
    """One family's mean less another's, from the variants that both have."""
    differences = [
        value - values[design.replace(first, second, 1)]
        for design, value in values.items()
        if isinstance(design, str) and priors.FAMILIES[design] == first
    ]
    mean = Estimate.of(differences) if differences else Estimate(math.nan, math.nan, 0)
    return replace(Interval.over(mean.repeats, mean.value, *mean.ends), digits=3)


def judged(
    what: str,
    interval: Interval,
    undertrained: bool = False,
    above: float = -math.inf,
    below: float = math.inf,
) -> Finding:
    bound = f"above {above:g}" if math.isfinite(above) else f"below {below:g}"
    test = f"{what} is {bound}, with its whole 95% interval over architectures"
    if not interval.repeats:
        return Finding("not run", test)
    low, high = interval.low, interval.high
    verdict = judge(Estimate((low + high) / 2, (high - low) / 2, interval.repeats), above, below)
    verdict = "inconclusive" if undertrained else verdict
    notes = [UNDERTRAINED] * undertrained + [UNDEFINED] * math.isnan(interval.value)
    case = Case("", interval, verdict, bounds=(above, below))
    return Finding(verdict, test, str(interval), [case], notes)


def beyond_arithmetic(means: pd.DataFrame, undertrained: bool = False) -> Finding:
    """Whether τL falls as τI rises, by more than subtracting one from τtotal brings about."""
    what = "the correlation between innate and learned tolerance"
    finding = judged(what, correlation(means.innate, means.learned), undertrained, below=0)
    null = tolerance.by_arithmetic(means.innate, means.total)
    if finding.verdict == "holds" and not null.p <= SIGNIFICANCE:
        cases = [case._replace(verdict="inconclusive") for case in finding.cases]
        finding = replace(finding, verdict="inconclusive", cases=cases)
    test = f"{finding.test}; and it is lower than in 95% of the shuffles of total tolerance"
    ours = (
        f"r = {{}}. With the totals shuffled among the networks, r is typically "
        f"{number(null.typical, 'z.2f')}, and {number(null.p, '.1%')} of shuffles give one as low"
    )
    if finding.verdict == "holds":
        # A lower r means a tighter line, which need not be a steeper one.
        steeper = judged("", made_up(means), above=1)
        ours += (
            ". This shows a tighter line than the shuffles', not a steeper one. In them, learning "
            "makes up a share of 1 of a lower innate tolerance on average, and here "
            f"{steeper.ours}. Tested for a share above 1, the verdict is “{steeper.verdict}”"
        )
    return told(replace(finding, test=test), ours)
