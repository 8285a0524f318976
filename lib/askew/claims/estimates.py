"""Means over repeats, with their 95% intervals."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

CONFIDENCE = 0.95


@dataclass(frozen=True)
class Spread:
    """How much single runs vary."""

    sd: float
    degrees_of_freedom: int

    @classmethod
    def pooled(cls, groups: Iterable[Sequence[float]]) -> "Spread | None":
        """Over the groups that are repeated and defined. None if there is no such group."""
        usable = [each for each in groups if len(each) > 1 and np.isfinite(each).all()]
        if not usable:
            return None
        freedom = sum(len(each) - 1 for each in usable)
        squares = sum(len(each) * float(np.var(each)) for each in usable)
        return cls(math.sqrt(squares / freedom), freedom)


@dataclass(frozen=True)
class Estimate:
    value: float  # NaN if any repeat leaves it undefined, as no run is ever dropped
    margin: float  # half the width of the interval; NaN if there is no spread to go by
    repeats: int

    @classmethod
    def of(cls, values: Sequence[float], borrowed: Spread | None = None) -> "Estimate":
        """Student's interval. A single run takes the borrowed spread in place of its own."""
        spread = Spread.pooled([values]) if len(values) > 1 else borrowed
        margin = math.nan
        if spread:
            quantile = stdtrit(spread.degrees_of_freedom, (1 + CONFIDENCE) / 2)
            margin = float(quantile) * spread.sd / math.sqrt(len(values))
        finite = np.isfinite(values).all()
        return cls(float(np.mean(values)) if finite else math.nan, margin, len(values))

    def __str__(self) -> str:
        if math.isnan(self.value):
            return "undefined"
        return f"{self.value:z.3f}" + (f" ± {self.margin:.3f}" if self.margin > 0 else "")
