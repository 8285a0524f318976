"""From a pandas Series to a verdict, for both papers.

The Series has a value for each run. Its index has a level `repeat`, and a level for each key that
tells conditions apart, such as `category` or `seed`. Three more levels are optional:

- `undertrained`: a network of the condition didn't learn its task, so nothing is concluded.
- `lent`: the row is never judged, and only lends its spread.
- `stage`: "pilot" or "confirmation". Each stage is judged by its own rule.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from askew.claims import protocol
from askew.claims.findings import Finding, Measure, brief
from askew.claims.protocol import Sample, Trial
from askew.errors import InputError
from askew.metrics.intervals import Spread

Keys = Mapping[str, Any]  # each key's value, or a list of values

_FLAGS = {"undertrained": False, "lent": False, "stage": "pilot"}
_RESERVED = {*_FLAGS, "repeat"}


def _plain_label(keys: Keys) -> str:
    return ", ".join(map(str, keys.values()))


@dataclass(frozen=True)
class Design:
    """What a paper knows of its conditions."""

    label: Callable[[Keys], str] = _plain_label  # what pages call a case; no verdict depends on it
    known: Mapping[str, Collection[Hashable]] | None = None  # by key, also values with no runs
    # With a protocol: a row for each condition whose confirmation is not all in.
    awaited: pd.DataFrame | None = None
    lenders: Keys | None = None  # conditions that lend their spread where no row is `lent`


def measure(
    what: str,
    values: "pd.Series[float]",
    *,
    design: Design | None = None,
    logits: "pd.Series[float] | None" = None,
    scale: str = "the logit scale",
    exact: bool = False,
    apart: Keys | None = None,
    **keys: Any,
) -> "Quantity":
    """`what` names the quantity. Keywords choose conditions, as in `seed=["alpha", "gamma"]`.

    `exact` is for a count, which repeats could not change. The rest is for a confirmation:
    `logits` is the value less its threshold on another `scale`, whose sign is tested in its place,
    and the conditions that `apart` chooses share no spread with the others.
    """
    design = design or Design()
    if "repeat" not in values.index.names:
        raise InputError(f"The index of {what!r} needs a level named repeat.")
    rows = values.astype(float).rename("value").reset_index()
    if logits is not None:
        rows["logits"] = logits.reindex(values.index).to_numpy(float)
    rows = rows.assign(**{name: usual for name, usual in _FLAGS.items() if name not in rows})
    levels = [str(name) for name in values.index.names if name not in _RESERVED]
    for chosen in keys, apart or {}:
        _check(chosen, rows[levels], design)
    return Quantity(what, rows, levels, design, keys, apart, exact, scale)


def _listed(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple | set) else [value]


def _check(keys: Keys, conditions: pd.DataFrame, design: Design) -> None:
    for key, wanted in keys.items():
        if key not in conditions:
            raise InputError(f"There is no key {key!r}. Choose from {', '.join(conditions)}.")
        known = [*(design.known or {}).get(key, ()), *conditions[key]]
        if unknown := [each for each in _listed(wanted) if each not in known]:
            choices = ", ".join(map(str, dict.fromkeys(known)))
            raise InputError(f"No condition has {key}={unknown[0]!r}. Choose from {choices}.")


def _matching(rows: pd.DataFrame, keys: Keys) -> "pd.Series[bool]":
    matches = pd.Series(True, rows.index)
    for key, wanted in keys.items():
        matches &= rows[key].isin(_listed(wanted))
    return matches


@dataclass(frozen=True, eq=False)
class Quantity:
    """What `measure` gives. Its tests are `above`, `below` and `within`."""

    what: str
    rows: pd.DataFrame
    levels: list[str]
    design: Design
    keys: Keys
    apart: Keys | None
    exact: bool
    scale: str
    baseline: Keys | None = None
    averaged: bool = False

    def above(self, threshold: float) -> Finding:
        return self._staged(self._pilot().above(threshold), threshold, math.inf)

    def below(self, threshold: float) -> Finding:
        return self._staged(self._pilot().below(threshold), -math.inf, threshold)

    def within(self, margin: float) -> Finding:
        """For a claim of no difference, which can hold only up to a margin."""
        return self._staged(self._pilot().within(margin), -margin, margin)

    def not_comparable(self) -> Finding:
        """For an absolute value from data that the paper doesn't name."""
        return self._labelled(self._pilot().not_comparable())

    def less(self, **keys: Any) -> "Quantity":
        """Each chosen condition, less the one condition that these keywords choose."""
        _check(keys, self.rows[self.levels], self.design)
        return replace(self, baseline=keys)

    def on_average(self) -> "Quantity":
        """The mean over the chosen conditions, which only a confirmation tests."""
        return replace(self, what=f"on average over the conditions, {self.what}", averaged=True)

    def _conditions(self, rows: pd.DataFrame) -> list[pd.DataFrame]:
        if not self.levels:
            return [rows] * (not rows.empty)
        return [each for _, each in rows.groupby(self.levels, sort=False, dropna=False)]

    def _chosen(self, stage: str, keys: Keys) -> list[pd.DataFrame]:
        rows = self.rows
        return self._conditions(rows[(rows.stage == stage) & ~rows.lent & _matching(rows, keys)])

    def _lenders(self, stage: str) -> list[pd.DataFrame]:
        rows = self.rows[self.rows.stage == stage]
        if rows.lent.any() or not self._can_lend:
            return self._conditions(rows[rows.lent])
        return self._conditions(rows[_matching(rows, self.design.lenders or {})])

    @property
    def _can_lend(self) -> bool:
        return self.design.lenders is not None and set(self.design.lenders) <= set(self.levels)

    def _label(self, condition: pd.DataFrame) -> str:
        return self.design.label({key: condition[key].iloc[0] for key in self.levels})

    def _pilot(self) -> Measure:
        """Its cases go by number, so that two with one label stay two."""
        chosen = self._chosen("pilot", self.keys)
        values = [each.set_index("repeat").value for each in chosen]
        others = [list(each.value) for each in self._lenders("pilot")]
        undertrained = [each.undertrained.any() for each in chosen]
        if self.baseline is not None:
            bases = self._chosen("pilot", self.baseline)
            base = bases[0] if bases else self.rows[:0]
            paired = (each.align(base.set_index("repeat").value, "inner") for each in values)
            values = [own - other for own, other in paired]
            undertrained = [each or base.undertrained.any() for each in undertrained]
            # A difference between two runs varies √2 times as much as one.
            others = [list(np.sqrt(2) * np.array(each)) for each in [base.value, *others]]
        return Measure(
            self.what,
            {str(number): list(each) for number, each in enumerate(values)},
            others,
            frozenset(str(number) for number, each in enumerate(undertrained) if each),
            self.exact,
        )

    def _labelled(self, finding: Finding) -> Finding:
        labels = [self._label(each) for each in self._chosen("pilot", self.keys)]
        cases = [case._replace(label=labels[int(case.label)]) for case in finding.cases]
        return replace(finding, cases=cases, ours=brief(cases))

    def _staged(self, pilot: Finding, low: float, high: float) -> Finding:
        first = Finding("not run", "none in the pilot") if self.averaged else self._labelled(pilot)
        if self.design.awaited is None:
            return first
        test = pilot.test + f", on {self.scale}" * ("logits" in self.rows)
        return replace(first, confirmation=protocol.decide(test, self._trials(), low, high))

    def _trials(self) -> list[Trial]:
        """The confirmation's cases; none while any run that they need is awaited."""
        awaited = self.design.awaited
        assert awaited is not None
        sought = [self.keys, *([self.baseline] if self.baseline is not None else [])]
        chosen, *bases = (self._chosen("confirmation", each) for each in sought)
        sought += [self.design.lenders or {}] * self._can_lend
        lacking = any(_matching(awaited, each).any() for each in sought)
        if lacking or not (chosen and all(bases)):
            return []
        # A lender that is judged too counts once.
        everything = pd.concat(
            [*chosen, *(each[0] for each in bases), *self._lenders("confirmation")]
        )
        pool = self._conditions(everything.drop_duplicates([*self.levels, "repeat"]))
        if self.averaged:
            return [self._trial("", [(1 / len(chosen), each) for each in chosen], pool)]
        less = [(-1.0, each[0]) for each in bases]
        return [self._trial(self._label(each), [(1.0, each), *less], pool) for each in chosen]

    def _trial(
        self, label: str, terms: list[tuple[float, pd.DataFrame]], pool: list[pd.DataFrame]
    ) -> Trial:
        """A weighted sum of conditions' means, with the spread of the conditions like them."""

        def side(condition: pd.DataFrame) -> bool:
            return bool(self.apart and _matching(condition, self.apart).all())

        # What each side adds to the variance of the sum, in units of one run's variance.
        shares: dict[bool, float] = defaultdict(float)
        for weight, each in terms:
            shares[side(each)] += weight**2 / len(each)

        def sample(column: str) -> Sample:
            spreads = [
                Spread.pooled(list(each[column]) for each in pool if side(each) == own)
                for own in shares
            ]
            return Sample(
                sum(weight * each[column].mean(skipna=False) for weight, each in terms),
                Spread.mixed(spreads, list(shares.values())),
                1 / sum(shares.values()),
                min(len(each) for _, each in terms),
            )

        return Trial(
            label,
            sample("value"),
            sample("logits") if "logits" in self.rows else None,
            any(each.undertrained.any() for _, each in terms),
        )
