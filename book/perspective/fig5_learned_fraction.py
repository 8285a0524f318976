# %% [markdown]
# # Figure 5: Where does learning matter most?
#
# Each cell is the learned fraction $\varphi$ of one network under one distortion, at severities of
# 0.6 and above. The paper prints no values for it. It reports that the Mixer under the combined
# distortion is highest, and that ConvNeXt under the off-axis one is lowest.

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
from askew.perspective import readings, statistics
from askew.perspective.charts import tolerances
from askew.perspective.study import Study

study = Study(setup)
readings.scale_note(setup)

# %% [markdown]
# Darker cells owe more to diverse training. Hover over one for its spread over repeats. For
# comparison, the paper's own means over all severities are in the last row and column.

# %%
tolerances.fraction_heatmap(study)

# %% tags=["remove-input"]
readings.extremes(study, tolerances.HIGH_SEVERITY)

# %% [markdown]
# ## The paper's claims

# %% tags=["hide-input"]
high = tolerances.HIGH_SEVERITY
study.claims(
    Claim(
        "P27",
        "§4.6",
        "The Mixer under the combined distortion has the highest learned fraction.",
        statistics.against_other_cells(study, "mixer_base", "Combined", high).above(0),
    ),
    Claim(
        "P28",
        "§4.6",
        "ConvNeXt under the off-axis distortion has the lowest learned fraction.",
        statistics.against_other_cells(study, "convnext_tiny", "Off-axis", high).below(0),
    ),
)

# %% [markdown]
# ## Provenance
#
# **The paper's figure** is a heatmap of $\varphi$ at high severity, by architecture and
# distortion. We know of no public copy to link to.
#
# **Deviations** that bear on this page:
# [the warp](../deviations.ipynb#the-warp),
# [data and training](../deviations.ipynb#data-and-training),
# [tolerance](../deviations.ipynb#tolerance).
