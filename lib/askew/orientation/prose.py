"""Sentences that are computed, so that they stay true when parameters change."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pandas as pd

from askew.orientation.pattern import Pattern
from askew.orientation.results import CONVERGED, Result, accuracies
from askew.orientation.setup import Condition, Setup
from askew.orientation.specs import Training
from askew.page import Prose, listed
from askew.shapes import INSTANCES
from askew.training.architectures import FULL_SIZE, TITLES


def scale_note(setup: Setup, runs: Sequence[Training] = ()) -> Prose:
    """The page's scale, and how its runs (or the scale's usual one) fall short of the paper's."""
    repeats = 1 + max(run.repeat for run in runs) if runs else None
    runs = runs or [setup.run(Condition(), 40)]
    paper = Setup("paper").run(Condition(), 40)
    narrow = [each for run in runs if FULL_SIZE[each := run.recipe.architecture] != each]
    shrunk = []
    if (size := setup.sizes.image_size) < paper.imaging.image_size:
        shrunk.append(f"images are {size} px wide, not {paper.imaging.image_size}")
    if (views := setup.sizes.views_per_instance) < paper.views_per_instance:
        shrunk.append(
            f"a run trains on {INSTANCES * views:,} images, "
            f"not {INSTANCES * paper.views_per_instance:,}"
        )
    if narrow:
        stand_ins = listed(
            dict.fromkeys(f"a {TITLES[each]} for {TITLES[FULL_SIZE[each]]}" for each in narrow)
        )
        shrunk.append(f"we use {stand_ins}")
    if short := sorted(
        run.recipe.epochs for run in runs if run.recipe.epochs < paper.recipe.epochs
    ):
        span = f"{short[0]} to {short[-1]}" if short[0] < short[-1] else short[0]
        shrunk.append(
            f"training lasts {span} epoch{'s' * (short[-1] > 1)}, not {paper.recipe.epochs} or more"
        )
    if repeats and repeats < 5:
        shrunk.append(
            f"an experiment has {'one run' if repeats == 1 else f'up to {repeats} runs'}, not five"
        )
    note = f"> **Scale: `{setup.scale}`.** "
    if setup.scale == "smoke":
        note += "This only checks that the code runs, and **proves nothing about the papers**. "
    return Prose(
        note
        + (
            f"Against the paper, {'; '.join(shrunk)}."
            if shrunk
            else "Nothing is smaller than in the paper."
        )
    )


def interval(low: float, high: float) -> str:
    """A range of angles, with π where it fits."""
    names = {np.pi: "π", np.pi / 2: "π/2"}
    return " to ".join(
        "−" * (end < 0) + names.get(abs(end), f"{abs(end):g}") for end in (low, high)
    )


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


def by_count(means: "pd.Series[float]") -> str:
    """What a measure does, given its value at each N."""
    values = listed(f"{value:.3f} at N = {count}" for count, value in means.items())
    return f"{course(list(means))} as N grows: it is {values}" if len(means) > 1 else f"is {values}"


def trend(results: Sequence[Result]) -> str:
    """OoD accuracy by N, for runs of one condition."""
    means = accuracies(results).groupby("N")["Tested, OoD"].mean()
    return f"OoD accuracy {by_count(means)}. Chance is {1 / INSTANCES:.2f}."


def pattern(results: Sequence[Result]) -> str:
    """Whether in-plane turns stand out, at the largest N among runs of one condition."""
    count = max(result.run.fully_seen for result in results)
    found = Pattern.of([result for result in results if result.run.fully_seen == count])
    if np.isnan([found.near, found.band, found.holes]).any():
        return f"At N = {count}, a zone holds no test image, so the zones can't be compared."
    figure = "The figure 8 with its two holes" if results[0].run.seed == "alpha" else "The band"
    return (
        f"At N = {count}, accuracy is {found.near:.3f} near the seed, {found.band:.3f} in the band "
        f"and {found.holes:.3f} in the holes. "
        f"**{figure} {'stands out' if found.band_stands_out else 'does not stand out'}.**"
    )


def convergence(results: Sequence[Result]) -> str:
    lowest = min(result.fully_seen_accuracy for result in results)
    if short := sum(result.undertrained for result in results):
        return (
            f"**{short} of the {len(results)} networks stay under {CONVERGED} on their fully-seen "
            f"instances** (the lowest is at {lowest:.3f}), and are marked as undertrained. "
            "Such a network hides the effect, so it says little about the paper."
        )
    return f"Accuracy on the fully-seen instances is {lowest:.3f} or more: the task was learned."
