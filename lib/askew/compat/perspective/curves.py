"""Curves over severity and over training, with a panel for each network."""

import altair as alt
import pandas as pd

from askew import colours
from askew.compat.perspective import printed, results
from askew.compat.perspective.study import Study
from askew.compat.perspective.tolerance import summary
from askew.page import described
from askew.perspective.charts.layers import (
    ACCURACY,
    BY_REGIME,
    KEY,
    REGIMES,
    SEVERITY,
    diamonds,
    whiskers,
)


def _by_network(table: pd.DataFrame, *layers: alt.Chart) -> alt.FacetChart:
    facet = alt.Facet("Network:N", sort=list(table.Network.unique()), title=None)
    panels = alt.layer(*layers, data=table, width=145, height=130)
    return panels.facet(facet, columns=3, spacing=14).configure_legend(orient="bottom")


def _over_severity(study: Study, measure: str) -> pd.DataFrame:
    """For the combined distortion. The paper prints a few values, all at severity 1."""
    table = summary(study.combined, ["Network", "design", "Severity"], measure).round(4)
    paper = table.design.map(printed.SEVEREST[measure]).where(table.Severity == 1)
    return table.drop(columns=["design", "over_conditions"]).assign(paper=paper)


def by_regime(table: pd.DataFrame, *tooltip: str) -> list[alt.Chart]:
    """Layers for mean accuracy over severity."""
    base = alt.Chart().encode(x=SEVERITY, tooltip=[*tooltip, "Training", "Severity", "mean", "sd"])
    layers = [base.mark_line().encode(y=ACCURACY, **BY_REGIME), whiskers(base, "y")]
    return layers + [diamonds(base).encode(y="paper:Q")] * ("paper" in table)


def degradation(study: Study) -> alt.FacetChart:
    table = pd.concat(
        _over_severity(study, each).assign(Training=each) for each in REGIMES["domain"]
    )
    chart = _by_network(table, *by_regime(table, "Network", "paper"))
    alt_text = "Accuracy against the severity of the combined distortion, for both regimes."
    return described(chart.properties(title=KEY), alt_text, table)


def gaps(study: Study) -> alt.FacetChart:
    table = _over_severity(study, "gap")
    base = alt.Chart().encode(x=SEVERITY, tooltip=["Network", "Severity", "mean", "sd", "paper"])
    chart = _by_network(
        table,
        base.mark_line(color=colours.LEARNED).encode(y=alt.Y("mean:Q", title="Gap in accuracy")),
        whiskers(base, "y"),
        diamonds(base).encode(y="paper:Q"),
    )
    alt_text = "The gap between the regimes' accuracy against the combined distortion's severity."
    return described(chart.properties(title=KEY), alt_text, table)


def learning(study: Study) -> alt.FacetChart:
    table = results.learning_curves(study.setup.pairs()).round(4)
    lines = alt.Chart().mark_line(strokeWidth=1.2, point=bool(table.Epoch.max() == 1))
    lines = lines.encode(
        x=alt.X("Epoch:Q", axis=alt.Axis(tickMinStep=1), scale=alt.Scale(zero=False)),
        y=alt.Y("validation_accuracy:Q", title="Validation accuracy", scale=alt.Scale(zero=False)),
        detail="Repeat:N",
        tooltip=["Training", "Repeat", "Epoch", "validation_accuracy", "loss"],
        **BY_REGIME,
    )
    alt_text = "Accuracy on undistorted validation images after each epoch, a line for each run."
    return described(_by_network(table, lines), alt_text, table)
