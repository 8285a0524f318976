# %% [markdown]
# # Can the spatial invariance score be measured?
#
# The perspective paper's $\sigma$ is quoted, never measured. So we measure a stand-in: how little a
# network's features change when the image moves a little. Does that predict the learned fraction
# $\varphi$, as $\sigma$ is said to?
#
# We move each test image by 1/32 and by 2/32 of its width, in four directions. *Stability* is the
# mean cosine between the penultimate features of an image and of its moved copy, after taking off
# the mean features of all images. We measure it on the restricted network, before and after its
# training. The definition was fixed before any $\varphi$ of ours was computed.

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

# %% tags=["runs", "hide-input"]
from askew.perspective.setup import Setup

setup = Setup.of(globals())
runs = [*setup.answers(), *(spec for pair in setup.pairs() for spec in pair.stabilities)]

# %% tags=["remove-input"]
from askew.page import Prose, Table
from askew.perspective import readings, stability
from askew.perspective.study import Study

study = Study(setup, include_zero)
readings.scale_note(setup)

# %% [markdown]
# The off-axis distortion is itself a shift, which would favour our score. So the lower row takes
# $\varphi$ from tilt and pan alone. Lines show one standard deviation over repeats.

# %%
cells = stability.scores(study)
stability.scatter(cells)

# %% [markdown]
# The paper's thesis needs r to be negative. The 95% intervals are Fisher's. They treat our networks
# as a sample of architectures, and are wide because the sample is so small.

# %%
Table(stability.correlations(cells), digits=2, missing="undefined")

# %% tags=["remove-input"]
stability.reading(cells)

# %% [markdown]
# These are the scores themselves, as means over repeats.

# %%
Table(stability.by_network(cells), missing="undefined")

# %% tags=["remove-input"]
Prose(readings.marks(study) or "Each pair's regimes are about equal on undistorted images.")

# %% [markdown]
# ## Provenance
#
# **The perspective paper** has no such figure. Its Figure 3b draws $\varphi$ against the quoted
# score.
#
# **Deviations** that bear on this page:
# [the warp](../deviations.ipynb#the-warp),
# [data and training](../deviations.ipynb#data-and-training),
# [tolerance](../deviations.ipynb#tolerance).
