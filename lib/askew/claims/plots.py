"""A test's intervals against its threshold, as places along a strip for the card to draw."""

import math
from dataclasses import dataclass

import numpy as np

from askew.claims.findings import Case, Finding


@dataclass(frozen=True)
class Row:
    """Places are percentages of the strip's width, and NaN where there is nothing to draw."""

    case: Case
    start: float
    middle: float
    end: float
    claimed: tuple[float, float]  # where the interval must lie for the case to hold


def rows(finding: Finding) -> list[Row]:
    """On one scale, which is the tested one, and takes in every interval and threshold."""
    tested = [case.logits or case.estimate for case in finding.cases]
    points = np.array([(each.ends[0], each.value, each.ends[1]) for each in tested])
    bounds = np.array([case.bounds for case in finding.cases])
    known = [each for each in [*points.flat, *bounds.flat] if math.isfinite(each)] or [0]
    low, high = min(known), max(known)
    ends = low - 0.08 * (high - low or 1), high + 0.08 * (high - low or 1)
    places, sides = (np.interp(each, ends, [0, 100]).round(1) for each in (points, bounds))
    return [
        Row(case, start, middle, end, (left, right))
        for case, (start, middle, end), (left, right) in zip(
            finding.cases, places, sides, strict=True
        )
    ]
