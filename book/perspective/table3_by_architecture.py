# %% [markdown]
# # Table 3: Which architecture is most tolerant?
#
# With $a_d$ and $a_r$ the accuracy after diverse and after restricted training, the paper splits
# tolerance in two (its Eqs. 1 to 4):
#
# $$
# \tau_{total} = \frac{a_d}{a_0} \qquad \tau_I = \frac{a_r}{a_0}
# \qquad \tau_L = \tau_{total} - \tau_I
# $$
#
# The *innate* part $\tau_I$ is what a network keeps without having seen strong distortions. The
# *learned* part $\tau_L$ is what seeing them adds, and $\varphi = \tau_L / \tau_{total}$ is its
# share. The paper finds the most innate tolerance in convolutional networks, and the most learned
# tolerance in the Mixer. Do we?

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
runs = setup.answers()

# %% tags=["remove-input"]
from askew.claims.claim import Claim
from askew.claims.findings import every
from askew.page import Table
from askew.perspective import readings, statistics, tables
from askew.perspective.charts import tolerances
from askew.perspective.study import Study

study = Study(setup, include_zero)
readings.scale_note(setup)

# %% [markdown]
# Each point is a mean over distortions, severities and repeats. Lines show one standard deviation
# over repeats. The paper's numbers are for its full-size networks.

# %%
tolerances.beside_paper(study, "Network")

# %% tags=["remove-input"]
readings.decomposition(study, "Network")

# %% [markdown]
# Here is the table as the paper lays it out. Its ± is over distortions and severities, so it shows
# how much those differ, and not how sure the mean is.

# %%
Table(tables.decomposition(study, "Network"))

# %% [markdown]
# And here the ± is over repeats. The last measure divides $a_r$ by the restricted network's own
# undistorted accuracy, which doesn't reward a poor $a_0$.

# %%
Table(tables.over_repeats(study, "Network"))

# %% [markdown]
# ## The paper's claims

# %% tags=["hide-input"]
convolutional, mixer = ["resnet50", "convnext_tiny"], ["mixer_base"]
study.claims(
    Claim(
        "P5",
        "Abstract, §4.1",
        "Without diverse training, a network keeps 54 to 64% of its base accuracy.",
        statistics.level(study, "τI", "design", "innate").not_comparable(),
        "0.5405 to 0.6432",
    ),
    Claim(
        "P6",
        "Abstract, §4.1",
        "The two convolutional networks have the highest innate tolerance.",
        study.lead("innate", "design", convolutional),
        "0.6432 and 0.6322",
    ),
    Claim(
        "P7",
        "§4.1, §4.3",
        "The Mixer has the lowest innate tolerance.",
        study.lead("innate", "design", mixer, lowest=True),
        "0.5405",
    ),
    Claim(
        "P8",
        "§4.1, §4.3",
        "The Mixer has the highest learned tolerance.",
        study.lead("learned", "design", mixer),
        "0.1475",
    ),
    Claim(
        "P9",
        "Abstract, §4.1",
        "The learned fraction is lowest for the ResNet and highest for the Mixer.",
        every(
            study.lead("fraction", "design", ["resnet50"], lowest=True),
            study.lead("fraction", "design", mixer),
        ),
        "0.1646 and 0.2259",
    ),
)

# %% [markdown]
# ## Provenance
#
# **The paper's table** gives $\tau_I$, $\tau_L$ and $\varphi$ for each architecture. We know of
# no public copy to link to.
#
# **Deviations** that bear on this page:
# [the warp](../deviations.ipynb#the-warp),
# [data and training](../deviations.ipynb#data-and-training),
# [tolerance](../deviations.ipynb#tolerance).
