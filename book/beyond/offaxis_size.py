# %% [markdown]
# # Does the ranking of distortions rest on the off-axis size?
#
# The off-axis distortion shifts the picture. The perspective paper finds it the easiest, but
# doesn't say how far it shifts. A small enough shift is harmless, and a large enough one moves the
# picture out of the frame. So we test the same networks at several sizes, without training them
# anew.

# %% tags=["parameters", "hide-input"]
from __future__ import annotations

from askew.parameters import (  # isort: skip
    Angle, AnyNetwork, BatchSize, Count, FocalLength, ImageSize, Index, LearningRate, MethodName,
    Offset, Optional, Scale, Severity, Share, TestImages, check,
)  # fmt: skip

scale: Scale = "small"
dataset: Optional[str] = None  # fashion_mnist, cifar10, renders, or a folder of images
architectures: Optional[list[AnyNetwork]] = None  # the paper's six, unless you name some
narrow: Optional[bool] = None  # narrow networks in place of the full-size ones
pretrained: bool = False  # start full-size networks from their ImageNet weights
random_seed: Index = 0
repeats: Optional[Count] = None
epochs: Optional[Count] = None
method: Optional[MethodName] = None  # your own loss
learning_rate: Optional[LearningRate] = None
batch_size: Optional[BatchSize] = None
image_size: Optional[ImageSize] = None  # in pixels
test_images: Optional[TestImages] = None  # in each condition; over 4000 retrains
focal_length: FocalLength = 1.0  # in image widths
max_angle: Angle = 60.0  # in degrees, at severity 1
off_axis: Offset = 0.175  # the shift at severity 1, in image widths
restricted_severity: Severity = 0.1  # the most that restricted training shows
warped_share: Share = 0.0  # of its images have one fixed warp of any severity instead
include_zero: bool = False  # let severity 0 into the means
off_axis_sizes: list[Offset] = [0.05, 0.1, 0.25]  # to test too; a new one retrains

# %% tags=["runs", "hide-input"]
from askew.perspective.setup import Setup

setup = Setup.of(check(globals()))
shifted = [pair.shifted(size) for pair in setup.pairs() for size in off_axis_sizes]
runs = setup.answers() + shifted

# %% tags=["remove-input"]
import altair as alt
import pandas as pd

from askew import colours
from askew.metrics import tolerance
from askew.page import Table, described, rounded
from askew.perspective import authors, charts, wording
from askew.perspective.study import PairedStudy
from askew.prose import span
from askew.renderers import geometry

# For each size: the restricted networks' accuracy at that size, and from it innate tolerance.
study, parts = PairedStudy(setup), []
for size in sorted({*off_axis_sizes, setup.camera.off_axis}):
    conditions = tolerance.decompose(study.retested(size))
    distorted = conditions[(conditions.severity > 0) | include_zero]
    parts.append(tolerance.summary(distorted, ["distortion"], "innate").assign(test_off_axis=size))
innate = pd.concat(parts, ignore_index=True).drop(columns="over_conditions")
levels = innate.pivot(index="test_off_axis", columns="distortion", values="mean")
levels = levels[list(geometry.DISTORTIONS)]

small, large = levels.iloc[0], levels.iloc[-1]
answer = f"""
**Yes: a shifted picture is the easiest distortion only if the shift is small.** Networks that never
trained on strong distortions keep {small.off_axis:.0%} of their accuracy under shifts of up to
{small.name:.0%} of the picture's width, but {large.off_axis:.0%} under shifts of up to
{large.name:.0%}. Under a tilt or a pan they keep {span(small[["tilt", "pan"]], ".0%")}.
"""
flips = small.off_axis == small.max() and large.off_axis < large[["tilt", "pan"]].min()
as_published = off_axis_sizes == [0.05, 0.1, 0.25] and not include_zero
study.reading(answer, given=flips and as_published)

# %% tags=["remove-input"]
wording.scale_note(setup)

# %%
table = study.labelled(innate).pipe(rounded, 4)
x = alt.X("test_off_axis:Q", title="Off-axis shift at severity 1, of the width")
base = alt.Chart(table, width=380, height=240)
base = base.encode(x=x.axis(format="%", tickCount=5), tooltip=list(table.columns.drop("runs")))
ours = base.encode(y=alt.Y("mean:Q", title="Innate tolerance, τI"), detail="Distortion:N")
shape = alt.Shape("Distortion:N", sort=list(table.Distortion.unique()), title=None)
shape = shape.scale(range=["triangle-up", "square", "circle", "cross"]).legend(orient="bottom")
lines = ours.mark_line(color=colours.INNATE, strokeWidth=1)
points = charts.circles(ours, colours.INNATE).encode(shape=shape)
text = "Innate tolerance to each distortion against the off-axis size."
described(lines + points + charts.whiskers(base, "y"), text, table)

# %% [markdown]
# *Innate tolerance: the share of its accuracy that a network keeps under distortions that it hasn't
# trained on. Each point is a mean over networks, severities and repeats, with one standard
# deviation over repeats either side. Tilt and pan involve no shift, so they stay level.*

# %% tags=["remove-input"]
harder = levels.index[levels.off_axis < levels[["tilt", "pan"]].min(axis=1)]
text = f"""
The off-axis line falls steeply: a shift of {harder.min():.0%} is already harder than tilt and pan.
The combined distortion is the hardest at every size. Here is the ranking at each size, with the
paper's under it.
"""
is_hardest = (levels.combined == levels.min(axis=1)).all()
study.reading(text, given=harder.min() <= 0.1 and is_hardest and as_published)

# %% tags=["hide-input"]
shown = levels.rename("{:.1%}".format)
shown.loc[authors.CREDIT] = authors.DISTORTIONS.innate
shown = shown.rename(columns=wording.LABELS["distortion"]).rename_axis(columns=None)
orders = [row.sort_values(ascending=False, kind="stable").index for _, row in shown.iterrows()]
rankings = pd.Series([", ".join(each).lower() for each in orders], shown.index)
rankings = rankings.where(shown.notna().all(axis=1), "undefined").rename_axis("Off-axis size")
numbers = pd.concat([levels, authors.DISTORTIONS.innate.to_frame(float("nan")).T])
numbers = numbers.assign(ranking=rankings.to_numpy()).reset_index(names="test_off_axis")
numbers["runs"] = study.with_runs(numbers).runs.where(numbers.test_off_axis.notna())
Table(rankings.reset_index(name="Easiest first"), numbers=numbers)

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
