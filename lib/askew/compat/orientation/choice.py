"""Accuracy when the choice is among all 50 instances, and when it is among the ten tested ones."""

from collections.abc import Sequence

import pandas as pd

from askew.compat.orientation import pattern, tables
from askew.compat.orientation.grid import Study
from askew.compat.orientation.results import Result

CHOICES = {"correct": "Among all", "correct_among_tested": "Among the tested"}
ZONES = {"near": "Near the seed", "band": "The band", "holes": "The holes"}
BETS = "Errors that name a fully-seen instance"
CLEARLY = 1.5  # times chance


def by_zone(results: Sequence[Result]) -> pd.DataFrame:
    """For runs that share a seed."""
    views = pd.concat(
        result.tested.assign(bet=result.tested.predicted.isin(result.run.fully_seen_instances))
        for result in results
    )
    zones = pattern.of_tested(results)
    table = views.groupby(zones)[list(CHOICES)].mean().rename(columns=CHOICES)
    table[BETS] = views.bet.where(~views.correct).astype(float).groupby(zones).mean()
    return table.reindex(list(ZONES)).rename(index=ZONES).reset_index(names="Zone")


def verdict(zones: pd.DataFrame, results: Sequence[Result]) -> str:
    """What the table of `by_zone` says about the holes."""
    holes = zones.set_index("Zone").loc[ZONES["holes"]]
    among_all, among_ten = holes[list(CHOICES.values())]
    if holes.isna().any():
        return "The holes hold no test image or no error, so they can't answer the question."
    run = results[0].run
    rivals = run.fully_seen / (run.instances - 1)
    answer = (
        "**So the network is not blind there:** it can partly tell the tested apart"
        if among_ten >= CLEARLY / run.tested
        else "**So it may well be blind there:** it can hardly tell the tested apart"
    )
    return (
        f"In the holes, accuracy is {among_all * run.instances:.1f} times chance among all, and "
        f"{among_ten * run.tested:.1f} times chance among the tested. {answer} (we ask for "
        f"{CLEARLY} times chance). Of its errors there, {holes[BETS]:.1%} name a fully-seen "
        f"instance; errors spread evenly would do so {rivals:.1%} of the time."
    )


def trends(study: Study) -> pd.DataFrame:
    """OoD accuracy under both choices, as one table of `tables` with a choice as its Experiment."""
    return pd.concat(
        tables.ood_accuracies(study, column).assign(Experiment=name)
        for column, name in CHOICES.items()
    )
