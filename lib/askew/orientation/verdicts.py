"""From a study's tables to verdicts: `claims.measure`, with what this paper knows of its runs."""

from collections.abc import Callable
from typing import Any, get_args

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from askew.claims.claim import Claim, Claims
from askew.claims.findings import Finding, Measure, every, revised, under_readings
from askew.claims.measure import Design, Keys, Quantity, measure
from askew.metrics.correlation import pearson
from askew.metrics.intervals import jackknife, logit
from askew.metrics.seeds import SEEDS, SYMBOLS
from askew.orientation import wording
from askew.orientation.setup import Condition, Control
from askew.orientation.stimuli.objects import Named, key
from askew.orientation.study import AIRPLANES, Study
from askew.orientation.tables import KEYS, RUN, keys
from askew.prose import listed
from askew.trainers.networks.architectures import NARROW

_KNOWN = {
    "category": get_args(Named),
    "tested_category": get_args(Named),
    "transfer": (False, True),
    "family": tuple(NARROW),
    "control": get_args(Control),
    "seed": tuple(SEEDS),
}


class Judge:
    """Tests quantities on a study's runs, by the pilot's rule and by the protocol's."""

    def __init__(self, study: Study) -> None:
        self.study = study
        has_protocol = study.is_planned and study.setup.scale != "paper"
        awaited = pd.DataFrame(map(keys, study.awaited), columns=KEYS) if has_protocol else None
        self._design = Design(self._label, _KNOWN, awaited, keys(AIRPLANES))

    def _label(self, given: Keys) -> str:
        if not given:
            return ""
        tested = given["tested_category"] if given["transfer"] else None
        condition = Condition(
            given["seed"], given["category"], tested, given["family"], given["control"]
        )
        return f"{wording.experiment(self.study.setup, condition)} at {SYMBOLS[condition.seed]}"

    def largest(self, table: pd.DataFrame) -> pd.DataFrame:
        """The rows at the largest N, indexed by run."""
        return table[self.study.counts[-1] == table.N].set_index(RUN)

    def ends(self, table: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The rows at the smallest and at the largest N, for the repeats that have both."""
        first = table[(self.study.counts[0] == table.N) & (len(self.study.counts) > 1)]
        first, last = first.set_index(RUN), self.largest(table)
        return first[first.index.isin(last.index)], last[last.index.isin(first.index)]

    def over_n(self, values: "pd.Series[float]", how: str) -> "pd.Series[float]":
        """Each run's "mean", "min" or "max" over all other levels. One NaN leaves it undefined."""
        runs = values.groupby(RUN, sort=False)
        return runs.agg(how).where(runs.count() == runs.size())

    def readings(self, scores: pd.DataFrame, test: Callable[[pd.DataFrame], Finding]) -> Finding:
        """A test of invariance scores, under the code's reading and the text's."""
        readings = wording.READINGS.items()
        return under_readings(
            {name: test(scores[scores.reading == each]) for each, name in readings}
        )

    def measure(self, what: str, values: "pd.Series[float]", **options: Any) -> Quantity:
        """See `askew.claims.measure.measure`."""
        return measure(what, values, design=self._design, **options)

    def contrast(
        self, what: str, first: "pd.Series[float]", second: "pd.Series[float]", **options: Any
    ) -> Quantity:
        """One accuracy less another. The confirmation tests its sign on the logit scale."""
        return self.measure(what, first - second, logits=logit(first) - logit(second), **options)

    def same_pattern(self, networks: pd.DataFrame, **chosen: Any) -> Finding:
        """Figure 3's: the band beats the holes, and gains with N."""
        at_most, (few, many) = self.largest(networks), self.ends(networks)
        what = "accuracy in the band less that in the holes, at the largest N,"
        stands_out = self.contrast(what, at_most.band, at_most.holes, **chosen)
        what = "the gain in the band's accuracy, from the smallest N to the largest,"
        return every(
            stands_out.above(0), self.contrast(what, many.band, few.band, **chosen).above(0)
        )

    def correlation(self, what: str, table: pd.DataFrame, x: str, y: str, above: float) -> Finding:
        """Whether r between two columns passes a threshold.

        The pilot takes r within each repeat of each condition. The confirmation takes it across
        all experiments, as the paper does, and gets its interval by leaving out a repeat at a time.
        """

        def r(points: pd.DataFrame) -> float:
            return (
                pearson(points[x], points[y], 3)
                if points[[x, y]].notna().all(axis=None)
                else np.nan
            )

        own = (
            table.groupby(RUN, sort=False)[[x, y]].apply(r)
            if len(table)
            else table.set_index(RUN)[x]
        )
        first = self.measure(f"{what}, over N and both sets,", own).above(above)
        points = table[(table.stage == "confirmation") & ~table.lent]
        units = points.groupby(RUN).ngroup().to_numpy(int)

        def kept(chosen: NDArray[np.bool_]) -> float:
            return r(points[chosen[units]])

        count = len(set(units))
        index = pd.MultiIndex.from_product(
            [["confirmation"], [bool(points.undertrained.any())], range(count)],
            names=["stage", "undertrained", "repeat"],
        )
        # On Fisher's scale, r is nearly normal.
        z = jackknife(lambda chosen: np.arctanh(kept(chosen)) - np.arctanh(above), count)
        across = self.measure(
            f"{what}, across all experiments,",
            pd.Series(jackknife(kept, count), index),
            logits=pd.Series(z, index),
            scale="Fisher's scale",
        )
        return revised(first, across.above(above))

    def mean_of_parts(self, what: str, values: "pd.Series[float]", above: float) -> Finding:
        """Whether a mean over a network's parts, which the index's last level names, passes a bar.

        The pilot has one network, and takes its parts as the sample. The confirmation takes runs.
        """
        rows, parts = values.rename("value").reset_index(), f"{values.index.names[-1]}s"
        first = rows[(rows.stage == "pilot") & (rows.repeat == 1)]
        pilot = Measure(
            f"{what}, with one network's {parts} as the sample,",
            {"one network": list(first.value)},
            undertrained=frozenset(["one network"] if first.undertrained.any() else []),
        )
        means = values.groupby(RUN, sort=False).mean()
        later = self.measure(f"{what}, as a mean over {parts},", means)
        return revised(pilot.above(above), later.above(above))

    def claims(self, *claims: Claim) -> Claims:
        """The claims' cards, which name the objects and networks of the study's runs."""
        runs = [spec.run for spec in self.study.runs]
        used = dict.fromkeys(
            each for run in runs for each in (key(run.category), run.tested_category)
        )
        networks = listed(dict.fromkeys(run.recipe.title for run in runs))
        objects = listed(wording.OBJECTS[each] for each in used if each)
        size = self.study.setup.sizes.image_size
        evidence = f"{objects} at {size} px, with the {networks}" if runs else "no runs"
        return Claims(self.study.setup.scale, evidence, *claims)
