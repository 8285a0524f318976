# %% [markdown]
# # Figure S9: What does a t-SNE map show?
#
# t-SNE lays out images so that those with like activity in the penultimate layer are neighbours.
# The paper argues that such a map shows how well instances are told apart, but not what they
# share, and that this is why it needs an invariance score.
#
# We map views from all orientations, for the network of [Figure 5a](fig5_neurons.ipynb) and its
# repeats. They saw 40 airplanes fully, and ten only in the seed $\hat{\alpha}$.

# %% tags=["parameters", "hide-input"]
from __future__ import annotations

from askew.parameters import (  # isort: skip
    Count, Cubelets, Index, MethodName, Optional, PointCount, Scale, SilhouetteAxis, check,
)  # fmt: skip

scale: Scale = "small"
points_per_instance: PointCount = 60
random_seed: Index = 0
repeats: Optional[Count] = None
epochs: Optional[Count] = None
method: Optional[MethodName] = None  # your own loss
cubelets: Optional[Cubelets] = None  # along each side of the cube
silhouette_axis: SilhouetteAxis = "z"  # z: the authors' code; x: their text

# %% tags=["runs", "hide-input"]
from askew.orientation.setup import Condition, Setup
from askew.orientation.study import Study

setup = Setup.of(check(globals()))
study = Study(
    setup, [Condition()], [40], silhouette_axis=silhouette_axis,
    points_per_instance=points_per_instance,
)  # fmt: skip
runs = study.specs("maps")

# %% tags=["remove-input"]
import altair as alt
import numpy as np
import pandas as pd

from askew import colours
from askew.claims.claim import Claim
from askew.claims.findings import Finding
from askew.metrics.correlation import pearson
from askew.metrics.neighbours import at_nearest
from askew.page import described


def with_neighbours(points: pd.DataFrame) -> pd.DataFrame:
    """Adds whether a point's nearest neighbour shows its `own` instance.

    For a tested instance, it also adds the model's value at that instance's `nearest` point.
    """
    own, nearest = np.full((2, len(points)), np.nan)
    for rows in points.groupby(["run", "pixels"]).indices.values():
        one = points.iloc[rows]
        own[rows] = one.instance == at_nearest(one[["x", "y"]], one.instance)
    for rows in points.groupby(["run", "pixels", "instance"]).indices.values():
        if (one := points.iloc[rows]).tested.all():
            nearest[rows] = at_nearest(one[["x", "y"]], one.predicted)
    return points.assign(own=own, nearest=nearest)


points = with_neighbours(study.table("maps"))
own = points.groupby(["pixels", "tested"]).own.mean()
study.reading(
    f"""
**It shows that a network tells instances apart, as the paper says.** A point's nearest neighbour is
the same instance for {own[False, False]:.0%} of the fully-seen views, and for
{own[False, True]:.0%} of the partially-seen ones. On a map of raw pixels, that is so for only
{points[points.pixels].own.mean():.0%} of views.
""",
    given=own[False].min() > 0.5 > own[True].max(),
)

# %% tags=["remove-input"]
study.note("orientation/figS9", kind="maps")

# %% [markdown]
# The four panels are one network's map, coloured in four ways. In panel c, bright points are
# orientations where the [predictive model](fig4_predictive_model.ipynb) expects success. In panel a
# several instances share each colour: click a point there to see its instance alone in all four
# panels, and a gap to see them all again.

# %% tags=["hide-input"]
first = points[(points.run == points.run[0]) & ~points.pixels]
first = first[["instance", "x", "y", "predicted"]].assign(
    Instances=np.where(first.tested, "Partially seen", "Fully seen"),
    Answer=np.where(first.correct, "Right", "Wrong"),
)
chosen = alt.selection_point(name="chosen", fields=["instance"])
dots = (
    alt.Chart(first, width=260, height=260)
    .mark_circle(size=9, aria=False)
    .encode(
        x=alt.X("x", axis=None),
        y=alt.Y("y", axis=None),
        opacity=alt.when(chosen).then(alt.value(0.9)).otherwise(alt.value(0.04)),
        tooltip=["instance", "Instances", "predicted", "Answer"],
    )
)
kinds = [colours.FULLY_SEEN_INSTANCES, colours.PARTIALLY_SEEN_INSTANCES]
colourings = {
    "(a) Instance": alt.Color("instance:N").scale(range=list(colours.INSTANCES)).legend(None),
    "(b) Experience": alt.Color("Instances:N", title=None).scale(range=kinds),
    "(c) Predicted generalisability": alt.Color("predicted:Q", title="The model, scaled").scale(
        scheme=colours.PREDICTED, domain=[0, 1]
    ),
    "(d) The network's answer": alt.Color("Answer:N", title=None).scale(
        domain=["Wrong", "Right"], range=[colours.WRONG, colours.RIGHT]
    ),
}
a, *rest = (dots.encode(colour).properties(title=title) for title, colour in colourings.items())
chart = alt.concat(a.add_params(chosen), *rest, columns=2).resolve_scale(color="independent")
described(
    chart.configure_legend(orient="bottom"),
    "A t-SNE map of the test views, coloured in four ways.",
    first.assign(run=points.run[0]),
)

