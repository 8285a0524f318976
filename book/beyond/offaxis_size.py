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
test_images: allowed.TestImages | None = None  # for each distortion and severity
focal_length: allowed.FocalLength = 1.0  # in image widths
max_angle: allowed.Angle = 60.0  # in degrees, at severity 1
off_axis: allowed.Offset = 0.175  # the shift at severity 1, in image widths
restricted_severity: allowed.Severity = 0.1  # the most that restricted training shows
include_zero: bool = False  # let severity 0 into the means
off_axis_sizes: list[allowed.Offset] = [0.05, 0.1, 0.25]  # tested beside off_axis

# %% tags=["runs", "hide-input"]
from askew.perspective.setup import Setup

setup = Setup.of(globals())
shifted = [pair.shifted(size) for pair in setup.pairs() for size in off_axis_sizes]
runs = setup.answers() + shifted

# %% tags=["remove-input"]
from askew.page import Table
from askew.perspective import readings, shifts
from askew.perspective.study import Study

study = Study(setup, include_zero)
readings.scale_note(setup)

# %% [markdown]
# Each point is innate tolerance, as a mean over networks, severities and repeats. Lines show one
# standard deviation over repeats. Tilt and pan involve no shift, so they stay level.

# %%
tolerances = shifts.tolerances(study, off_axis_sizes)
shifts.curves(tolerances)

# %% tags=["hide-input"]
Table(shifts.rankings(tolerances), missing="undefined")

# %% tags=["remove-input"]
shifts.reading(tolerances)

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
