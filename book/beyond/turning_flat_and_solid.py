# %% [markdown]
# # Does training on flat warps help when the object really turns?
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
test_images: allowed.TestImages | None = None  # for each distortion and severity
max_angle: allowed.Angle = 60.0  # in degrees, at severity 1
off_axis: allowed.Offset = 0.175  # the shift at severity 1, in image widths
restricted_severity: allowed.Severity = 0.1  # the most that restricted training shows
views_per_instance: allowed.Count | None = None  # training images

# %% tags=["runs", "hide-input"]
from askew.perspective.data.renders import FOCAL_LENGTH
from askew.perspective.setup import Setup

rendered = globals() | {"dataset": "renders", "focal_length": FOCAL_LENGTH}
setups = [Setup.of(rendered | {"category": each}) for each in categories]
runs = [spec for each in setups for spec in each.answers() + each.answers(solid=True)]

# %% tags=["remove-input"]
from askew.page import Table
from askew.perspective import readings, turning
from askew.perspective.charts import pictures

readings.scale_note(*setups)

# %% [markdown]
# **Drag the slider** to see test images under a pan, both ways.

# %%
pictures.flat_and_solid([each.data for each in setups], setups[0].camera)

# %% [markdown]
# Lines are means over tilt, pan and repeats, with one standard deviation over repeats either side.

# %%
accuracies = turning.accuracies(setups)
turning.curves(accuracies)

# %% [markdown]
# The *gain* is the diverse network's accuracy less the restricted one's, over severities above 0.
# Its ± is a 95% interval from the repeats.

# %%
Table(turning.summary(accuracies))

# %% tags=["remove-input"]
turning.reading(accuracies)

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
