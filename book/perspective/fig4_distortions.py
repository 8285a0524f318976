# %% [markdown]
# # Figure 4: Does learning help all distortions alike?
#
# The paper reports that diverse training adds about the same tolerance whatever the distortion. The
# hardest one would then owe the largest share to learning.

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
from askew.perspective import readings, statistics
from askew.perspective.charts import tolerances
from askew.perspective.study import Study

study = Study(setup, include_zero)
readings.scale_note(setup)

# %% [markdown]
# The bars are the means of [Table 4](table4_by_distortion.ipynb). Lines show one standard deviation
# over repeats, and diamonds mark where the two parts end in the paper.

# %%
tolerances.stacked(study, "Distortion")

# %% tags=["remove-input"]
readings.shares(study, "Distortion")

# %% [markdown]
# ## The paper's claims

# %% tags=["hide-input"]
study.claims(
    Claim(
        "P25",
        "§4.5",
        "Learning adds about the same tolerance for every distortion.",
        statistics.unevenness(study, "learned").within(0.02),
        "0.1299 to 0.1329",
    ),
    Claim(
        "P26",
        "Figure 4, §4.5",
        "Combined distortions have the highest learned fraction.",
        study.lead("fraction", "Distortion", ["Combined"]),
        "0.2104",
    ),
)

# %% [markdown]
# ## Provenance
#
# **The paper's figure** compares innate and learned tolerance for the four distortions. We know
# of no public copy to link to.
#
# **Deviations** that bear on this page:
# [the warp](../deviations.ipynb#the-warp),
# [data and training](../deviations.ipynb#data-and-training),
# [tolerance](../deviations.ipynb#tolerance).
