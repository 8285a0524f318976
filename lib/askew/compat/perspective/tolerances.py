"""Tolerance by architecture, family and distortion, with the paper's numbers beside ours."""

from typing import Any

import altair as alt
import pandas as pd

from askew import colours
from askew.compat.perspective import names, tables
from askew.compat.perspective.printed import CREDIT
from askew.compat.perspective.study import Study
from askew.compat.perspective.tolerance import summary
from askew.page import described
from askew.perspective.charts.layers import KEY, circles, diamonds, whiskers

_PARTS = alt.Scale(domain=["Innate, τI", "Learned, τL"], range=[colours.INNATE, colours.LEARNED])
HIGH_SEVERITY = 0.6


def beside_paper(study: Study, by: str) -> alt.HConcatChart:
    """A panel each for τI, τL and φ. `by` is Network, Family or Distortion."""
    table = tables.tolerances(study, by)
    panels = []
    for measure in "innate", "learned", "fraction":
        axis = alt.Axis(grid=True) if measure == "innate" else alt.Axis(grid=True, labels=False)
        base = alt.Chart(table[table.measure == measure], width=130, height=alt.Step(26)).encode(
            y=alt.Y(f"{by}:N", sort=list(table[by].unique()), title=None, axis=axis),
            tooltip=[by, "mean", "sd", "repeats", "paper"],
        )
        x = alt.X("mean:Q", title=names.MEASURES[measure], axis=alt.Axis(tickCount=4))
        colour = colours.INNATE if measure == "innate" else colours.LEARNED
        ours = circles(base, colour).encode(x=x)
        panels.append(ours + whiskers(base, "x") + diamonds(base).encode(x="paper:Q"))
    chart = alt.hconcat(*panels, spacing=14, title=KEY)
    alt_text = f"Dot plots of innate tolerance, learned tolerance and φ by {by.lower()}"
    return described(chart, f"{alt_text}, ours beside the paper's.", table)


def stacked(study: Study, by: str) -> alt.LayerChart:
    """τI with τL on top of it, and φ at the end."""
    table = tables.tolerances(study, by)
    wide = table.pivot(index=by, columns="measure")
    means, papers = wide["mean"], wide["paper"]
    spans = pd.concat(
        [
            pd.DataFrame({"start": 0.0, "end": means.innate, "part": _PARTS["domain"][0]}),
            pd.DataFrame({"start": means.innate, "end": means.total, "part": _PARTS["domain"][1]}),
        ]
    ).reset_index()
    y = alt.Y(f"{by}:N", sort=list(table[by].unique()), title=None)
    bars = alt.Chart(spans).mark_bar(height=20)
    bars = bars.encode(
        x=alt.X("start:Q", title="Tolerance", axis=alt.Axis(tickCount=5)),
        x2="end:Q",
        y=y,
        color=alt.Color("part:N", scale=_PARTS, title=None),
        tooltip=[by, "part", "start", "end"],
    )
    ends = alt.Chart(table[table.measure.isin(["innate", "total"])])
    ends = ends.encode(y=y, tooltip=[by, "measure", "mean", "sd", "repeats", "paper"])
    texts = [
        f"φ = {tables.number(ours, '.0%')} (paper: {tables.number(theirs, '.0%', '–')})"
        for ours, theirs in zip(means.fraction, papers.fraction, strict=True)
    ]
    labels = alt.Chart(pd.DataFrame({by: means.index, "text": texts}))
    labels = labels.mark_text(align="left", dx=6).encode(x=alt.value(300), y=y, text="text:N")
    chart = alt.layer(
        bars,
        whiskers(ends, "x"),
        diamonds(ends).encode(x="paper:Q"),
        labels,
        title=KEY,
        width=300,
        height=alt.Step(30),
    ).configure_legend(orient="bottom")
    alt_text = f"Stacked bars of innate and learned tolerance by {by.lower()}"
    return described(chart, f"{alt_text}, with the paper's values marked.", table)


def against_sigma(study: Study) -> alt.TopLevelMixin:
    table = tables.tolerances(study, "Network").query("measure == 'fraction'")
    table = table.assign(sigma=table.Network.map(study.cells.groupby("Network").sigma.first()))
    base = alt.Chart(table, width=400, height=260).encode(
        x=alt.X(
            "sigma:Q", title="σ, as the paper quotes it", scale=alt.Scale(domain=[0.3, 0.8])
        ).axis(tickCount=5),
        tooltip=["Network", "sigma", "mean", "sd", "repeats", "paper"],
    )
    ours = base.encode(y=alt.Y("mean:Q", title="φ", axis=alt.Axis(tickCount=5)))
    chart = alt.layer(
        circles(ours, colours.LEARNED),
        whiskers(base, "y"),
        diamonds(base).encode(y="paper:Q"),
        base.mark_text(angle=270, align="left", dy=-9, fontSize=10).encode(
            y=alt.value(256), text="Network:N"
        ),
        base.mark_rule(color="#cccccc", strokeDash=[2, 2]),
        title=KEY,
    )
    return described(chart, "The learned fraction φ against the paper's score σ.", table)


def fraction_heatmap(study: Study) -> alt.TopLevelMixin:
    severe = study.all_cells[study.all_cells.Severity >= HIGH_SEVERITY]
    table = summary(severe, ["Network", "Distortion"], "fraction").round(4)
    # The paper prints φ only as means over all severities, by network and by distortion.
    margins = [
        tables.tolerances(study, by)
        .query("measure == 'fraction'")[[by, "paper"]]
        .assign(**{other: CREDIT})
        for by, other in [("Network", "Distortion"), ("Distortion", "Network")]
    ]
    table = pd.concat([table, *margins], ignore_index=True)
    table["text"] = [tables.number(each, "z.2f") for each in table["mean"].fillna(table.paper)]
    axis: Any = {"ticks": False, "domain": False, "labelPadding": 6}
    base = alt.Chart(table, width=alt.Step(72), height=alt.Step(34)).encode(
        x=alt.X("Distortion:N", sort=list(table.Distortion.unique()), title=None).axis(
            orient="top", labelAngle=0, **axis
        ),
        y=alt.Y("Network:N", sort=list(table.Network.unique()), title=None).axis(**axis),
        tooltip=["Network", "Distortion", "mean", "sd", "repeats"],
    )
    scale = alt.Scale(domain=[0, 0.5, 1], range=list(colours.LEARNED_RAMP), clamp=True)
    light = alt.when(alt.datum.mean > 0.6).then(alt.value("white")).otherwise(alt.value("black"))
    chart = alt.layer(
        base.mark_rect().encode(fill=alt.Fill("mean:Q", title="φ", scale=scale)),
        base.mark_text().encode(text="text:N", color=light),
    )
    alt_text = "A heatmap of the learned fraction φ at high severity, by network and distortion."
    return described(chart, alt_text, table.drop(columns="text"))