# %% tags=["remove-input"]
errors = (first.Instances[first.Answer == "Wrong"] == "Partially seen").mean()
study.reading(
    f"""
Keeping together on the map is not the same as being named correctly. The partially-seen instances
of panel b account for {errors:.0%} of the wrong answers in panel d.
""",
    given=errors > 0.9,
)

# %% [markdown]
# Here are the partially-seen instances of panel c, enlarged. If the map ordered views by how
# generalisable they are, as the paper says, each clump would run from dark to bright. Even a map of
# raw pixels has some such order (claim O40).

# %% tags=["hide-input"]
alone = first[first.Instances == "Partially seen"]
zoomed = (
    alt.Chart(alone, width=105, height=105, view={"stroke": "grey"})
    .mark_circle(size=30, opacity=1, stroke="grey", strokeWidth=0.5, aria=False)
    .encode(
        alt.X("x", axis=None).scale(zero=False, padding=5, nice=False),
        alt.Y("y", axis=None).scale(zero=False, padding=5, nice=False),
        colourings["(c) Predicted generalisability"].legend(orient="bottom"),
        tooltip=["instance", "predicted", "Answer"],
    )
    .facet(alt.Facet("instance:N", title="Instance"), columns=5, spacing=8)
    .resolve_scale(x="independent", y="independent")
)
text = "Each tested instance's part of the map, coloured by the predictive model."
described(zoomed, text, alone.assign(run=points.run[0]))

# %% [markdown]
# ## The paper's claims


# %% tags=["hide-input"]
def judged(what: str, values: pd.Series, above: float) -> Finding:
    """From a value for each instance of each map. Maps of raw pixels are the baseline."""
    means = values.groupby(values.index.names[:-1], sort=False).mean()
    network, pixels = (
        study.measure(f"{what}, as a mean over instances,", means.xs(each, level="pixels"))
        for each in (False, True)
    )
    return network.above(above).against_baseline("On maps of raw pixels", pixels.above(above))


points = with_neighbours(study.judged("maps")).set_index(["pixels", "instance"], append=True)
instances = points.groupby(points.index.names)
tested = points[points.tested].groupby(points.index.names)
order = tested[["predicted", "nearest"]].apply(
    lambda each: pearson(each.predicted, each.nearest, 3)
)

what = "the share of points whose nearest neighbour is their own instance"
clustered = judged(what, instances.own.mean(), 0.5)
apart = judged(f"among partially-seen instances, {what}", tested.own.mean(), 0.5)
ordered = judged(
    "r between the model's value at a point and at its instance's nearest point", order, 0
)

study.claims(
    Claim(
        "O38",
        "Figure S9a",
        "On a t-SNE map, each instance mostly forms its own cluster.",
        clustered,
    ),
    Claim(
        "O39",
        "Figure S9b",
        "On a t-SNE map, partially-seen instances keep apart from the other clusters.",
        apart,
    ),
    Claim(
        "O40",
        "Figure S9c",
        "Within a cluster of a t-SNE map, points are ordered by how generalisable they are.",
        ordered,
    ),
)

# %% [markdown]
# ## Provenance
#
# **The paper's figure** ([arXiv](https://arxiv.org/abs/2109.13445)) shows one t-SNE map coloured
# by instance, by experience, by the model and by accuracy.
#
# **Deviations** that bear on this page:
# [objects and images](../deviations.ipynb#objects-and-images),
# [training and testing](../deviations.ipynb#training-and-testing),
# [the predictive model](../deviations.ipynb#the-predictive-model).
