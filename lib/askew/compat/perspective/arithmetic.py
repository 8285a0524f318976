"""What the paper's printed numbers imply by themselves. Nothing here comes from our runs."""

import altair as alt
import numpy as np
import pandas as pd

from askew.compat.perspective import names
from askew.compat.perspective.printed import ARCHITECTURES, DISTORTIONS
from askew.page import described
from askew.renderers.geometry import SEVERITIES

_NAMED = ARCHITECTURES.rename(index=names.FULL_SIZE)


def line(measure: str) -> tuple[float, float, float]:
    """The least-squares line of a column on σ: its intercept, its slope and its worst miss."""
    slope, intercept = np.polyfit(ARCHITECTURES.sigma, ARCHITECTURES[measure], 1)
    misses = ARCHITECTURES[measure] - intercept - slope * ARCHITECTURES.sigma
    return float(intercept), float(slope), float(misses.abs().max())


def correlation(constant_learned: bool = False) -> float:
    """r(σ, φ) as printed, or with every τL set to their mean and φ worked out from that."""
    fraction = ARCHITECTURES.fraction
    if constant_learned:
        learned = ARCHITECTURES.learned.mean()
        fraction = learned / (ARCHITECTURES.innate + learned)
    return float(ARCHITECTURES.sigma.corr(fraction))


def fractions() -> pd.DataFrame:
    """Printed φ, and the ratio of the printed means, for the rows of Tables 3 and 4."""
    rows = pd.concat([_NAMED, DISTORTIONS])
    ratio = rows.learned / (rows.innate + rows.learned)
    return pd.DataFrame({"Printed φ": rows.fraction, "τL / (τI + τL)": ratio}).reset_index(
        names="Row"
    )


def spreads() -> pd.DataFrame:
    """If one cell in k is 0, the standard deviation is at least the mean over √(k − 1)."""
    rows = pd.concat([_NAMED, DISTORTIONS])
    least = rows.learned / np.sqrt(len(SEVERITIES) - 1)
    table = pd.DataFrame(
        {"Printed τL": rows.learned, "Printed ±": rows.learned_sd, "Least ±": least}
    )
    return table.reset_index(names="Row")


def against_sigma() -> alt.FacetChart:
    table = _NAMED.reset_index(names="Network").melt(["Network", "sigma"], ["innate", "learned"])
    table = table.assign(Measure=table.pop("variable").map(names.MEASURES))
    base = alt.Chart().encode(
        x=alt.X("sigma:Q", title="The paper's σ", scale=alt.Scale(domain=[0.3, 0.8])).axis(
            tickCount=5
        ),
        y=alt.Y("value:Q", title=None, scale=alt.Scale(zero=False)).axis(tickCount=5),
    )
    fit = base.transform_regression("sigma", "value", groupby=["Measure"]).mark_line(
        color="#cccccc"
    )
    points = base.mark_point(shape="diamond", fill="white", stroke="black", size=70, opacity=1)
    header = alt.Header(labelExpr='"The paper\'s " + datum.value')
    chart = (
        alt.layer(fit, points.encode(tooltip=["Network", "sigma", "value"]), data=table, width=210)
        .facet(column=alt.Column("Measure:N", title=None, header=header))
        .resolve_scale(y="independent")
    )
    return described(
        chart, "The paper's printed τI and τL against its σ, with fitted lines.", table
    )
