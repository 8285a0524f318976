"""The layers and encodings that several chapters add to their charts."""

from typing import Any, Literal

import altair as alt
import pandas as pd

from askew import colours
from askew.page import described, rounded
from askew.perspective.wording import number
from askew.renderers.geometry import SEVERITIES

REGIMES = alt.Scale(domain=["diverse", "restricted"], range=[colours.TOTAL, colours.INNATE])
DASHES = alt.Scale(domain=["diverse", "restricted"], range=[[1, 0], [5, 3]])
BY_REGIME: dict[str, Any] = {
    "color": alt.Color("Training:N", scale=REGIMES).legend(symbolType="stroke", orient="bottom"),
    "strokeDash": alt.StrokeDash("Training:N", scale=DASHES),
}
SEVERITY = alt.X("Severity:Q", axis=alt.Axis(values=list(SEVERITIES), format=".1~f"))
ACCURACY = alt.Y("mean:Q", title="Accuracy").scale(domain=[0, 1]).axis(tickCount=5)
PARTS = alt.Scale(domain=["Innate, τI", "Learned, τL"], range=[colours.INNATE, colours.LEARNED])
_HEADINGS = {"innate": "Innate, τI", "learned": "Learned, τL", "fraction": "Learned fraction, φ"}
KEY = alt.Title(
    [
        "Colour: ours. White diamonds: the paper's.",
        "Whiskers: ± 1 standard deviation over repeats.",
    ],
    orient="bottom",
    anchor="middle",
    fontSize=11,
    fontWeight="normal",
    offset=8,
)


def circles(base: alt.Chart, colour: str) -> alt.Chart:
    return base.mark_point(filled=True, size=70, opacity=1, color=colour)


def diamonds(base: alt.Chart) -> alt.Chart:
    """For the column `paper`. A chart that has them takes KEY as its title."""
    return base.mark_point(
        shape="diamond", fill="white", stroke="black", strokeWidth=1.2, size=60, opacity=1
    )


def whiskers(base: alt.Chart, axis: Literal["x", "y"]) -> alt.Chart:
    """One standard deviation over repeats either side of `mean`. A single run's has no length."""
    ends = {"low": "datum.mean - (datum.sd || 0)", "high": "datum.mean + (datum.sd || 0)"}
    return (
        base.transform_calculate(
            **{name: f"isValid(datum.mean) ? {end} : null" for name, end in ends.items()}
        )
        .mark_rule(color="black", strokeWidth=1.5)
        .encode(**{axis: "low:Q", f"{axis}2": "high:Q"})
    )


def by_network(chart: Any, table: pd.DataFrame) -> alt.FacetChart:
    """The chart, in a panel for each network of the table."""
    facet = alt.Facet("Network:N", sort=list(table.Network.unique()), title=None)
    panel = chart.properties(width=145, height=130)
    return panel.facet(facet, data=table, columns=3, spacing=14)


def by_measure(chart: Any, table: pd.DataFrame) -> alt.FacetChart:
    """The chart, in a panel for each measure of a summary, with the measure's name under it."""
    symbols = table.measure.map(lambda each: _HEADINGS.get(each, each))
    column = alt.Column("symbol:N", sort=list(symbols.unique()), title=None)
    panels = chart.properties(width=130, height=alt.Step(26)).facet(
        column=column.header(orient="bottom", labelPadding=4),
        data=table.assign(symbol=symbols),
        spacing=14,
    )
    return panels.resolve_scale(x="independent")


def dots(base: alt.Chart) -> alt.Chart:
    """The means of a summary, each in its measure's colour."""
    innate = alt.when(alt.datum.measure == "innate").then(alt.value(colours.INNATE))
    return circles(base, colours.LEARNED).encode(
        x=alt.X("mean:Q", title=None).axis(tickCount=4),
        color=innate.otherwise(alt.value(colours.LEARNED)),
    )


def stacked(table: pd.DataFrame, heading: str) -> Any:
    """From a summary: a bar of τI and τL for each value under `heading`, with the paper's ends."""
    ends = alt.Chart(table[table.measure.isin(["innate", "total"])].pipe(rounded, 4))
    ends = ends.encode(tooltip=[heading, "measure", "mean", "sd", "repeats", "paper"])
    marks = whiskers(ends, "x") + diamonds(ends).encode(x="paper:Q")
    chart = alt.layer(_bars(table), marks, _shares(table), title=KEY)
    chart = chart.encode(y=alt.Y(f"{heading}:N", sort=list(table[heading].unique()), title=None))
    text = f"Stacked bars of innate and learned tolerance by {heading.lower()}"
    chart = chart.properties(width=300, height=alt.Step(30))
    return described(chart, f"{text}, with the paper's values marked.", table.pipe(rounded, 4))


def _bars(table: pd.DataFrame) -> alt.Chart:
    innate, total = (table[table.measure == each] for each in ("innate", "total"))
    labels, (first, second) = innate.iloc[:, :1], PARTS["domain"]
    parts = [
        labels.assign(part=first, start=0.0, end=innate["mean"]),
        labels.assign(part=second, start=innate["mean"], end=total["mean"]),
    ]
    spans = pd.concat(parts).pipe(rounded, 4)
    return (
        alt.Chart(spans)
        .mark_bar(height=20)
        .encode(
            x=alt.X("start:Q", title="Tolerance").axis(tickCount=5),
            x2="end:Q",
            color=alt.Color("part:N", scale=PARTS, title=None).legend(orient="bottom"),
            tooltip=list(spans),
        )
    )


def _shares(table: pd.DataFrame) -> alt.Chart:
    """φ and the paper's φ, to the right of stacked bars."""
    rows = table[table.measure == "fraction"]
    texts = [
        f"φ = {number(ours, '.0%')} (paper: {number(theirs, '.0%', '–')})"
        for ours, theirs in zip(rows["mean"], rows.paper, strict=True)
    ]
    labels = alt.Chart(rows.iloc[:, :1].assign(text=texts)).mark_text(align="left", dx=6)
    return labels.encode(x=alt.value("width"), text="text:N")
