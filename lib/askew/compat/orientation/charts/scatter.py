"""Invariance against accuracy, and that of fully-seen against partially-seen instances."""

import altair as alt
import pandas as pd

from askew.compat.orientation.charts import scales
from askew.compat.orientation.tables import INSTANCE_GROUPS
from askew.page import described, not_run

_UNIT = alt.Scale(domain=[0, 1])
_READINGS = {"text": "The text's reading", "code": "The code's reading"}


def _points(table: pd.DataFrame, x: str, y: str) -> alt.Chart:
    about = ["Experiment", "Seed", "N", "Repeat", "Set", "undertrained", x, y]
    return (
        alt.Chart()
        .mark_point(filled=True, size=45, opacity=0.75, strokeWidth=1.2)
        .encode(
            color=alt.Color("Set:N", scale=scales.SETS, title="Orientations"),
            stroke=alt.Stroke(
                "flag:N",
                scale=alt.Scale(domain=["undertrained"], range=["black"]),
                title=None,
                legend=alt.Legend() if table.undertrained.any() else None,
            ),
            tooltip=about,
        )
    )


def _by_reading(table: pd.DataFrame, alt_text: str, *layers: alt.Chart) -> alt.TopLevelMixin:
    """A column for each reading. ViTs get a row of their own, as in the paper."""
    if table.empty:
        return described(not_run(), f"{alt_text} It is not run.", pd.DataFrame())
    data = table.drop(columns=["authors"], errors="ignore").round(3)
    table = data.assign(
        Reading=table.Reading.map(_READINGS),
        Networks=table.Experiment.str.contains("ViT").map({False: "Convolutional", True: "ViT"}),
        flag=table.undertrained.map({True: "undertrained", False: ""}),
    )
    chart = alt.layer(*layers, data=table, width=240, height=240).facet(
        column=alt.Column("Reading:N", sort=list(_READINGS.values()), title=None),
        row=alt.Row("Networks:N", title=None),
    )
    return described(chart.configure_legend(orient="bottom", direction="vertical"), alt_text, data)


def against_accuracy(invariances: pd.DataFrame) -> alt.TopLevelMixin:
    table = invariances.rename(columns={"value": "Invariance", "accuracy": "Accuracy"})
    shapes = alt.Scale(domain=INSTANCE_GROUPS, range=["circle", "cross"])
    points = _points(table, "Invariance", "Accuracy").encode(
        x=alt.X("Invariance:Q", scale=_UNIT),
        y=alt.Y("Accuracy:Q", scale=_UNIT),
        shape=alt.Shape("Instances:N", scale=shapes),
    )
    return _by_reading(table, "A scatter plot of accuracy against invariance.", points)


def dissemination(table: pd.DataFrame) -> alt.TopLevelMixin:
    partial, full = INSTANCE_GROUPS
    points = _points(table, full, partial).encode(
        x=alt.X(f"{full}:Q", scale=_UNIT, title="Invariance, fully seen"),
        y=alt.Y(f"{partial}:Q", scale=_UNIT, title="Invariance, partially seen"),
    )
    parity = (
        alt.Chart()
        .transform_aggregate(points="count()")
        .mark_rule(color="grey", strokeDash=[4, 4])
        .encode(x=alt.datum(0), y=alt.datum(0), x2=alt.datum(1), y2=alt.datum(1))
    )
    alt_text = "A scatter plot of partially-seen against fully-seen invariance."
    return _by_reading(table, alt_text, parity, points)
