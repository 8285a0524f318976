"""The trained pairs as a chapter meets them: their table, its means, and the tests of claims."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from askew.claims.claim import Claim, Claims
from askew.claims.findings import Finding
from askew.claims.measure import Design, Quantity, measure
from askew.errors import InputError
from askew.metrics import tolerance
from askew.perspective import authors, tables, verdicts, wording
from askew.perspective.data.public import Public
from askew.perspective.setup import DESIGNS, FAMILIES, Setup
from askew.prose import listed, span
from askew.renderers.geometry import DISTORTIONS, SEVERITIES
from askew.runs import store
from askew.trainers.networks import priors

# Under this a0, a network didn't learn its task. Other data are harder than Fashion-MNIST.
LEARNED_FASHION, LEARNED_OTHER = 0.83, 0.5
# Under this many times chance, an accuracy has too little room left to fall.
FLOOR = 2

# The index levels that tell repeats apart. See `claims.measure` for `lent`.
REPEAT = ["lent", "repeat"]
_CONDITION = ["design", "distortion", "severity"]
_LINKS = {"distortion": " under ", "severity": " at severity "}
_KNOWN: dict[str, Sequence[Any]] = {
    "design": DESIGNS,
    "family": list(FAMILIES.values()),
    "distortion": DISTORTIONS,
    "severity": SEVERITIES,
}


class PairedStudy:
    """Its methods take the rows that a chapter has chosen, with any columns that it has added."""

    def __init__(self, setup: Setup) -> None:
        self.setup = setup

    def table(self) -> pd.DataFrame:
        """`tables.paired`, with each design's `family` and the `sigma` that the paper quotes."""
        return _described(self._accuracies)

    def retested(self, off_axis: float) -> pd.DataFrame:
        """`table`, with the restricted networks tested at another off-axis size."""
        pairs = [replace(pair, restricted=pair.shifted(off_axis)) for pair in self.setup.pairs()]
        usual = self.table()
        return usual.assign(restricted=tables.paired(pairs).restricted.fillna(usual.restricted))

    # What a page shows

    def labelled(self, table: pd.DataFrame) -> pd.DataFrame:
        """With labels in place of keys, and repeats counted from 1."""
        labels = {key: table[key].map(self._labels(key)) for key in table if self._labels(key)}
        numbers = {"repeat": table["repeat"] + 1} if "repeat" in table else {}
        return table.assign(**labels, **numbers).rename(columns=wording.HEADINGS)

    def means(self, rows: pd.DataFrame, *keys: str) -> pd.DataFrame:
        """Each measure's mean for each value of the keys, with labels in the index."""
        table = self.labelled(tolerance.means(rows, keys).reset_index())
        return table.set_index([wording.HEADINGS.get(key, key) for key in keys])

    def summary(self, rows: pd.DataFrame, key: str, measures: Sequence[str]) -> pd.DataFrame:
        """`tolerance.summary` for each `measure`, labelled, and with the `paper`'s value."""
        printed = authors.tolerances(key, self.setup.designs).reindex(columns=measures)
        parts = (
            tolerance.summary(rows, [key], each)
            .set_index(key, drop=False)
            .rename_axis(None)
            .assign(measure=each, paper=lambda part, each=each: part[key].map(printed[each]))
            for each in measures
        )
        return self.labelled(pd.concat(parts))

    def first(self, rows: pd.DataFrame, measure: str, *keys: str, lowest: bool = False) -> str:
        """What has the highest mean, with a warning if the repeats leave its lead in doubt."""
        means = tolerance.means(rows, keys)[measure]
        if means.isna().any():
            return "undefined"
        best = means.idxmin() if lowest else means.idxmax()
        leader = dict(zip(keys, np.atleast_1d(np.array(best)).tolist(), strict=True))
        lead = self.ranks(self.by_repeat(rows, *keys)[measure], lowest=lowest, **leader)
        return self._case(leader) + " (too close to be sure)" * (lead.verdict == "inconclusive")

    @property
    def footnote(self) -> str:
        """What the mark on a name means, if any has one."""
        return bool(self._usual.unmatched.any()) * (
            f"\n\n{wording.MARK.strip()} marks a network whose regimes differ by over "
            f"{tolerance.MATCHED} on undistorted images, in one repeat or more. Its τI and τL then "
            "hold a difference that has nothing to do with perspective."
        )

    # What a claim is tested on

    def by_repeat(self, rows: pd.DataFrame, *keys: str, six: bool = False) -> pd.DataFrame:
        """Each measure's mean for each repeat and value of the keys, ready for `measure`.

        With `six`, it is of the paper's six designs, and empty unless the study has them all.
        """
        if rows.empty:
            raise InputError("No row was chosen. Check the keys that chose them.")
        rows = pd.concat([rows.assign(lent=False), *self._lenders(rows)], ignore_index=True)
        return tolerance.means(self._six(rows) if six else rows, [*REPEAT, *keys])

    def by_architecture(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Each measure's mean for each of the paper's six designs. Empty unless all are run."""
        return tolerance.means(self._six(rows), ["design"])

    def measure(self, what: str, values: "pd.Series[float]", **keys: Any) -> Quantity:
        """`claims.measure`. No test concludes anything if a diverse network didn't learn."""
        flagged = pd.concat({self.undertrained: values}, names=["undertrained"])
        return measure(what, flagged, design=Design(self._case, _KNOWN), **keys)

    def ranks(self, values: "pd.Series[float]", lowest: bool = False, **leaders: Any) -> Finding:
        """Whether what the keywords choose is above each other case, in the measure so named."""
        name = wording.QUANTITIES.get(str(values.name), str(values.name))
        cases = product(*(np.atleast_1d(each) for each in leaders.values()))
        who = listed(self._case(dict(zip(leaders, each, strict=True))) for each in cases)
        lead = self.measure(
            f"{name} for {who}, less that for each other one,", differences(values, **leaders)
        )
        own = values[~values.index.get_level_values("lent")]
        means = own.groupby(list(leaders)).agg(tolerance.mean)
        chosen = _chosen(means.index.to_frame(), leaders)
        ours = (
            f"{name[0].upper()}{name[1:]} is {span(means[chosen], 3)} for {who}, and "
            f"{span(means[~chosen], 3)} for the others"
        )
        finding = lead.below(0) if lowest else lead.above(0)
        return verdicts.told(finding, ours if means.notna().all() else "")

    def of_named_networks(self, finding: Finding) -> Finding:
        """For a ranking of the paper's very networks, which narrow ones can't test."""
        if all(self.setup.network(each) == each for each in DESIGNS):
            return finding
        why = "the claim is about full-size networks, and ours only stand in for them"
        return verdicts.not_comparable(finding, why)

    def judge(self, what: str, interval: verdicts.Interval, **bounds: float) -> Finding:
        """`verdicts.judged`, which concludes nothing if a diverse network didn't learn."""
        return verdicts.judged(what, interval, self.undertrained, **bounds)

    @property
    def undertrained(self) -> bool:
        return bool(self._usual.a0.min() < self.learned_bar)

    @property
    def learned_bar(self) -> float:
        data = self.setup.data
        fashion = isinstance(data, Public) and data.name == "fashion_mnist"
        return LEARNED_FASHION if fashion else LEARNED_OTHER

    def claims(self, *claims: Claim) -> Claims:
        """Those whose test was revised after the data are marked so."""
        return Claims(self.setup.scale, self.evidence, *map(verdicts.marked, claims))

    @property
    def evidence(self) -> str:
        data = self.setup.data
        return f"{data.title} at {data.image_size} px, with {self.setup.networks}"

    def _six(self, rows: pd.DataFrame) -> pd.DataFrame:
        return rows[rows.design.isin(DESIGNS) & (set(DESIGNS) <= set(self.setup.designs))]

    @cached_property
    def _accuracies(self) -> pd.DataFrame:
        return tables.paired(self.setup.pairs())

    @cached_property
    def _usual(self) -> pd.DataFrame:
        return tolerance.decompose(self.table())

    @cached_property
    def _published(self) -> pd.DataFrame:
        accuracies = tables.paired(Setup("small").pairs(), store.published)
        return tolerance.decompose(_described(accuracies))

    def _lenders(self, rows: pd.DataFrame) -> list[pd.DataFrame]:
        """A single run at the published scale borrows the spread of the published repeats.

        They lend only the measures that the chapter has left as they were.
        """
        if self.setup.scale != "small" or self.setup.sizes.repeats > 1:
            return []
        usual = rows[_CONDITION].merge(self._usual, how="left")
        changed = [
            name
            for name in usual.select_dtypes("float")
            if name in rows and not np.allclose(rows[name], usual[name], equal_nan=True)
        ]
        lenders = self._published.merge(rows[["distortion", "severity"]].drop_duplicates())
        return [lenders.drop(columns=changed).assign(lent=True)]

    def _network(self, design: str) -> str:
        return wording.network(self.setup.network(design))

    def _labels(self, key: str) -> Mapping[str, str]:
        if key != "design":
            return wording.LABELS.get(key, {}) if key in wording.HEADINGS else {}
        unmatched = self._usual.groupby("design").unmatched.any()
        return {each: self._network(each) + wording.MARK * mark for each, mark in unmatched.items()}

    def _case(self, keys: Mapping[str, Any]) -> str:
        """As in "Tilt less Pan"."""
        sides: dict[bool, list[str]] = {}
        for level, value in keys.items():
            key = level.removesuffix("_other")
            label = self._network(value) if key == "design" else self._labels(key).get(value, value)
            side = sides.setdefault(key != level, [])
            side += [_LINKS.get(key, ", ") * bool(side), str(label)]
        return " less ".join("".join(side) for side in sides.values())


def differences(values: "pd.Series[float]", **leaders: Any) -> "pd.Series[float]":
    """Within each repeat: each value that the keywords choose, less each other value.

    The other's keys are the index levels that end in `_other`.
    """
    rows = values.rename("value").reset_index()
    keys = [name for name in values.index.names if name not in REPEAT]
    chosen = _chosen(rows[keys], leaders)
    both = rows[chosen].merge(rows[~chosen], on=REPEAT, suffixes=("", "_other"))
    both = both.set_index([*REPEAT, *keys, *(f"{key}_other" for key in keys)])
    return both.value - both.value_other


def _chosen(rows: pd.DataFrame, keys: Mapping[str, Any]) -> "pd.Series[bool]":
    chosen = pd.Series(True, rows.index)
    for key, wanted in keys.items():
        if key not in rows:
            raise InputError(f"There is no key {key!r}. Choose from {', '.join(rows)}.")
        known = dict.fromkeys([*_KNOWN.get(key, ()), *rows[key]])
        if unknown := [each for each in np.atleast_1d(wanted).tolist() if each not in known]:
            raise InputError(f"No condition has {key}={unknown[0]!r}. There are {listed(known)}.")
        chosen &= rows[key].isin(np.atleast_1d(wanted))
    return chosen


def _described(accuracies: pd.DataFrame) -> pd.DataFrame:
    return accuracies.assign(
        family=accuracies.design.map(FAMILIES | priors.FAMILIES).fillna("other"),
        sigma=accuracies.design.map(authors.NETWORKS.sigma),
    )
