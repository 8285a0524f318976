"""Sentences that are computed, so that they stay true when parameters change."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from askew.orientation.pattern import Pattern
from askew.orientation.results import CONVERGED, Result, accuracies
from askew.orientation.setup import Condition, Setup
from askew.orientation.specs import Training
from askew.page import Prose, listed
from askew.renderers.shapes import INSTANCES
from askew.trainers.networks.architectures import NARROW, TITLES
from askew.wording import course, scale_heading


def scale_note(setup: Setup, runs: Sequence[Training] = ()) -> Prose:
    """The page's scale, and how its runs (or the scale's usual one) fall short of the paper's."""
    note = scale_heading(setup.scale)
    if shrunk := "; ".join(_shortfalls(setup, runs)):
        return Prose(f"{note}Against the paper, {shrunk}.")
    return Prose(f"{note}Nothing is smaller than in the paper.")


def _shortfalls(setup: Setup, runs: Sequence[Training]) -> Iterator[str]:
    ours, paper = (each.run(Condition(), 40) for each in (setup, Setup("paper")))
    recipes = [run.recipe for run in runs or [ours]]
    if ours.imaging.image_size < paper.imaging.image_size:
        yield f"images are {ours.imaging.image_size} px wide, not {paper.imaging.image_size}"
    images, papers_images = (
        run.instances * run.views_per_instance
        for run in (runs[0] if runs and runs[0].instances != INSTANCES else ours, paper)
    )
    if images < papers_images:
        yield f"a run trains on {images:,} images, not {papers_images:,}"
    used = {recipe.architecture for recipe in recipes}
    if narrow := [
        f"a {TITLES[name]} for {TITLES[full]}" for full, name in NARROW.items() if name in used
    ]:
        yield f"we use {listed(narrow)}"
    shorter = [each for each in recipes if each.epochs < paper.recipe.epochs]
    if short := sorted({end for each in shorter for end in (each.epochs, each.most_epochs)}):
        span = f"{short[0]} to {short[-1]}" if len(short) > 1 else short[0]
        unit = "epoch" if short == [1] else "epochs"
        yield f"training lasts {span} {unit}, not {paper.recipe.epochs} or more"
    if runs and (repeats := 1 + max(run.repeat for run in runs)) < 5:
        count = "one run" if repeats == 1 else f"up to {repeats} runs"
        yield f"an experiment has {count}, not five"


def interval(low: float, high: float) -> str:
    """A range of angles, with π where it fits."""
    names = {np.pi: "π", np.pi / 2: "π/2"}
    return " to ".join(
        "−" * (end < 0) + names.get(abs(end), f"{abs(end):g}") for end in (low, high)
    )


def by_count(means: "pd.Series[float]") -> str:
    """What a measure does, given its value at each N."""
    values = listed(f"{value:.3f} at N = {count}" for count, value in means.items())
    return f"{course(list(means))} as N grows: it is {values}" if len(means) > 1 else f"is {values}"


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
