"""Whether training on flat warps helps when the object itself turns."""

from collections.abc import Sequence

import altair as alt
import pandas as pd

from askew.compat.perspective import names, results
from askew.compat.perspective.curves import by_regime
from askew.metrics.intervals import Estimate
from askew.page import Prose, described
from askew.perspective.setup import Setup

TESTS = {False: "Picture warped", True: "Object turned"}
REGIMES = ["diverse", "restricted"]


def accuracies(setups: Sequence[Setup]) -> pd.DataFrame:
    """A row for each category, test, repeat and severity: the mean over networks, tilt and pan."""
    table = pd.concat(
        results.accuracies(setup.pairs(solid=solid))
        .query("Distortion in ['Tilt', 'Pan']")
        .assign(Objects=names.CATEGORIES[setup.category], Test=test)
        for setup in setups
        for solid, test in TESTS.items()
    )
    groups = table.groupby(["Objects", "Test", "Repeat", "Severity"], sort=False)
    return groups[REGIMES].mean().reset_index()


def curves(table: pd.DataFrame) -> alt.FacetChart:
    keys = ["Objects", "Test", "Severity"]
    long = table.melt(keys, REGIMES, var_name="Training").groupby([*keys, "Training"], sort=False)
    means = long.value.agg(mean="mean", sd="std", repeats="size").reset_index().round(4)
    chart = (
        alt.layer(*by_regime(means, "Objects", "Test"), data=means, width=210, height=150)
        .facet(
            row=alt.Row("Objects:N", title=None),
            column=alt.Column("Test:N", sort=list(TESTS.values()), title=None),
        )
        .configure_legend(orient="bottom")
    )
    alt_text = "Accuracy against severity, when the picture is warped and when the object turns."
    return described(chart, alt_text, means)


def _gains(table: pd.DataFrame) -> dict[tuple[str, str], Estimate]:
    turned = table[table.Severity > 0].assign(gain=lambda rows: rows.diverse - rows.restricted)
    repeats = turned.groupby(["Objects", "Test", "Repeat"], sort=False).gain.mean()
    groups = repeats.groupby(["Objects", "Test"], sort=False)
    return {key: Estimate.of(list(values)) for key, values in groups}


def summary(table: pd.DataFrame) -> pd.DataFrame:
    """Means over severities above 0."""
    means = table[table.Severity > 0].groupby(["Objects", "Test"], sort=False)[REGIMES].mean()
    gains = _gains(table)
    means["Gain"] = [str(gains[key]) for key in means.index]
    return means.rename(columns=str.capitalize).reset_index()


def reading(table: pd.DataFrame) -> Prose:
    gains, paragraphs = _gains(table), []
    for objects, rows in table.groupby("Objects", sort=False):
        flat, solid = (gains[objects, test] for test in TESTS.values())
        answer = "The repeats can't tell whether flat warps help"
        if abs(solid.value) > solid.margin:
            answer = f"Flat warps {'help' if solid.value > 0 else 'hurt'}"
        paragraphs.append(
            f"*{objects}.* **{answer}** when the object turns: they change accuracy by {solid}, "
            f"against {flat} when its picture is warped. Without any turn, the lowest accuracy "
            f"is {rows[rows.Severity == 0][REGIMES].min(axis=None):.3f}."
        )
    return Prose("\n\n".join(paragraphs))
