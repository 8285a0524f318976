# %% [markdown]
# # Does training on slanted pictures help when the object really turns?
#
# Here the two papers meet. One warps a flat picture; the other turns a solid object. A warp can
# squeeze what is in view, but it can't bring a hidden side into view, or change the shading. Does
# training on warps prepare a network for the real thing?
#
# We train networks, with and without strong warps, to tell 50 objects apart, each seen from about
# one direction. Then we test them twice at each angle: with the picture warped, and with the object
# itself turned. The warp and the renderer have the same focal length. We try airplanes, which are
# nearly flat, and Shepard-Metzler objects, which are blocky chains of cubes.

# %% tags=["parameters", "hide-input"]
from __future__ import annotations

from askew.parameters import (  # isort: skip
    Angle, AnyNetwork, BatchSize, Category, Count, ImageSize, Index, LearningRate, MethodName,
    Offset, Optional, Scale, Severity, Share, TestImages, check,
)  # fmt: skip

scale: Scale = "small"
categories: list[Category] = ["airplane", "shepard_metzler"]
architectures: list[AnyNetwork] = ["resnet50"]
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
max_angle: Angle = 60.0  # in degrees, at severity 1
off_axis: Offset = 0.175  # the shift at severity 1, in image widths
restricted_severity: Severity = 0.1  # the most that restricted training shows
warped_share: Share = 0.0  # of its images have one fixed warp of any severity instead
views_per_instance: Optional[Count] = None  # training images

# %% tags=["runs", "hide-input"]
from askew.perspective.setup import Setup

common = Setup.of(check(globals()))
setups = [common.of_renders(each) for each in dict.fromkeys(categories)]
runs = [spec for each in setups for spec in each.answers() + each.answers(solid=True)]

# %% tags=["remove-input"]
from itertools import product

import altair as alt
import numpy as np
import pandas as pd

from askew.claims.measure import measure
from askew.metrics import tolerance
from askew.page import Table, described, rounded
from askew.perspective import charts, wording
from askew.perspective.study import PairedStudy
from askew.prose import reading, span
from askew.renderers import geometry

# A row for each category, test, repeat and severity, with both regimes' mean under tilt and pan.
tests, regimes = {False: "Picture warped", True: "Object turned"}, ["diverse", "restricted"]
conditions = pd.concat(
    PairedStudy(each).table(solid).assign(category=each.category, solid=solid)
    for each, solid in product(setups, tests)
)
turns = conditions[conditions.distortion.isin(["tilt", "pan"])]
accuracies = tolerance.means(turns, ["category", "solid", "repeat", "severity"]).reset_index()
each_repeat = tolerance.means(accuracies[accuracies.severity > 0], ["category", "solid", "repeat"])
gain = measure("the gain in accuracy", each_repeat.diverse - each_repeat.restricted).above(0)
gains = {(case.keys["category"], case.keys["solid"]): case.estimate for case in gain.cases}

# The prose is about these two kinds of object. Its numbers are NaN for one that is not run.
kinds = ["airplane", "shepard_metzler"]
usual = [Setup("small", architectures=["resnet50"]).of_renders(each) for each in kinds]
names = pd.concat(
    PairedStudy(each).with_runs(pd.DataFrame({"category": each.category, "regime": regimes}))
    for each in setups
)
as_published = [each.answers() for each in setups] == [each.answers() for each in usual]
means = each_repeat.groupby(["category", "solid"]).mean().unstack().reindex(kinds)
points = 100 * (means.diverse - means.restricted)
warped, turned = points[False], points[True]
answer = f"""
**A little for airplanes, and not measurably for blocky objects.** For airplanes, such training adds
{warped.airplane:.0f} percentage points of accuracy when the picture is slanted, but only
{turned.airplane:.0f} when the airplane itself turns. For the chains of cubes, it adds
{warped.shepard_metzler:.0f} points when the picture is slanted, and none that we can measure when
the object turns.
"""
is_clear = [case.verdict == "holds" for case in gain.cases]
only_blocks_fail = is_clear == [True, True, True, False]
reading(answer, given=as_published and only_blocks_fail and (turned < warped / 2).all())

