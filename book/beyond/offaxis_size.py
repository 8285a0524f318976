# %% [markdown]
# # Does the ranking of distortions rest on the off-axis size?
#
# The perspective paper finds off-axis views the easiest, but doesn't say how far off-axis they are.
# A small enough shift is harmless, and a large enough one moves the picture out of the frame. So we
# test the same restricted networks again at other sizes. None is trained anew.

# %% tags=["parameters", "hide-input"]
from askew import parameters as allowed

scale: allowed.Scale = "small"
dataset: str | None = None  # fashion_mnist, cifar10, renders, or a folder of images
architectures: list[allowed.AnyNetwork] | None = None  # the paper's six, unless you name some
narrow: bool | None = None  # narrow networks in place of the full-size ones
pretrained: bool = False  # start full-size networks from their ImageNet weights
random_seed: allowed.Index = 0
repeats: allowed.Count | None = None
epochs: allowed.Count | None = None
learning_rate: allowed.LearningRate | None = None
batch_size: allowed.BatchSize | None = None
image_size: allowed.ImageSize | None = None  # in pixels
test_images: allowed.TestImages | None = None  # in each condition; over 4000 retrains
focal_length: allowed.FocalLength = 1.0  # in image widths
max_angle: allowed.Angle = 60.0  # in degrees, at severity 1
off_axis: allowed.Offset = 0.175  # the shift at severity 1, in image widths
restricted_severity: allowed.Severity = 0.1  # the most that restricted training shows
include_zero: bool = False  # let severity 0 into the means
off_axis_sizes: list[allowed.Offset] = [0.05, 0.1, 0.25]  # to test too; a new one retrains

# %% tags=["runs", "hide-input"]
from askew.perspective.setup import Setup

setup = Setup(
    scale=scale, dataset=dataset, architectures=architectures, narrow=narrow, pretrained=pretrained,
    random_seed=random_seed, repeats=repeats, epochs=epochs, learning_rate=learning_rate,
    batch_size=batch_size, image_size=image_size, test_images=test_images,
    focal_length=focal_length, max_angle=max_angle, off_axis=off_axis,
    restricted_severity=restricted_severity,
)  # fmt: skip
shifted = [pair.shifted(size) for pair in setup.pairs() for size in off_axis_sizes]
runs = setup.answers() + shifted

# %% tags=["remove-input"]
import altair as alt
import pandas as pd

from askew import colours
from askew.metrics import tolerance
from askew.page import described, rounded
from askew.perspective import authors, wording
from askew.perspective.charts import layers
from askew.perspective.charts.printed import Printed
from askew.perspective.study import PairedStudy
from askew.perspective.wording import LABELS
from askew.prose import listed
from askew.renderers.geometry import DISTORTIONS

# %% tags=["hide-input"]
# For each size: the restricted networks' accuracy at that size, and from it innate tolerance.
study, parts = PairedStudy(setup), []
for size in sorted({*off_axis_sizes, setup.camera.off_axis}):
    conditions = tolerance.decompose(study.retested(size))
    distorted = conditions[(conditions.severity > 0) | include_zero]
    parts.append(tolerance.summary(distorted, ["distortion"], "innate").assign(shift=size))
innate = pd.concat(parts, ignore_index=True).drop(columns="over_conditions")
levels = innate.pivot(index="shift", columns="distortion", values="mean")[list(DISTORTIONS)]

# %% tags=["remove-input"]
if levels.isna().any(axis=None):
    short, rest = "We can't tell.", "A diverse network names no undistorted image correctly."
else:
    count = len(levels.rank(axis=1, ascending=False, method="first").drop_duplicates())
    short = f"Yes: {len(levels)} sizes give {count} different rankings."
    short = short if count > 1 else "Not at the sizes that we tried."
    easiest = [f"{size:.1%}" for size in levels.index[levels.idxmax(axis=1) == "off_axis"]]
    rest = (
        "The perspective paper finds off-axis views the easiest, but doesn't say how far they are "
        f"shifted. We try {wording.between(levels.index.to_series(), '.1%')} of the picture's "
        f"width, and they are the easiest at {listed(easiest) or 'none of these'}."
    )
wording.answer(short, rest)

# %% tags=["remove-input"]
wording.scale_note(setup)

# %% [markdown]
# Each point is a mean over networks, severities and repeats. Lines show one standard deviation over
# repeats. Tilt and pan involve no shift, so they stay level.

# %%
table = study.labelled(innate).rename(columns={"shift": "Off-axis size"}).pipe(rounded, 4)
x = alt.X("Off-axis size:Q", title="Off-axis shift at severity 1, of the width")
base = alt.Chart(table, width=380, height=240)
base = base.encode(x=x.axis(format="%", tickCount=5), tooltip=list(table))
ours = base.encode(y=alt.Y("mean:Q", title="Innate tolerance, τI"), detail="Distortion:N")
shape = alt.Shape("Distortion:N", sort=list(table.Distortion.unique()), title=None)
shape = shape.scale(range=["triangle-up", "square", "circle", "cross"]).legend(orient="bottom")
lines = ours.mark_line(color=colours.INNATE, strokeWidth=1)
points = layers.circles(ours, colours.INNATE).encode(shape=shape)
text = "Innate tolerance to each distortion against the off-axis size."
described(lines + points + layers.whiskers(base, "y"), text, table)

# %% [markdown]
# Here is the ranking at each size, with the paper's under it.

# %%
shown = levels.rename("{:.1%}".format)
shown.loc[authors.CREDIT] = authors.DISTORTIONS.innate
shown = shown.rename(columns=LABELS["distortion"]).rename_axis(columns=None)
orders = [row.sort_values(ascending=False, kind="stable").index for _, row in shown.iterrows()]
rankings = pd.Series([", ".join(each).lower() for each in orders], shown.index)
rankings = rankings.where(shown.notna().all(axis=1), "undefined").rename_axis("Off-axis size")
Printed(rankings.reset_index(name="Easiest first"), numbers=levels.reset_index())

# %% [markdown]
# ## Provenance
#
# **The perspective paper** has no such figure. Its Table 4 ranks the distortions at one size,
# which it leaves open.
#
# **Deviations** that bear on this page:
# [the warp](../deviations.ipynb#the-warp),
# [data and training](../deviations.ipynb#data-and-training),
# [tolerance](../deviations.ipynb#tolerance).
