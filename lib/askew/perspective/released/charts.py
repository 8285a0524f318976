"""Charts of released networks, for their chapter and for a user's own page."""

import altair as alt
import pandas as pd

from askew import colours
from askew.page import described, not_run, rounded
from askew.perspective.released.tables import ALL
from askew.perspective.wording import LABELS

DISTORTIONS = {**LABELS["distortion"], ALL: "All four"}


def _labelled(table: pd.DataFrame, columns: dict[str, str]) -> pd.DataFrame:
    labels = {"Network": table.network, "Distortion": table.distortion.map(DISTORTIONS)}
    numbers = table[list(columns)].rename(columns=columns).astype(float).pipe(rounded, 4)
    return pd.DataFrame(labels).join(numbers)


def tolerances(summary: pd.DataFrame, marked: str = "") -> alt.TopLevelMixin:
    """A panel for each distortion, with each network's tolerance and its interval."""
    text = "Each network's tolerance to each distortion, with its 95% interval over images."
    if summary.empty:
        return described(not_run(), f"{text} It is not run.", pd.DataFrame())
    data = _labelled(
        summary, {"tolerance": "mean", "tolerance_low": "low", "tolerance_high": "high"}
    )
    colour = alt.when(alt.datum.Network == marked).then(alt.value(colours.TOTAL))
    base = alt.Chart(data, width=170, height=alt.Step(18)).encode(
        y=alt.Y("Network:N", sort=list(data.Network.unique()), title=None),
        color=colour.otherwise(alt.value("grey" if marked else colours.TOTAL)),
        tooltip=list(data),
    )
    x = alt.X("mean:Q", title="Tolerance", scale={"zero": False})
    layers = base.mark_circle(opacity=1).encode(x) + base.mark_rule().encode(x="low:Q", x2="high")
    panels = alt.Facet("Distortion:N", sort=list(DISTORTIONS.values()), title=None)
    return described(layers.facet(panels, columns=3), text, data)


def by_severity(curves: pd.DataFrame) -> alt.TopLevelMixin:
    text = "Each network's accuracy against the severity of each distortion."
    if curves.empty:
        return described(not_run(), f"{text} It is not run.", pd.DataFrame())
    data = _labelled(curves, {"severity": "Severity", "accuracy": "mean"})
    legend = alt.Legend(orient="bottom", direction="vertical")
    lines = alt.Chart(data, width=220, height=160).mark_line(point=True)
    lines = lines.encode(
        alt.X("Severity:Q"),
        alt.Y("mean:Q", title="Accuracy", scale={"domain": [0, 1]}),
        alt.Color("Network:N", sort=list(data.Network.unique()), title=None, legend=legend),
        tooltip=list(data),
    )
    panels = alt.Facet("Distortion:N", sort=list(DISTORTIONS.values()), title=None)
    return described(lines.facet(panels, columns=2), text, data)
