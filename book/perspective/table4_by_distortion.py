# %% [markdown]
# # Table 4: Which distortion is hardest?
#
# These are the measures of [Table 3](table3_by_architecture.ipynb), averaged over the networks in
# place of the distortions. The paper finds off-axis views the easiest and combined ones the
# hardest.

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
from askew.page import Table
from askew.perspective import readings, statistics, tables
from askew.perspective.charts import tolerances
from askew.perspective.study import Study

study = Study(setup, include_zero)
readings.scale_note(setup)

# %% [markdown]
# Lines show one standard deviation over repeats.

# %%
tolerances.beside_paper(study, "Distortion")

# %% tags=["remove-input"]
readings.decomposition(study, "Distortion")

# %% [markdown]
# The paper doesn't say how far off-axis its views are, and that may decide the ranking. A
# [later chapter](../beyond/offaxis_size.ipynb) tries other sizes.
#
# In the paper's layout, the ± is over networks and severities.

# %%
Table(tables.decomposition(study, "Distortion"))

# %% [markdown]
# Here it is over repeats.

# %%
Table(tables.over_repeats(study, "Distortion"))

# %% [markdown]
# ## The paper's claims

# %% tags=["hide-input"]
study.claims(
    Claim(
        "P22",
        "§4.5",
        "Off-axis views are the best tolerated without training, here at our choice of their size.",
        study.lead("innate", "Distortion", ["Off-axis"]),
        "0.6509",
    ),
    Claim(
        "P23",
        "§4.5",
        "Combined distortions are the worst tolerated without training.",
        study.lead("innate", "Distortion", ["Combined"], lowest=True),
        "0.5352",
    ),
    Claim(
        "P24",
        "Table 4",
        "Learned tolerance is about 0.13 for each distortion.",
        statistics.level(study, "τL", "Distortion", "learned").not_comparable(),
        "0.1299 to 0.1329",
    ),
)

# %% [markdown]
# ## Provenance
#
# **The paper's table** gives $\tau_I$, $\tau_L$ and $\varphi$ for each distortion. We know of no
# public copy to link to.
#
# **Deviations** that bear on this page:
# [the warp](../deviations.ipynb#the-warp),
# [data and training](../deviations.ipynb#data-and-training),
# [tolerance](../deviations.ipynb#tolerance).
