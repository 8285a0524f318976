# %% [markdown]
# # Table 2: Did the networks learn their task?
#
# Tolerance is accuracy under a distortion, as a share of $a_0$: the diverse network's accuracy
# without any. So a diverse network that trained badly would inflate every tolerance. How high is
# $a_0$, and does the restricted network start from the same place?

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
from askew.page import Table
from askew.perspective import readings, statistics, tables
from askew.perspective.charts import curves
from askew.perspective.study import Study

study = Study(setup)
readings.scale_note(setup)

# %% [markdown]
# The two networks of a *pair* share their initial weights, their batches and their steps. Only the
# warp differs. Each ± is one standard deviation over repeats.

# %%
Table(tables.base_accuracies(study))

# %% tags=["remove-input"]
readings.base_accuracy(study)

# %% [markdown]
# ## Has training levelled off?
#
# Each line is one run, on undistorted images that were held out of its training.

# %%
curves.learning(study)

# %% tags=["remove-input"]
readings.levelling(study)

# %% [markdown]
# ## The paper's claims

# %% tags=["hide-input"]
study.claims(
    Claim(
        "P2",
        "Table 2",
        "Base accuracy lies between about 0.75 and 0.82.",
        statistics.level(study, "a0", "design", "a0").not_comparable(),
        "0.748 to 0.8211",
    ),
    Claim(
        "P3",
        "§3.2",
        "Swin has the highest base accuracy.",
        study.lead("a0", "design", ["swin_tiny"]),
        "0.8211",
    ),
    Claim(
        "P4",
        "§3.2",
        "The Mixer has the lowest base accuracy.",
        study.lead("a0", "design", ["mixer_base"], lowest=True),
        "0.748",
    ),
)

# %% [markdown]
# ## Provenance
#
# **The paper's table** gives one base accuracy for each architecture, from a single random seed.
# We know of no public copy to link to.
#
# **Deviations** that bear on this page:
# [data and training](../deviations.ipynb#data-and-training).
