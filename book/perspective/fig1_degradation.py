# %% [markdown]
# # Figure 1: How fast does accuracy fall?
#
# The combined distortion is the harshest: the picture tilts, pans and slides at once. The paper
# reports that every network loses accuracy steadily as it grows, and that the network from
# restricted training falls ever further behind.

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
# Lines are means over repeats, with one standard deviation either side. The paper prints four
# values from its curves, all at severity 1.

# %%
curves.degradation(study)

# %% tags=["remove-input"]
readings.degradation(study)

# %% [markdown]
# ## The paper's claims

# %% tags=["hide-input"]
falls = [
    statistics.monotonic(study, regime, f"the {regime} network's accuracy", rising=False)
    for regime in ("diverse", "restricted")
]
widening = statistics.change(study, "gap", [(0.2, 1)], "the gap at severity 1, less that at 0.2,")
severest = statistics.level(
    study, "the diverse network's accuracy", "design", "diverse", statistics.SEVEREST
)
study.claims(
    Claim(
        "P10",
        "Figure 1, §4.2",
        "Every network's accuracy falls monotonically with severity.",
        every(*falls),
    ),
    Claim(
        "P11",
        "Figure 1, §4.2",
        "The gap between the regimes is wider at high severity.",
        widening.above(0),
    ),
    Claim(
        "P12",
        "§4.2",
        "At severity 1, diverse training leaves an accuracy of about 0.4.",
        severest.not_comparable(),
        "0.4539 (ResNet-50) and 0.3881 (Mixer)",
    ),
)

# %% [markdown]
# ## Provenance
#
# **The paper's figure** draws accuracy against the severity of the combined distortion, solid for
# diverse and dashed for restricted training. We know of no public copy to link to.
#
# **Deviations** that bear on this page:
# [the warp](../deviations.ipynb#the-warp),
# [data and training](../deviations.ipynb#data-and-training).
