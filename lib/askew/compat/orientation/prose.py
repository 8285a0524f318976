"""Sentences that are computed, so that they stay true when parameters change."""

from collections.abc import Sequence

import numpy as np

from askew.compat.orientation.pattern import Pattern
from askew.compat.orientation.results import Result, accuracies
from askew.orientation.specs import CONVERGED
from askew.orientation.wording import by_count
from askew.page import listed


def trend(results: Sequence[Result]) -> str:
    """OoD accuracy by N, for runs of one condition."""
    means = accuracies(results).groupby("N")["Tested, OoD"].mean()
    return f"OoD accuracy {by_count(means)}. Chance is {1 / results[0].run.instances:.2g}."


def pattern(results: Sequence[Result]) -> str:
    """Whether in-plane turns stand out, at the largest N among runs of one condition."""
    count = max(result.run.fully_seen for result in results)
    found = Pattern.of([result for result in results if result.run.fully_seen == count])
    zones = {"near the seed": found.near, "in the band": found.band, "in the holes": found.holes}
    scores = [f"{value:.3f} {zone}" for zone, value in zones.items() if not np.isnan(value)]
    sentence = f"At N = {count}, accuracy is {listed(scores)}."
    if empty := [zone for zone, value in zones.items() if np.isnan(value)]:
        return f"{sentence} No test image lies {' or '.join(empty)}."
    figure = "The figure 8 with its two holes" if results[0].run.seed == "alpha" else "The band"
    verdict = "stands out" if found.band_stands_out else "does not stand out"
    return f"{sentence} **{figure} {verdict}.**"


def convergence(results: Sequence[Result]) -> str:
    lowest = min(result.fully_seen_accuracy for result in results)
    if short := sum(result.undertrained for result in results):
        return (
            f"**{short} of the {len(results)} networks stay under {CONVERGED} on their fully-seen "
            f"instances** (the lowest is at {lowest:.3f}), and are marked as undertrained. "
            "Such a network hides the effect, so it says little about the paper."
        )
    return f"The task was learned: the lowest accuracy on fully-seen instances is {lowest:.3f}."
