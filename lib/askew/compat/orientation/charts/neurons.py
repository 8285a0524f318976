"""Single neurons, and the t-SNE map of all of them."""

import altair as alt
import numpy as np
import pandas as pd

from askew import colours
from askew.metrics.cube import Cube
from askew.orientation.charts.portraits import gallery
from askew.orientation.jobs import fitting
from askew.orientation.jobs.outcomes import angles, outcomes
from askew.orientation.specs.analyses import Embedding, Fit, Portraits
from askew.page import described
from askew.runs import local


def portraits(spec: Portraits) -> alt.VConcatChart:
    return gallery(spec, local.load([spec])[spec])


def embedded_views(spec: Embedding, fit: Fit) -> pd.DataFrame:
    """The embedded views, with their place on the map and the predictive model's value."""
    records = local.load([spec, spec.predictions, fit])
    arrays = records[spec].arrays
    views = outcomes(spec.predictions, records[spec.predictions]).iloc[arrays["rows"]]
    model = fitting.prediction(fit, records[fit])
    model = (model - model.min()) / np.ptp(model)
    x, y = arrays["points"].astype(float).T.round(2)
    predicted = model[Cube(fit.cubelets).index(angles(views))].round(2)
    return views[["instance", "tested", "correct"]].assign(x=x, y=y, predicted=predicted)


def embedding(views: pd.DataFrame) -> alt.ConcatChart:
    views = views.assign(
        Instances=np.where(views.tested, "Partially seen", "Fully seen"),
        Answer=np.where(views.correct, "Right", "Wrong"),
    ).drop(columns=["tested", "correct"])
    chosen = alt.selection_point(name="chosen", fields=["instance"])
    base = (
        alt.Chart(views, width=260, height=260)
        .mark_circle(size=9, aria=False)
        .encode(
            x=alt.X("x", axis=None),
            y=alt.Y("y", axis=None),
            opacity=alt.when(chosen).then(alt.value(0.9)).otherwise(alt.value(0.04)),
            tooltip=["instance", "Instances", "predicted", "Answer"],
        )
    )
    panels = {
        "(a) Instance": alt.Color(
            "instance:N", scale=alt.Scale(range=list(colours.INSTANCES)), legend=None
        ),
        "(b) Experience": alt.Color(
            "Instances:N",
            scale=alt.Scale(
                domain=["Fully seen", "Partially seen"],
                range=[colours.FULLY_SEEN_INSTANCES, colours.PARTIALLY_SEEN_INSTANCES],
            ),
            title=None,
        ),
        "(c) Predicted generalizability": alt.Color(
            "predicted:Q",
            scale=alt.Scale(scheme=colours.PREDICTED, domain=[0, 1]),
            title="f, scaled",
        ),
        "(d) The network's answer": alt.Color(
            "Answer:N",
            scale=alt.Scale(domain=["Wrong", "Right"], range=[colours.WRONG, colours.RIGHT]),
            title=None,
        ),
    }
    first, *rest = [
        base.encode(color=colour).properties(title=title) for title, colour in panels.items()
    ]
    chart = (
        alt.concat(first.add_params(chosen), *rest, columns=2)
        .resolve_scale(color="independent")
        .configure_legend(orient="bottom")
    )
    return described(chart, "A t-SNE map of the test views, coloured in four ways.", views)
