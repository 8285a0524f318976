"""Bar charts over a study: a row for each experiment, and a column for each seed."""

import json
from collections.abc import Sequence
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from askew import colours
from askew.compat.orientation.charts import scales
from askew.orientation import authors
from askew.page import described, listed

_MARKERS = {
    "masked": "Ours, without the seed's cubelets",
    "authors": authors.CREDIT,
    "ceiling": "Ceiling from noise",
    "chance": "Chance",
}
_SHAPES = {"masked": "circle", "authors": "diamond", "ceiling": "stroke", "chance": "stroke"}
_HEIGHT, _LETTER = 105, 5  # of a panel's scale, and of a letter in a note; in pixels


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


def with_every_panel(summary: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """Add blank rows for the panels that the paper's grid lacks.

    If a sorted grid has a gap, Vega-Lite draws the other panels under the wrong headings.
    """
    panels = summary[["Experiment"]].drop_duplicates()
    for columns in ["Seed"], keys:
        panels = panels.merge(summary[columns].drop_duplicates(), how="cross")
    return panels.merge(summary, how="left").fillna({"label": ""})


def _labels(base: alt.Chart, strip: int) -> alt.Chart:
    """A bar's note stands in the strip above the scale. Without a bar, it takes the bar's place."""
    foot = alt.ExprRef(f"{strip} + (isValid(datum.mean) ? 6 : 38)")
    text = base.mark_text(angle=270, align="left", fontSize=10, color="#555555")
    return text.encode(y=alt.value(foot), text="label:N")


def _markers(base: alt.Chart, names: list[str]) -> alt.Chart:
    shapes = alt.Scale(
        domain=[_MARKERS[name] for name in names], range=[_SHAPES[name] for name in names]
    )
    return (
        base.transform_fold([*names], as_=["name", "level"])
        .transform_calculate(marker=f"{json.dumps(_MARKERS)}[datum.name]")
        .transform_filter("isValid(datum.level)")
        .mark_point(stroke="black", strokeWidth=1.2, fill="white", size=36, opacity=1)
        .encode(shape=alt.Shape("marker:N", scale=shapes, title=None))
    )


def _bars(
    table: pd.DataFrame, keys: list[str], title: str, position: dict[str, Any], colour: alt.Color
) -> alt.FacetChart:
    summary = with_every_panel(summarise(table, keys), keys)
    summary["low"], summary["high"] = summary["mean"] - summary.sd, summary["mean"] + summary.sd
    markers = [name for name in _MARKERS if name in summary and summary[name].notna().any()]
    levels = summary[["mean", "low", "high", *markers]].fillna(0).to_numpy(float)
    # A strip above the scale keeps the notes clear of the bars and of what is drawn on them.
    strip = _LETTER * max(map(len, summary.label[summary["mean"].notna()]), default=0)
    scale = alt.Scale(
        domain=[min(0, levels.min()), 1.1 * levels.max() or 1], range=[_HEIGHT + strip, strip]
    )

    def height(field: str) -> alt.Y:
        return alt.Y(f"{field}:Q", title=title, scale=scale, axis=alt.Axis(tickCount=4))

    tooltip = ["Experiment", "Seed", *keys, "mean", "sd", "repeats", *markers]
    base = alt.Chart().encode(tooltip=tooltip, **position)
    layers = [
        base.mark_bar().encode(y=height("mean"), color=colour),
        base.mark_rule().encode(y=height("low"), y2="high:Q"),
        _labels(base, strip),
        *([_markers(base, markers).encode(y=height("level"))] if markers else []),
    ]
    two_lines = "split(replace(datum.value, regexp('(,| →) '), '$1|'), '|')"
    rows = alt.Header(labelExpr=two_lines, labelFontWeight="bold", labelFontSize=11)
    width = min(300, 560 // summary.Seed.nunique())
    chart = (
        alt.layer(*layers, data=summary, width=width, height=_HEIGHT + strip)
        .facet(
            row=alt.Row(
                "Experiment:N", sort=list(summary.Experiment.unique()), title=None, header=rows
            ),
            column=alt.Column("Seed:N", sort=list(summary.Seed.unique()), title=None),
            spacing=14,
        )
        .configure_legend(orient="bottom", direction="vertical")
    )
    alt_text = f"Bars of {title} by {listed(keys)}, for each experiment and seed."
    return described(
        chart, alt_text, summary.drop(columns=["low", "high", "label"]).dropna(subset="note")
    )


def by_fully_seen(table: pd.DataFrame, title: str) -> alt.FacetChart:
    x = alt.X("N:O", axis=alt.Axis(labelAngle=0))
    return _bars(
        table, ["N"], title, {"x": x}, alt.Color("N:O", scale=colours.FULLY_SEEN, legend=None)
    )


def by_model(table: pd.DataFrame) -> alt.FacetChart:
    x = alt.X("Model:N", sort=scales.MODELS["domain"], axis=None)
    return _bars(
        table, ["Model"], "r", {"x": x}, alt.Color("Model:N", scale=scales.MODELS, title=None)
    )


def by_set(table: pd.DataFrame) -> alt.FacetChart:
    position = {
        "x": alt.X("N:O", axis=alt.Axis(labelAngle=0)),
        "xOffset": alt.XOffset("Set:N", scale=alt.Scale(domain=scales.SETS["domain"])),
    }
    colour = alt.Color("Set:N", scale=scales.SETS, title=None)
    return _bars(table, ["N", "Set"], "Accuracy", position, colour)