# %% tags=["remove-input"]
wording.scale_note(*setups)

# %%
camera, rows = setups[0].camera, {}
for each, severity in product(setups, geometry.SEVERITIES):
    poses = geometry.fixed_poses("pan", severity, 6)
    label = wording.LABELS["category"][each.category]
    still = each.data.turned("test", np.tile(np.eye(3), (6, 1, 1))).parts[0]
    rows[f"{label}, warped", severity] = charts.warped(still, camera.homographies(poses))
    rows[f"{label}, turned", severity] = each.data.turned("test", camera.rotations(poses)).parts[0]
charts.with_slider(rows, "Objects under a pan: their picture warped, and themselves turned.")

# %% [markdown]
# *Test images under a pan, with the picture warped and with the object itself turned. Drag the
# slider to change the angle.*

# %%
accuracies["Objects"] = accuracies.category.map(wording.LABELS["category"])
accuracies["Test"] = accuracies.solid.map(tests)
accuracies["test"] = accuracies.solid.map({False: "standard", True: "solid"})
keys = ["Objects", "Test", "category", "test", "severity"]
groups = accuracies.melt(keys, regimes, "regime").groupby([*keys, "regime"], sort=False).value
table = groups.agg(mean="mean", sd="std", repeats="size").reset_index().pipe(rounded, 4)
base = alt.Chart().encode(
    x=charts.SEVERITY, tooltip=["Objects", "Test", "severity", "regime", "mean", "sd"]
)
lines = base.mark_line().encode(y=charts.ACCURACY, **charts.BY_REGIME)
panel = alt.layer(lines, charts.whiskers(base, "y"), data=table, width=210, height=150)
column = alt.Column("Test:N", sort=list(tests.values()), title=None)
text = "Accuracy against severity, when the picture is warped and when the object turns."
chart = panel.facet(row=alt.Row("Objects:N", title=None), column=column)
described(chart, text, table.merge(names))

# %% [markdown]
# *Accuracy under tilt and pan, after training on warps of every severity (diverse) and on faint
# ones only (restricted). Lines are means over repeats, with one standard deviation either side.*

# %% tags=["remove-input"]
text = f"""
On the left, training on warped pictures all but solves the task: those networks score
{span(means.diverse[False], ".0%")}. On the right, where the object turns, they fail more and more
as the angle grows, to {camera.max_angle:g}° at severity 1. Over the severities above 0, they
average {means.diverse[True].airplane:.0%} on airplanes and
{means.diverse[True].shepard_metzler:.0%} on Shepard-Metzler objects. So tolerance to a flat warp is
not tolerance to a new viewpoint.
"""
is_solved = means.diverse[False].min() > 0.98 > means.diverse[True].max()
falls = accuracies[accuracies.solid].groupby("severity").diverse.mean().is_monotonic_decreasing
reading(text, given=as_published and is_solved and falls)

# %% [markdown]
# The *gain* is the diverse network's accuracy minus the restricted one's, over the severities above
# 0. Its ± is a 95% interval over repeats.

# %% tags=["hide-input"]
summary = each_repeat[regimes].groupby(["category", "solid"], sort=False).mean()
estimates = [gains[key] for key in summary.index]
behind = names.groupby("category").runs.agg(" ".join)[summary.index.get_level_values("category")]
summary = summary.rename(wording.LABELS["category"] | tests).reset_index(names=["Objects", "Test"])
numbers = summary.assign(gain=[e.value for e in estimates], margin=[e.margin for e in estimates])
numbers["runs"] = behind.to_numpy()
Table(summary[["Objects", "Test"]].assign(Gain=list(map(str, estimates))), numbers=numbers)

# %% [markdown]
# ## Provenance
#
# **Neither paper** has such a figure. The perspective paper names true changes of viewpoint as
# something that it leaves untested.
#
# **Deviations** that bear on this page:
# [objects and images](../deviations.ipynb#objects-and-images),
# [the warp](../deviations.ipynb#the-warp),
# [data and training](../deviations.ipynb#data-and-training).
