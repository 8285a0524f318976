# %% [markdown]
# # Does training on slanted pictures help when the object really turns?
#
# Here the two papers meet. One warps a flat picture; the other turns a solid object. A warp can
# squeeze what is in view, but it can't bring a hidden side into view, or change the shading. Is it
# good practice for the real thing?
#
# We train both regimes to tell our 50 objects apart, each seen from about one direction. Then we
# test them twice at each angle: with the picture warped, and with the object itself turned. The
# warp and the renderer have the same focal length. Airplanes are nearly flat, and Shepard-Metzler
# objects are not.

# %% tags=["parameters", "hide-input"]
from askew import parameters as allowed

scale: allowed.Scale = "small"
categories: list[allowed.Category] = ["airplane", "shepard_metzler"]
architectures: list[allowed.AnyNetwork] = ["resnet50"]
narrow: bool | None = None  # narrow networks in place of the full-size ones
pretrained: bool = False  # start full-size networks from their ImageNet weights
random_seed: allowed.Index = 0
repeats: allowed.Count | None = None
epochs: allowed.Count | None = None
learning_rate: allowed.LearningRate | None = None
batch_size: allowed.BatchSize | None = None
image_size: allowed.ImageSize | None = None  # in pixels
test_images: allowed.TestImages | None = None  # in each condition; over 4000 retrains
max_angle: allowed.Angle = 60.0  # in degrees, at severity 1
off_axis: allowed.Offset = 0.175  # the shift at severity 1, in image widths
restricted_severity: allowed.Severity = 0.1  # the most that restricted training shows
views_per_instance: allowed.Count | None = None  # training images

# %% tags=["runs", "hide-input"]
from dataclasses import replace

from askew.perspective.data.renders import FOCAL_LENGTH
from askew.perspective.setup import Setup

common = Setup(
    scale=scale, architectures=architectures, narrow=narrow, pretrained=pretrained,
    random_seed=random_seed, repeats=repeats, epochs=epochs, learning_rate=learning_rate,
    batch_size=batch_size, image_size=image_size, test_images=test_images, max_angle=max_angle,
    off_axis=off_axis, restricted_severity=restricted_severity, dataset="renders",
    focal_length=FOCAL_LENGTH, views_per_instance=views_per_instance,
)  # fmt: skip
setups = [replace(common, category=each) for each in categories]
runs = [spec for each in setups for spec in each.answers() + each.answers(solid=True)]

# %% tags=["remove-input"]
from itertools import product

import altair as alt
import numpy as np
import pandas as pd

from askew.metrics import tolerance
from askew.metrics.intervals import Estimate
from askew.page import Prose, described, rounded
from askew.perspective import tables, wording
from askew.perspective.charts import layers, pictures
from askew.perspective.charts.printed import Printed
from askew.perspective.wording import LABELS
from askew.renderers.geometry import SEVERITIES, fixed_poses

# %% tags=["hide-input"]
# A row for each category, test, repeat and severity, with both regimes' mean under tilt and pan.
tests, regimes = {False: "Picture warped", True: "Object turned"}, ["diverse", "restricted"]
conditions = pd.concat(
    tables.paired(each.pairs(solid=solid)).assign(category=each.category, solid=solid)
    for each, solid in product(setups, tests)
)
turns = conditions[conditions.distortion.isin(["tilt", "pan"])]
accuracies = tolerance.means(turns, ["category", "solid", "repeat", "severity"]).reset_index()
each_repeat = tolerance.means(accuracies[accuracies.severity > 0], ["category", "solid", "repeat"])
gain = (each_repeat.diverse - each_repeat.restricted).groupby(["category", "solid"], sort=False)
gains = {key: Estimate.of(list(values)) for key, values in gain}

# %% tags=["remove-input"]
paragraphs = []
for category in dict.fromkeys(categories):
    flat, solid = gains[category, False], gains[category, True]
    short = f"no help shows, and any gain is under {solid.value + solid.margin:.3f}"
    if abs(solid.value) > solid.margin:
        short = "yes" if solid.value > 0 else "no, it hurts"
    elif np.isnan(solid.margin):
        short = "one repeat can't tell"
    paragraphs.append(
        f"**{LABELS['category'][category]}: {short}.** Such training changes accuracy by "
        f"{solid} when the object turns, and by {flat} when its picture is slanted."
    )
Prose("\n\n".join(paragraphs))

# %% tags=["remove-input"]
wording.scale_note(*setups)

# %% [markdown]
# **Drag the slider** to see test images under a pan, both ways.

# %%
camera, rows = common.camera, {}
for each, severity in product(setups, SEVERITIES):
    poses, label = fixed_poses("pan", severity, 6), LABELS["category"][each.category]
    still = each.data.turned("test", np.tile(np.eye(3), (6, 1, 1))).parts[0]
    rows[f"{label}, warped", severity] = pictures.warped(still, camera.homographies(poses))
    rows[f"{label}, turned", severity] = each.data.turned("test", camera.rotations(poses)).parts[0]
pictures.with_slider(rows, "Objects under a pan: their picture warped, and themselves turned.")

# %% [markdown]
# Lines are means over repeats, with one standard deviation either side.

# %%
accuracies["Objects"] = accuracies.category.map(LABELS["category"])
accuracies["Test"] = accuracies.solid.map(tests)
keys = ["Objects", "Test", "Severity"]
long = accuracies.rename(columns={"severity": "Severity"}).melt(keys, regimes, "Training")
groups = long.groupby([*keys, "Training"], sort=False).value
table = groups.agg(mean="mean", sd="std", repeats="size").reset_index().pipe(rounded, 4)
base = alt.Chart().encode(x=layers.SEVERITY, tooltip=[*keys, "Training", "mean", "sd"])
lines = base.mark_line().encode(y=layers.ACCURACY, **layers.BY_REGIME)
panel = alt.layer(lines, layers.whiskers(base, "y"), data=table, width=210, height=150)
column = alt.Column("Test:N", sort=list(tests.values()), title=None)
text = "Accuracy against severity, when the picture is warped and when the object turns."
described(panel.facet(row=alt.Row("Objects:N", title=None), column=column), text, table)

# %% [markdown]
# The *gain* is the diverse network's accuracy less the restricted one's, over severities above 0.
# Its ±, here and at the top, is a 95% interval over repeats.

# %%
summary = each_repeat[regimes].groupby(["category", "solid"], sort=False).mean()
estimates = [gains[key] for key in summary.index]
summary = summary.rename(LABELS["category"] | tests).reset_index(names=["Objects", "Test"])
numbers = summary.assign(gain=[e.value for e in estimates], margin=[e.margin for e in estimates])
Printed(summary[["Objects", "Test"]].assign(Gain=list(map(str, estimates))), numbers=numbers)

# %% tags=["remove-input"]
unturned = accuracies[accuracies.severity == 0][regimes].min(axis=None)
Prose(f"Without any turn, the lowest accuracy is {unturned:.3f}. Neither paper has these numbers.")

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
