"""What the `tolerance` command says of one network."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from askew.metrics import or_null
from askew.perspective import charts, released
from askew.perspective.released import Released, tables
from askew.runs import store
from askew.runs.options import Options

FEW = 100  # with fewer images named correctly, the intervals are rough


class Report:
    def __init__(self, runs: Sequence[Released], options: Options) -> None:
        self._run = runs[0]
        self._right = tables.correct(runs, store.find(runs, options))
        self._own = tables.summary({self._run.model: self._right})

    def summary(self) -> dict[str, Any]:
        rows, curves = self._own.set_index("distortion"), tables.curves({"": self._right})

        def estimate(row: "pd.Series[Any]", name: str) -> dict[str, float | None]:
            ends = {"value": name, "low": f"{name}_low", "high": f"{name}_high"}
            return {key: or_null(float(row[column])) for key, column in ends.items()}

        return {
            "model": self._run.model,
            "images": self._run.images.count,
            "image_size": self._run.image_size,
            "undistorted_accuracy": estimate(rows.iloc[0], "a0"),
            "distortions": {
                name: {key: estimate(row, key) for key in ("accuracy", "tolerance")}
                for name, row in rows.iterrows()
            },
            "accuracy_by_severity": {
                name: {f"{row.severity:g}": row.accuracy for row in own.itertuples()}
                for name, own in curves.groupby("distortion", sort=False)
            },
            "caution": self.caution() or None,
        }

    def caution(self) -> str:
        named = int(self._right["none"].sum())
        if not named:
            return "It names no undistorted image, so tolerance is undefined. Check the labels."
        if named < FEW:
            return f"It names only {named} undistorted images, so the intervals are rough."
        return ""

    def lines(self) -> dict[str, str]:
        def shown(row: "pd.Series[Any]", name: str) -> str:
            if pd.isna(row[name]):
                return "undefined"
            if pd.isna(row[f"{name}_low"]):
                return f"{row[name]:.3f}"
            return f"{row[name]:.3f} ({row[f'{name}_low']:.3f} to {row[f'{name}_high']:.3f})"

        run = self._run
        lines = {
            "Images": f"{run.images.count:,}, at {run.image_size} px",
            "Undistorted": f"accuracy {shown(self._own.iloc[0], 'a0')}",
        }
        for _, row in self._own.iterrows():
            both = f"accuracy {shown(row, 'accuracy')}, tolerance {shown(row, 'tolerance')}"
            lines[charts.DISTORTIONS[row.distortion]] = both
        lines["Intervals"] = "95%, over images. Each accuracy is a mean over five severities."
        return lines | ({"Caution": self.caution()} if self.caution() else {})

    def page(self) -> tuple[str, str, dict[str, str], dict[str, Any]]:
        """Its title, paragraph, facts and chart."""
        ours = {
            released.CHECKPOINTS[name]: tables.correct(runs, store.published(runs))
            for name, runs in tables.published().items()
        }
        text = "Tolerance is the accuracy under a distortion, as a share of that without it. "
        if not ours:
            text += "The book has published no checkpoint to compare with."
        elif self._run.images == released.IMAGENET:
            text += "Your network is red. The book's checkpoints saw the same images."
        else:
            text += (
                "Your network is red. The book's checkpoints saw other images, 500 of "
                "ImageNet's, so some of any difference is due to the images."
            )
        table = tables.summary({self._run.model: self._right, **ours})
        chart = charts.tolerances(table, marked=self._run.model)
        return self._run.model, text, self.lines(), chart.to_dict()
