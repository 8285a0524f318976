"""Phrases that follow the numbers, for both papers' computed sentences."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import pandas as pd

from askew.runs.scales import Scale


@dataclass(frozen=True)
class Prose:
    """Markdown with computed numbers in it."""

    text: str

    def _repr_markdown_(self) -> str:
        return subscripted(self.text)


def listed(items: Iterable[object]) -> str:
    """As in "a, b and c"."""
    words = list(map(str, items))
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def scale_heading(scale: Scale) -> str:
    """How the note at the top of each page begins."""
    warning = "This only checks that the code runs, and **proves nothing about the papers**. "
    return f"> **Scale: `{scale}`.** " + warning * (scale == "smoke")


def subscripted(html: str) -> str:
    """τI, τL, τtotal and a0, as they are set in print."""
    return re.sub(r"\b(τ|a(?=0))(I|L|total|0)\b", r"\1<sub>\2</sub>", html)


def span(values: "pd.Series[float]", digits: int = 2) -> str:
    ends = values.min(), values.max()
    return " to ".join(dict.fromkeys(f"{value:z.{digits}f}" for value in ends))


def course(values: Sequence[float]) -> str:
    """How a sequence of two or more values moves."""
    steps = [after - before for before, after in pairwise(values)]
    if all(step > 0 for step in steps):
        return "rises" + " at every step" * (len(steps) > 1)
    if all(step < 0 for step in steps):
        return "falls" + " at every step" * (len(steps) > 1)
    if min(steps) < 0 < max(steps):
        return "moves both ways"
    return "rises or " * (max(steps) > 0) + "falls or " * (min(steps) < 0) + "stays level"
