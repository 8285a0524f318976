"""The charts, layers and tables that several pages share."""

from collections.abc import Mapping
from typing import Any, Literal

import altair as alt
import numpy as np
import pandas as pd
from numpy.typing import NDArray

from askew import colours
from askew.page import Table, described, diamonds, not_run, picture, rounded, tiles, with_runs
from askew.perspective import dial
from askew.perspective.released.tables import ALL
from askew.perspective.wording import LABELS, number, with_spread
from askew.renderers.geometry import SEVERITIES
from askew.trainers.networks import architectures

REGIMES = alt.Scale(domain=["diverse", "restricted"], range=[colours.TOTAL, colours.INNATE])
DASHES = alt.Scale(domain=["diverse", "restricted"], range=[[1, 0], [5, 3]])
BY_REGIME: dict[str, Any] = {
    "color": alt.Color("regime:N", title="Training", scale=REGIMES).legend(
        symbolType="stroke", orient="bottom"
    ),
    "strokeDash": alt.StrokeDash("regime:N", title="Training", scale=DASHES),
}
SEVERITY = alt.X(
    "severity:Q", title="Severity", axis=alt.Axis(values=list(SEVERITIES), format=".1~f")
)
ACCURACY = alt.Y("mean:Q", title="Accuracy").scale(domain=[0, 1]).axis(tickCount=5)
PARTS = alt.Scale(domain=["Innate, τI", "Learned, τL"], range=[colours.INNATE, colours.LEARNED])
DISTORTIONS = {**LABELS["distortion"], ALL: "All four"}
LARGEST = 64  # pixels; larger images are shrunk, to keep the page light
_HEADINGS = {"innate": "Innate, τI", "learned": "Learned, τL", "fraction": "Learned fraction, φ"}
# The title of a chart that has diamonds.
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


def dot_plots(summary: pd.DataFrame, heading: str) -> alt.FacetChart:
    """From a summary: a panel each for τI, τL and φ, with a row for each value under `heading`."""
    table = summary.pipe(rounded, 4)
    base = alt.Chart().encode(
        y=alt.Y(f"{heading}:N", sort=list(table[heading].unique()), title=None).axis(grid=True),
        tooltip=[heading, "mean", "sd", "repeats", "paper"],
    )
    innate = alt.when(alt.datum.measure == "innate").then(alt.value(colours.INNATE))
    dots = circles(base, colours.LEARNED).encode(
        x=alt.X("mean:Q", title=None).scale(zero=False, padding=8).axis(tickCount=4),
        color=innate.otherwise(alt.value(colours.LEARNED)),
    )
    panel = dots + whiskers(base, "x") + diamonds(base).encode(x="paper:Q")
    column = alt.Column("symbol:N", sort=list(_HEADINGS.values()), title=None)
    panels = panel.properties(width=160, height=alt.Step(26)).facet(
        column=column.header(orient="bottom", labelPadding=4),
        data=table.assign(symbol=table.measure.map(_HEADINGS)).dropna(subset="symbol"),
        spacing=14,
    )
    chart: alt.FacetChart = panels.resolve_scale(x="independent").properties(title=KEY)
    text = f"Dot plots of innate tolerance, learned tolerance and φ by {heading.lower()}"
    return described(chart, f"{text}, ours beside the paper's.", table)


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


def beside_the_paper(summary: pd.DataFrame, paper: pd.DataFrame, measure: str) -> Table:
    """One measure of `PairedStudy.summary`, with the paper's ±: that over conditions."""
    ours, symbol = summary[summary.measure == measure], LABELS["measure"][measure]
    if f"{measure}_sd" not in paper:
        ours = ours.assign(over_conditions=float("nan"))
    numbers = ours.assign(paper_over_conditions=paper.get(f"{measure}_sd", float("nan")))
    numbers = numbers.drop(columns="sd")  # over repeats, which would be taken for the page's ±
    theirs = with_spread(numbers.paper, numbers.paper_over_conditions, 4)
    columns = {
        f"Our {symbol}": with_spread(ours["mean"], ours.over_conditions),
        f"Paper's {symbol}": pd.Series(theirs, ours.index).mask(ours.paper.isna(), "–"),
    }
    return Table(ours.iloc[:, :1].assign(**columns), numbers=numbers)


