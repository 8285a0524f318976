"""The paper's analysis for anyone's predictions, with the code that the chapters use."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import altair as alt
import numpy as np
import pandas as pd
from numpy.typing import NDArray

from askew.metrics import or_null, predictive
from askew.metrics.components import components
from askew.metrics.correlation import pearson
from askew.metrics.coverage import LARGE, Coverage, coverage
from askew.metrics.cube import Cube
from askew.metrics.intervals import wilson
from askew.metrics.predictive import MODELS, Floats
from askew.metrics.seeds import EVERYWHERE, Region
from askew.metrics.zones import zones
from askew.orientation import wording
from askew.orientation.charts.heatmaps import cells, heatmap
from askew.orientation.jobs import fitting, outcomes
from askew.orientation.network import ZONES
from askew.streams import Stream

REPORTED = "small_angle", "in_plane", "all"
FEW = 100  # right or wrong answers, against the full model's twelve weights


@dataclass(frozen=True)
class Accuracy:
    """Over a region of orientations. Where it is undefined, `reason` says why."""

    images: int
    value: float | None = None
    interval: tuple[float, float] | None = None
    reason: str = ""

    @classmethod
    def of(cls, correct: Floats, spread: Coverage) -> "Accuracy":
        if spread.gap > LARGE:
            reason = f"{spread.gap:.0%} of its orientations have no view within {spread.reach:.0f}°"
            return cls(len(correct), reason=reason)
        value = min(1.0, float(correct.mean() if spread.uniform else correct @ spread.weights))
        # Unequal weights make the images worth fewer: this many.
        return cls(len(correct), value, wilson(value, 1 / np.sum(spread.weights**2)))

    def __str__(self) -> str:
        if self.interval is None:
            return f"undefined: {self.reason}"
        low, high = self.interval
        return f"{self.value:.4f} of {self.images:,} images (95% interval: {low:.4f} to {high:.4f})"


class Report:
    CAPTION = (
        "Accuracy over orientations, pooled along the free angle of the seed, which the orange "
        "box outlines. The predictive model is fitted on a random half of the cubelets and scored "
        "on the other half. It is drawn on accuracy's scale."
    )

    def __init__(self, views: pd.DataFrame, seed: Region, cube: Cube) -> None:
        self._seed, self._cube = seed, cube
        self._angles, self._correct = outcomes.angles(views), views.correct.to_numpy(float)
        self._weights = np.zeros(len(views))
        self._uniform = True
        inside = seed.contains(self._angles)
        self._ood = self._accuracy(~inside, EVERYWHERE, seed, "every image is inside the seed")
        self._in_seed = self._accuracy(inside, seed, None, "no image is inside the seed")
        self._zones = {name: self._in_zone(name) for name in ZONES}

        weights = None if self._uniform else self._weights
        self._by_cubelet = cube.mean(self._angles, self._correct, (), weights)[0].ravel()
        self._held = Stream("held out").permutation(cube.cubelets**3) % 2 == 0
        parts = components(seed, cube)
        fitted = predictive.fit(parts, np.where(self._held, np.nan, self._by_cubelet)) or {}
        self._models = {
            name: predictive.predict(parts[MODELS[name]], each) for name, each in fitted.items()
        }
        reliability = fitting.reliability(views, cube, Stream("halves"))
        self._ceiling = reliability and reliability**0.5

    def _accuracy(self, rows: Any, region: Region, without: Region | None, empty: str) -> Accuracy:
        """It also notes how much of all orientations each of these rows stands for."""
        if not rows.any():
            return Accuracy(0, reason=empty)
        spread = coverage(self._angles[rows], region, without)
        self._weights[rows] = spread.weights * (region.share - (without.share if without else 0))
        self._uniform &= spread.uniform
        return Accuracy.of(self._correct[rows], spread)

    @cached_property
    def _zone_of_rows(self) -> NDArray[np.str_]:
        return zones(self._angles, self._seed)

    def _in_zone(self, name: str) -> Accuracy:
        """A zone lies outside the seed, and its rows keep the weights that they have there."""
        rows = self._zone_of_rows == name
        if self._ood.value is None or not rows.any():
            return Accuracy(int(rows.sum()), reason="the images don't cover it")
        weights = self._weights[rows] / self._weights[rows].sum()
        return Accuracy.of(self._correct[rows], Coverage(weights, False, 0.0, 0.0))

    def _r(self, model: str) -> float | None:
        if not self._models:
            return None
        return or_null(pearson(self._models[model][self._held], self._by_cubelet[self._held], 3))

    def summary(self) -> dict[str, Any]:
        """What is undefined is None."""
        return {
            "images": len(self._correct),
            "ood_accuracy": self._ood.value,
            "seed_accuracy": self._in_seed.value,
            **{name: each.value for name, each in self._zones.items()},
            "r": {name: self._r(name) for name in REPORTED},
            "ood_images": self._ood.images,
            "seed_images": self._in_seed.images,
            "ood_interval": self._ood.interval,
            "seed_interval": self._in_seed.interval,
            "r_ceiling": self._ceiling,
        }

    def lines(self) -> dict[str, str]:
        """The summary for people, with the reason for each value that is undefined."""

        def shown(value: float | None, reason: str) -> str:
            return f"undefined: {reason}" if value is None else f"{value:.4f}"

        images, filled = len(self._correct), np.isfinite(self._by_cubelet)
        lines = {
            "Images": f"{images:,}",
            "Cubelets with images": f"{filled.sum():,} of {filled.size:,}",
            "Images in each of those": f"{images / filled.sum():.1f} on average",
            "OoD accuracy": str(self._ood),
            "  near the seed": str(self._zones["near"]),
            "  in the band": str(self._zones["band"]),
            "  in the holes": str(self._zones["holes"]),
            "Seed accuracy": str(self._in_seed),
        }
        if not self._uniform:
            lines["Weights"] = (
                "The views are not uniform over rotations, so each counts for the orientations "
                "nearest to it."
            )
        for name in REPORTED:
            reason = "the model or the accuracy is the same in half of the cubelets"
            lines[f"r, {wording.MODELS[name].lower()}"] = shown(self._r(name), reason)
        reason = "random halves of the images don't agree, or are too few for so many --cubelets"
        lines["Ceiling on r"] = shown(self._ceiling, reason)
        right = int(self._correct.sum())
        fewer, kind = min((right, "right"), (images - right, "wrong"))
        if self._models and fewer < FEW:
            lines["Caution"] = f"r rests on {fewer} {kind} answers, so chance moves it a lot"
        return lines

    def chart(self) -> alt.ConcatChart:
        """The accuracy heatmap, and the full model's beside it."""
        panels = {"Accuracy": self._correct}
        if self._models:
            model = self._models["all"][self._cube.index(self._angles)]
            panels["The fitted model"] = _matched(model, self._correct)
        place, weights = (self._seed, self._cube), None if self._uniform else self._weights
        return alt.concat(
            *(
                heatmap(cells(self._angles, values, *place, weights), *place, title=title)
                for title, values in panels.items()
            )
        )


def _matched(model: Floats, correct: Floats) -> Floats:
    """The model on accuracy's scale by least squares, since r fixes neither offset nor scale."""
    design = np.column_stack([np.ones_like(model), (model - model.min()) / (np.ptp(model) or 1)])
    return np.asarray(design @ np.linalg.lstsq(design, correct)[0])
