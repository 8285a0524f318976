"""Marks that the perspective charts share."""

import json
from typing import Literal

import altair as alt

from askew import colours
from askew.perspective.printed import CREDIT

REGIMES = alt.Scale(domain=["diverse", "restricted"], range=[colours.TOTAL, colours.INNATE])
DASHES = alt.Scale(domain=["diverse", "restricted"], range=[[1, 0], [5, 3]])


def _whose(points: alt.Chart, source: str, alone: bool) -> alt.Chart:
    """Points, with a shape and a legend that say whose numbers they are."""
    shapes = {CREDIT: "diamond"} if alone else {"Ours": "circle", CREDIT: "diamond"}
    scale = alt.Scale(domain=list(shapes), range=list(shapes.values()))
    legend = alt.Legend(symbolFillColor="white", symbolStrokeColor="black")
    shape = alt.Shape("whose:N", title=None, scale=scale, legend=legend)
    return points.transform_calculate(whose=json.dumps(source)).encode(shape=shape)


def circles(base: alt.Chart, colour: str) -> alt.Chart:
    return _whose(base.mark_point(filled=True, size=70, opacity=1, color=colour), "Ours", False)


def diamonds(base: alt.Chart, alone: bool = False) -> alt.Chart:
    """The column `paper`. `alone` says that the chart has no points of ours."""
    points = base.mark_point(fill="white", stroke="black", strokeWidth=1.2, size=60, opacity=1)
    return _whose(points.transform_filter("isValid(datum.paper)"), CREDIT, alone)


def whiskers(base: alt.Chart, axis: Literal["x", "y"]) -> alt.Chart:
    """One standard deviation over repeats either side of `mean`. A single run gets none."""
    ends = {axis: "low:Q", f"{axis}2": "high:Q"}
    return (
        base.transform_filter("isValid(datum.sd)")
        .transform_calculate(low="datum.mean - datum.sd", high="datum.mean + datum.sd")
        .mark_rule(color="black", strokeWidth=1.5)
        .encode(**ends)
    )
