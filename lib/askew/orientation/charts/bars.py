"""Bar charts over a study: a row for each experiment, and a column for each seed."""

import json
from collections.abc import Sequence
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from askew.orientation import authors
from askew.orientation.charts import colours

_MARKERS = {
    "masked": "Ours, without the seed's cubelets",
    "authors": authors.CREDIT,
    "ceiling": "Ceiling from noise",
    "chance": "Chance",
}
_SHAPES = {"masked": "circle", "authors": "diamond", "ceiling": "stroke", "chance": "stroke"}


def summarise(table: pd.DataFrame, keys: Sequence[str]) -> pd.DataFrame:
    """Mean and standard deviation over repeats. A single run has no standard deviation."""
    groups = table.groupby(["Experiment", "Seed", *keys], sort=False)
    summary = groups[[name for name in _MARKERS if name in table]].mean()
    summary["mean"], summary["sd"] = groups.value.mean(), groups.value.std()
    summary["repeats"] = groups.value.count()
    summary["note"] = np.select(
        [groups.Repeat.count() == 0, summary.repeats == 0, groups.undertrained.any()],
        ["not run", "undefined", "undertrained"],
        "",
    )
    counts = ("n = " + summary.repeats.astype(str)).where(summary.repeats > 1, "")
    summary["label"] = (counts + " " + summary.note).str.strip()
    return summary.reset_index().round(3)


def _bars(
    table: pd.DataFrame, keys: list[str], title: str, position: dict[str, Any], colour: alt.Color
) -> alt.FacetChart:
    summary = summarise(table, keys)
    markers = [name for name in _MARKERS if name in summary and summary[name].notna().any()]
    base = alt.Chart().encode(**position)
    tooltip = ["Experiment", "Seed", *keys, "mean", "sd", "repeats", *markers]

    def height(field: str) -> alt.Y:
        return alt.Y(f"{field}:Q", title=title, axis=alt.Axis(tickCount=4))

    bars = base.mark_bar().encode(y=height("mean"), color=colour, tooltip=tooltip)
    errors = (
        base.transform_filter("isValid(datum.sd)")
        .transform_calculate(low="datum.mean - datum.sd", high="datum.mean + datum.sd")
        .mark_rule()
        .encode(y=height("low"), y2="high:Q")
    )
    labels = (
        base.transform_calculate(floor="0")
        .mark_text(angle=270, align="left", dx=3, fontSize=10, color="#555555")
        .encode(y=height("floor"), text="label:N")
    )
    layers = [bars, errors, labels]
    if markers:
        shapes = alt.Scale(
            domain=[_MARKERS[name] for name in markers], range=[_SHAPES[name] for name in markers]
        )
        layers.append(
            base.transform_fold([*markers], as_=["name", "level"])
            .transform_calculate(marker=f"{json.dumps(_MARKERS)}[datum.name]")
            .transform_filter("isValid(datum.level)")
            .mark_point(stroke="black", strokeWidth=1.2, fill="white", size=36, opacity=1)
            .encode(
                y=height("level"),
                shape=alt.Shape("marker:N", scale=shapes, title=None),
                tooltip=tooltip,
            )
        )
    width = min(300, 520 // summary.Seed.nunique())
    header = alt.Header(
        labelAngle=0,
        labelAlign="left",
        labelOrient="top",
        labelAnchor="start",
        labelFontWeight="bold",
    )
    return (
        alt.layer(*layers, data=summary, width=width, height=100)
        .facet(
            row=alt.Row(
                "Experiment:N", sort=list(summary.Experiment.unique()), title=None, header=header
            ),
            column=alt.Column("Seed:N", sort=list(summary.Seed.unique()), title=None),
            spacing=10,
        )
        .configure_legend(orient="bottom", direction="vertical")
    )


def by_fully_seen(table: pd.DataFrame, title: str) -> alt.FacetChart:
    x = alt.X("N:O", axis=alt.Axis(labelAngle=0))
    return _bars(
        table, ["N"], title, {"x": x}, alt.Color("N:O", scale=colours.FULLY_SEEN, legend=None)
    )


def by_model(table: pd.DataFrame) -> alt.FacetChart:
    x = alt.X("Model:N", sort=colours.MODELS["domain"], axis=None)
    return _bars(
        table, ["Model"], "r", {"x": x}, alt.Color("Model:N", scale=colours.MODELS, title=None)
    )


def by_set(table: pd.DataFrame) -> alt.FacetChart:
    position = {"x": alt.X("N:O", axis=alt.Axis(labelAngle=0)), "xOffset": alt.XOffset("Set:N")}
    colour = alt.Color("Set:N", scale=colours.SETS, title=None)
    return _bars(table, ["N", "Set"], "Accuracy", position, colour)
