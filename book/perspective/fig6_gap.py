# %% [markdown]
# # Figure 6: What does diverse training buy at each severity?
#
# The *gap* is the diverse network's accuracy less the restricted one's: the distance between the
# two lines of [Figure 1](fig1_degradation.ipynb). The paper reports that it is zero for
# undistorted images, and grows with every step in severity.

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

setup = Setup.of(globals())
runs = setup.answers()

# %% tags=["remove-input"]
from askew.claims.claim import Claim
from askew.claims.findings import every
from askew.perspective import readings, statistics
from askew.perspective.charts import curves
from askew.perspective.study import Study

study = Study(setup)
readings.scale_note(setup)

# %% [markdown]
# The distortion is the combined one. Lines are means over repeats, with one standard deviation
# either side. The paper prints three values, all at severity 1.

# %%
curves.gaps(study)

# %% tags=["remove-input"]
readings.gaps(study)

# %% [markdown]
# ## The paper's claims

# %% tags=["hide-input"]
severest = statistics.SEVEREST
at_rest = statistics.level(study, "the gap at severity 0", "design", "gap", "Severity == 0")
at_most = statistics.level(study, "the gap at severity 1", "design", "gap", severest)
ends = every(
    study.lead("gap", "design", ["mixer_base"], lowest=True, where=severest),
    study.lead("gap", "design", ["swin_tiny"], where=severest),
)
study.claims(
    Claim(
        "P29",
        "§4.7",
        "On undistorted images, the two regimes are equally accurate.",
        at_rest.within(0.01),
        "a gap of 0",
    ),
    Claim(
        "P30",
        "Figure 6, §4.7",
        "The gap grows monotonically with severity.",
        statistics.monotonic(study, "gap", "the gap", rising=True),
    ),
    Claim(
        "P31",
        "§4.7",
        "At severity 1, every network gains from diverse training.",
        at_most.above(0),
        "0.1276 to 0.1502",
    ),
    Claim(
        "P32",
        "§4.7",
        "At severity 1, the Mixer gains least and Swin most.",
        ends,
        "0.1276 and 0.1502",
    ),
)

# %% [markdown]
# ## Provenance
#
# **The paper's figure** draws the gap against the severity of the combined distortion, for each
# architecture. We know of no public copy to link to.
#
# **Deviations** that bear on this page:
# [the warp](../deviations.ipynb#the-warp),
# [data and training](../deviations.ipynb#data-and-training).
