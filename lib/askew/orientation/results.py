"""Trained networks as chapters meet them, with their accuracies."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from askew.metrics.seeds import SEEDS, SYMBOLS, Region
from askew.orientation.outcomes import fully_seen, ood_accuracy, outcomes, tested
from askew.orientation.specs import Predictions, Training
from askew.runs import local
from askew.runs.record import Record

# Under this accuracy on its fully-seen instances, a network counts as undertrained.
CONVERGED = 0.95


@dataclass(frozen=True)
class Result:
    """One trained network, and what it answered."""

    spec: Predictions
    training: Record
    predictions: Record

    @property
    def run(self) -> Training:
        return self.spec.run

    @property
    def seed(self) -> Region:
        return SEEDS[self.run.seed]

    @cached_property
    def views(self) -> pd.DataFrame:
        return outcomes(self.spec, self.predictions)

    @cached_property
    def tested(self) -> pd.DataFrame:
        return tested(self.views)

    @cached_property
    def fully_seen(self) -> pd.DataFrame:
        return fully_seen(self.views)

    @property
    def ood_accuracy(self) -> float:
        return ood_accuracy(self.tested, self.seed)

    @property
    def seed_accuracy(self) -> float:
        """Of the tested instances, on new views inside the seed."""
        return float(self.views.correct[~self.views.everywhere & self.views.tested].mean())

    @property
    def fully_seen_accuracy(self) -> float:
        return float(self.fully_seen.correct.mean())

    @property
    def undertrained(self) -> bool:
        return self.fully_seen_accuracy < CONVERGED


def load(specs: Sequence[Predictions]) -> list[Result]:
    """The results of these specs. Whatever is missing is trained first."""
    records = local.load(specs)
    return [Result(spec, records[spec.run], records[spec]) for spec in specs]


def accuracies(results: Sequence[Result]) -> pd.DataFrame:
    """A row for each run."""
    return pd.DataFrame(
        {
            "Seed": SYMBOLS[result.run.seed],
            "N": result.run.fully_seen,
            "Repeat": result.run.repeat + 1,
            "Fully-seen instances": result.fully_seen_accuracy,
            "Tested, in the seed": result.seed_accuracy,
            "Tested, OoD": result.ood_accuracy,
        }
        for result in results
    )
