"""Learning curves."""

from collections.abc import Sequence

import altair as alt
import pandas as pd

from askew import colours
from askew.compat.orientation.results import Result
from askew.page import described


def learning_curves(results: Sequence[Result]) -> alt.HConcatChart:
    table = pd.concat(
        pd.DataFrame(result.training.values["curve"]).assign(
            N=result.run.fully_seen, repeat=result.run.repeat
        )
        for result in results
    )
    table["epoch"], table["error"] = table.index + 1, (1 - table.validation_accuracy).round(4)
    base = (
        alt.Chart(table, width=260)
        .mark_line(point=True)
        .encode(
            x=alt.X(
                "epoch:Q",
                title="Epoch",
                axis=alt.Axis(tickCount=min(8, max(1, table.epoch.max() - 1)), format="d"),
                scale=alt.Scale(zero=False),
            ),
            color=alt.Color("N:O", scale=colours.FULLY_SEEN),
            detail="repeat:N",
            tooltip=["N", "epoch", alt.Tooltip("loss", format=".4f"), "error"],
        )
    )
    chart = base.encode(y=alt.Y("loss", title="Training loss")) | base.encode(
        y=alt.Y("error", title="Validation error")
    )
    return described(chart, "Training loss and validation error by epoch, for each N.", table)
