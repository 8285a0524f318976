"""A measured stand-in for the paper's σ, and how each score goes with φ."""

import altair as alt
import numpy as np
import pandas as pd

from askew import colours
from askew.compat.perspective import tolerance
from askew.compat.perspective.study import Study, across_architectures, means
from askew.compat.perspective.tables import number
from askew.metrics.tolerance import fisher_interval
from askew.page import Prose, described, listed
from askew.perspective.charts.layers import whiskers
from askew.runs import local

SCORES = {
    "sigma": "σ, quoted",
    "untrained": "Stability, untrained",
    "trained": "Stability, trained",
}
SCOPES = {"All four": ["Tilt", "Pan", "Off-axis", "Combined"], "Tilt and pan": ["Tilt", "Pan"]}


def scores(study: Study) -> pd.DataFrame:
    """The study's cells, each with the mean similarity of its pair's restricted network."""
    pairs = study.setup.pairs()
    records = local.load([spec for pair in pairs for spec in pair.stabilities])

    rows = []
    for pair in pairs:
        before, after = (records[spec].arrays for spec in pair.stabilities)
        arrays = {
            "untrained": before["features"],
            "trained": after["features"],
            "pixels": after["pixels"],
        }
        means_ = {name: float(each.mean(dtype=np.float64)) for name, each in arrays.items()}
        rows.append({"design": pair.design, "Repeat": pair.restricted.run.repeat + 1, **means_})
    return study.cells.merge(pd.DataFrame(rows), on=tolerance.PAIR)


def correlations(cells: pd.DataFrame) -> pd.DataFrame:
    rows = []
    for score, name in SCORES.items():
        for scope, distortions in SCOPES.items():
            r = across_architectures(cells[cells.Distortion.isin(distortions)], score, "fraction")[
                0
            ]
            low, high = fisher_interval(r, cells.design.nunique())
            rows.append({"Score": name, "Distortions": scope, "r": r, "From": low, "To": high})
    return pd.DataFrame(rows)


def by_network(cells: pd.DataFrame) -> pd.DataFrame:
    table = pd.DataFrame({name: means(cells, "Network", score) for score, name in SCORES.items()})
    return table.assign(φ=means(cells, "Network", "fraction")).reset_index()


def scatter(cells: pd.DataFrame) -> alt.FacetChart:
    parts = []
    for scope, distortions in SCOPES.items():
        phi = tolerance.summary(cells[cells.Distortion.isin(distortions)], ["Network"], "fraction")
        for score, name in SCORES.items():
            value = phi.Network.map(means(cells, "Network", score))
            parts.append(phi.assign(Distortions=scope, Score=name, score=value))
    table = pd.concat(parts).drop(columns="over_conditions").round(4)
    base = alt.Chart().encode(
        x=alt.X("score:Q", title=None, scale=alt.Scale(zero=False, padding=10)).axis(tickCount=3),
        tooltip=["Network", "score", "mean", "sd", "repeats"],
    )
    points = base.mark_point(filled=True, size=70, opacity=1, color=colours.LEARNED).encode(
        y=alt.Y("mean:Q", title="φ", scale=alt.Scale(zero=False, padding=10)).axis(tickCount=4),
        shape=alt.Shape("Network:N", sort=list(table.Network.unique()), title=None),
    )
    chart = (
        alt.layer(points, whiskers(base, "y"), data=table, width=140, height=130)
        .facet(
            column=alt.Column("Score:N", sort=list(SCORES.values()), title=None).header(
                orient="bottom"
            ),
            row=alt.Row("Distortions:N", title=None),
            spacing=14,
        )
        .resolve_scale(x="independent", y="independent")
        .configure_legend(orient="bottom", columns=3)
    )
    return described(chart, "φ against the quoted σ and against two measured scores.", table)


def reading(cells: pd.DataFrame) -> Prose:
    table = correlations(cells)
    clear = table[(table.From > 0) | (table.To < 0)]
    which = listed(
        f"*{row.Score}* on {row.Distortions.lower()} (r = {row.r:.2f})"
        for row in clear.itertuples()
    )
    before, after = (
        across_architectures(cells, "sigma", each)[0] for each in ("untrained", "trained")
    )
    return Prose(
        (
            f"**The interval leaves out 0 for** {which}."
            if which
            else "**No interval leaves out 0.**"
        )
        + f" The quoted σ itself correlates {number(before, 'z.2f')} with the untrained score and "
        f"{number(after, 'z.2f')} with the trained one. Raw pixels score {cells.pixels.mean():.3f}."
    )