def tolerances(summary: pd.DataFrame, marked: str = "") -> alt.TopLevelMixin:
    """A panel for each distortion, with each released network's tolerance and its interval."""
    text = "Each network's tolerance to each distortion, with its 95% interval over images."
    if summary.empty:
        return described(not_run(), f"{text} It is not run.", pd.DataFrame())
    columns = {
        "Network": summary.network,
        "Distortion": summary.distortion.map(DISTORTIONS),
        "mean": summary.tolerance,
        "low": summary.tolerance_low,
        "high": summary.tolerance_high,
        "distortion": summary.distortion,
    }
    data = pd.DataFrame(columns).pipe(rounded, 4)
    download = data.assign(runs=summary.runs) if "runs" in summary else data
    colour = alt.when(alt.datum.Network == marked).then(alt.value(colours.TOTAL))
    base = alt.Chart(data, width=170, height=alt.Step(18)).encode(
        y=alt.Y("Network:N", sort=list(data.Network.unique()), title=None),
        color=colour.otherwise(alt.value("grey" if marked else colours.TOTAL)),
        tooltip=list(data),
    )
    x = alt.X("mean:Q", title="Tolerance", scale={"zero": False})
    layers = base.mark_circle(opacity=1).encode(x) + base.mark_rule().encode(x="low:Q", x2="high")
    panels = alt.Facet("Distortion:N", sort=list(DISTORTIONS.values()), title=None)
    return described(layers.facet(panels, columns=3), text, download)


def by_amount(rows: pd.DataFrame, accuracy: "pd.Series[float]", title: str) -> alt.TopLevelMixin:
    """The dial's figure: a line for each network, with its name beside its first point."""
    groups = accuracy.groupby(["architecture", "amount"], sort=False)
    table = groups.agg(mean="mean", sd="std", repeats="size").reset_index().pipe(rounded, 4)
    table["Network"] = table.architecture.map(architectures.title)
    first = table[table.amount == "none"].sort_values("mean")
    # Names are pushed apart where their lines start close together.
    gaps = np.arange(len(first)) * 0.06 * (table["mean"].max() - table["mean"].min())
    first = first.assign(place=np.maximum.accumulate(first["mean"] - gaps) + gaps)

    x = alt.X("amount:O", sort=list(dial.AMOUNTS), title="Training pictures that are warped")
    x = x.axis(labelAngle=0).scale(type="point", padding=0.15)
    y = alt.Y("mean:Q", title=title).scale(zero=False).axis(format="%", tickCount=6, orient="right")
    palette = alt.Scale(domain=list(dial.REPEATS), range=[*colours.PRIORS, "grey", "grey"])
    colour = alt.Color("architecture:N", scale=palette, legend=None)
    patterns = [[1, 0]] * len(dial.STEPS) + [[6, 3], [2, 2]]
    dashes = alt.StrokeDash("architecture:N", legend=None)
    base = alt.Chart(table).encode(x, y, colour, tooltip=["Network", "amount", "mean", "sd"])
    names = alt.Chart(first).mark_text(align="right", dx=-8, fontWeight="bold")
    chart = alt.layer(
        base.mark_line().encode(dashes.scale(domain=list(dial.REPEATS), range=patterns)),
        base.mark_circle(size=36, opacity=1),
        names.encode(x, colour, y="place:Q", text="Network:N"),
    ).properties(width=230, height=300)
    text = f"{title} against the amount of warped training data, with a line for each network."
    return described(chart, text, with_runs(table, rows, "architecture", "amount"))


def warped(images: NDArray[np.uint8], homographies: NDArray[np.float64]) -> NDArray[np.uint8]:
    """The images, distorted by the code that distorts them for the networks."""
    import torch  # here, as most chapters need none

    from askew.renderers.warp import warp
    from askew.trainers.images import Images

    batch = next(Images([images], [0], torch.device("cpu")).in_order(len(images)))
    pixels = (255 * warp(batch, homographies)).round().to(torch.uint8)
    return np.asarray(pixels.permute(0, 2, 3, 1).squeeze(3))


def with_slider(rows: Mapping[tuple[str, float], NDArray[np.uint8]], alt_text: str) -> alt.Chart:
    """Rows of images, each given by its label and its severity."""
    table = pd.DataFrame(
        [
            (label, column, severity, picture(image, largest=LARGEST))
            for (label, severity), images in rows.items()
            for column, image in enumerate(images)
        ],
        columns=["row", "column", "severity", "url"],
    )
    slider = alt.binding_range(min=0, max=1, step=0.2, name="Severity ")
    chart = (
        tiles(table, 64, 67, labels=True, tooltip=["severity"])
        .add_params(alt.param("severity", value=0.6, bind=slider))
        .transform_filter("abs(datum.severity - severity) < 0.01")
    )
    return described(chart, f"{alt_text} A slider sets the severity.", table)
