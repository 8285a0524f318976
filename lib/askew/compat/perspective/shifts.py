"""Whether the ranking of distortions rests on the off-axis size, which the paper doesn't give."""

from collections.abc import Sequence

import altair as alt
import pandas as pd

from askew import colours
from askew.compat.perspective import names, printed, results, tolerance
from askew.compat.perspective.study import Study
from askew.page import Prose, described, listed
from askew.perspective.charts.layers import whiskers
from askew.runs import local

SIZE = "Off-axis size"


def tolerances(study: Study, sizes: Sequence[float]) -> pd.DataFrame:
    """τI by distortion and size, over all networks. Tilt and pan don't depend on the size."""
    pairs = study.setup.pairs()
    sizes = sorted({*sizes, study.setup.camera.off_axis})
    records = local.load([pair.shifted(size) for pair in pairs for size in sizes])
    keys = [*tolerance.PAIR, "Distortion", "Severity"]
    parts = []
    for size in sizes:
        cells = study.cells.set_index(keys)
        specs = {
            (pair.design, pair.restricted.run.repeat + 1): pair.shifted(size) for pair in pairs
        }
        found = {key: results.accuracy(spec, records[spec]) for key, spec in specs.items()}
        cells["restricted"] = pd.concat(found).reindex(cells.index).fillna(cells.restricted)
        cells["innate"] = cells.restricted / cells.a0.where(cells.a0 > 0)
        table = tolerance.summary(cells.reset_index(), ["Distortion"], "innate")
        parts.append(table.drop(columns="over_conditions").assign(**{SIZE: size}))
    return pd.concat(parts, ignore_index=True)


def rankings(table: pd.DataFrame) -> pd.DataFrame:
    rows = []
    for size, rows_at_size in table.groupby(SIZE):
        level = rows_at_size.set_index("Distortion")["mean"]
        rows.append({SIZE: f"{size:.1%}", **level, "Easiest first": _ranking(level)})
    paper = printed.DISTORTIONS.innate
    return pd.DataFrame([*rows, {SIZE: printed.CREDIT, **paper, "Easiest first": _ranking(paper)}])


def _ranking(level: "pd.Series[float]") -> str:
    if level.isna().any():
        return "undefined"
    return ", ".join(level.sort_values(ascending=False, kind="stable").index).lower()


def curves(table: pd.DataFrame) -> alt.LayerChart:
    table = table.round(4)
    base = alt.Chart(table, width=380, height=240).encode(
        x=alt.X(f"{SIZE}:Q", title="Off-axis shift at severity 1, of the width").axis(
            format="%", tickCount=5
        ),
        tooltip=["Distortion", SIZE, "mean", "sd", "repeats"],
    )
    ours = base.encode(y=alt.Y("mean:Q", title="τI"), detail="Distortion:N")
    shape = alt.Shape("Distortion:N", sort=list(names.DISTORTIONS.values()), title=None).scale(
        range=["triangle-up", "square", "circle", "cross"]
    )
    chart = alt.layer(
        ours.mark_line(color=colours.INNATE, strokeWidth=1),
        ours.mark_point(color=colours.INNATE, filled=True, opacity=1, size=70).encode(shape=shape),
        whiskers(base, "y"),
    ).configure_legend(orient="bottom")
    return described(chart, "Innate tolerance to each distortion against the off-axis size.", table)


def reading(table: pd.DataFrame) -> Prose:
    ours = rankings(table).iloc[:-1].set_index(SIZE)["Easiest first"]
    if (ours == "undefined").any():
        return Prose("τI is undefined, as a diverse network names no undistorted image correctly.")
    easiest = ours.index[ours.str.startswith("off-axis")]
    where = f"at {listed(easiest)}" if len(easiest) else "at none of these sizes"
    answer = "**The ranking is the same at each size.**"
    if ours.nunique() > 1:
        answer = f"**The ranking depends on the size:** we get {ours.nunique()} different ones."
    return Prose(f"{answer} Off-axis is the easiest distortion, as in the paper, {where}.")
