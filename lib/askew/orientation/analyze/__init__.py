"""The paper's analysis for anyone's predictions, with the code that the chapters use."""

from dataclasses import dataclass
from typing import Any

import altair as alt
import numpy as np
import pandas as pd
from scipy.stats import binomtest

from askew.metrics import or_null, predictive
from askew.metrics.components import components
from askew.metrics.correlation import pearson
from askew.metrics.cube import Cube
from askew.metrics.predictive import MODELS, Floats
from askew.metrics.seeds import Region
from askew.orientation import wording
from askew.orientation.charts.heatmaps import cells, heatmap
from askew.orientation.jobs import fitting, outcomes
from askew.streams import Stream

REPORTED = "small_angle", "in_plane", "all"
FEW = 100  # right or wrong answers, against the full model's twelve weights


@dataclass(frozen=True)
class Report:
    CAPTION = (
        "Accuracy over orientations, pooled along the free angle of the seed, which the orange "
        "box outlines. The predictive model is fitted and scored on all cubelets that have "
        "images, and is drawn on accuracy's scale."
    )

    views: pd.DataFrame
    seed: Region
    cube: Cube
    fitted: dict[str, Floats]  # each model's f; empty if accuracy doesn't vary

    @classmethod
    def of(cls, views: pd.DataFrame, seed: Region, cube: Cube) -> "Report":
        parts = components(seed, cube)
        weights = predictive.fit(parts, fitting.accuracy_cube(views, cube)) or {}
        fitted = {
            name: predictive.predict(parts[MODELS[name]], each) for name, each in weights.items()
        }
        return cls(views, seed, cube, fitted)

    def summary(self) -> dict[str, Any]:
        """r is over all non-empty cubelets. What is undefined is None."""
        in_seed = self.seed.contains(outcomes.angles(self.views))
        accuracy = fitting.accuracy_cube(self.views, self.cube)
        reliability = fitting.reliability(self.views, self.cube, Stream("halves"))
        return {
            "images": len(self.views),
            "ood_accuracy": None if in_seed.all() else outcomes.ood_accuracy(self.views, self.seed),
            "seed_accuracy": float(self.views.correct[in_seed].mean()) if in_seed.any() else None,
            "r": {
                name: or_null(pearson(self.fitted[name], accuracy)) if self.fitted else None
                for name in REPORTED
            },
            "ood_images": int((~in_seed).sum()),
            "seed_images": int(in_seed.sum()),
            "ood_interval": _interval(self.views.correct[~in_seed]),
            "seed_interval": _interval(self.views.correct[in_seed]),
            "r_ceiling": reliability and reliability**0.5,
        }

    def lines(self) -> dict[str, str]:
        """The summary for people, with the reason for each value that is undefined."""

        def shown(value: float | None, reason: str) -> str:
            return f"undefined: {reason}" if value is None else f"{value:.4f}"

        def accuracy(key: str, reason: str) -> str:
            words = shown(summary[f"{key}_accuracy"], reason)
            if ends := summary[f"{key}_interval"]:
                count = summary[f"{key}_images"]
                words += f" of {count:,} images (95% interval: {ends[0]:.4f} to {ends[1]:.4f})"
            return words

        summary = self.summary()
        filled = np.isfinite(fitting.accuracy_cube(self.views, self.cube))
        flat = "the model or the accuracy is the same in every cubelet"
        return {
            "Images": f"{len(self.views):,}",
            "Cubelets with images": f"{filled.sum():,} of {filled.size:,}",
            "Images in each of those": f"{len(self.views) / filled.sum():.1f} on average",
            "OoD accuracy": accuracy("ood", "every image is inside the seed"),
            "Seed accuracy": accuracy("seed", "no image is inside the seed"),
            **{
                f"r, {wording.MODELS[name].lower()}": shown(r, flat)
                for name, r in summary["r"].items()
            },
            "Ceiling on r": shown(summary["r_ceiling"], "random halves of the images don't agree"),
        } | self._caution()

    def _caution(self) -> dict[str, str]:
        counts = self.views.correct.value_counts().reindex([True, False], fill_value=0)
        if not (self.fitted and counts.min() < FEW):
            return {}
        kind = "right" if counts.idxmin() else "wrong"
        return {
            "Caution": f"r rests on {counts.min()} {kind} answers, which a fit can match by chance"
        }

    def chart(self) -> alt.ConcatChart:
        """The accuracy heatmap, and the full model's beside it."""
        views = outcomes.angles(self.views)
        panels = {"Accuracy": self.views.correct.to_numpy(float)}
        if self.fitted:
            model = self.fitted["all"][self.cube.index(views)]
            panels["The fitted model"] = _matched(model, panels["Accuracy"])
        return alt.concat(
            *(
                heatmap(
                    cells(views, values, self.seed, self.cube), self.seed, self.cube, title=title
                )
                for title, values in panels.items()
            )
        )


def _interval(correct: "pd.Series[bool]") -> list[float] | None:
    """Wilson's, over images."""
    if correct.empty:
        return None
    return list(
        map(float, binomtest(int(correct.sum()), len(correct)).proportion_ci(method="wilson"))
    )


def _matched(model: Floats, correct: Floats) -> Floats:
    """The model on accuracy's scale by least squares, since r fixes neither offset nor scale."""
    design = np.column_stack([np.ones_like(model), (model - model.min()) / (np.ptp(model) or 1)])
    return np.asarray(design @ np.linalg.lstsq(design, correct)[0])
