# %% [markdown]
# # Table 1: Which networks, and which distortions?
#
# Photograph a poster from the side, and it is squeezed and slanted. A network that still knows what
# the poster shows is *tolerant* of perspective. The second paper asks where that tolerance comes
# from: is it *innate* to the architecture, or *learned* from distorted training images?
#
# It trains six architectures twice each, with and without strong distortions, and compares them.
# It names no dataset and no recipe, so we can't expect its numbers. We run the experiment that it
# describes, tune nothing toward its tables, and show its numbers beside ours.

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

# %% tags=["runs", "hide-input"]
from askew.perspective.setup import Setup
from askew.perspective.specs import Examples

setup = Setup.of(globals())
runs = [Examples(dataset=setup.data, count=6)]

# %% tags=["remove-input"]
from askew.claims.claim import Claim, Claims
from askew.claims.findings import Measure
from askew.page import Table
from askew.perspective import networks, readings
from askew.perspective.charts import pictures

readings.scale_note(setup)

# %% [markdown]
# ## The four distortions
#
# The image is a flat picture before a pinhole camera. *Tilt* turns it about the horizontal axis and
# *pan* about the vertical one. *Off-axis* moves the camera's principal point, which simply shifts
# the view. *Combined* does all three, in that order. **Drag the slider** to change the severity.

# %%
pictures.distortions(runs[0], setup.camera)

# %% tags=["remove-input"]
readings.camera(setup)

# %% [markdown]
# ## The paper's networks
#
# We build each from timm, for ImageNet's images and 1,000 classes, and count its blocks and its
# millions of parameters. The paper also gives each a *spatial invariance score* $\sigma$. It never
# says how that is measured, so we can only quote it; a
# [later chapter](../beyond/stability_in_place_of_sigma.ipynb) measures a stand-in.

# %%
full_size = networks.full_size()
Table(full_size, digits=2)

# %% [markdown]
# ## The networks that we train
#
# A narrow network is timm's own, with fewer blocks and channels. Narrow DeiT is narrow ViT at half
# the width and with half the heads, just as DeiT-S is to ViT-B. Narrow Swin keeps its shifted
# windows and one merging of patches.

# %%
Table(networks.trained(setup))

# %% [markdown]
# ## The paper's claims

# %% tags=["hide-input"]
misses = full_size.Millions - full_size["Paper's millions"].astype(float)
counts = Measure(
    "our count less the printed one, in millions,",
    {name: [miss] for name, miss in zip(full_size.Network, misses, strict=True)},
    exact=True,
)
Claims(
    scale,
    "timm's full-size networks with 1,000 classes",
    Claim(
        "P1",
        "Table 1",
        "The networks have the listed numbers of parameters.",
        counts.within(0.05),
        "22.1 to 86.6 million",
    ),
)

# %% [markdown]
# ## Provenance
#
# **The paper's table** lists the six architectures with their family, $\sigma$, depth and size.
# We know of no public copy to link to. The images at `small` are from
# [Fashion-MNIST](https://github.com/zalandoresearch/fashion-mnist), © Zalando SE, under the MIT
# licence.
#
# **Deviations** that bear on this page:
# [the warp](../deviations.ipynb#the-warp),
# [data and training](../deviations.ipynb#data-and-training).
