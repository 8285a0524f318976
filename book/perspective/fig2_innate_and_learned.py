# %% [markdown]
# # Figure 2: How much is innate, and how much learned?
#
# Each bar is one network's tolerance, split as in [Table 3](table3_by_architecture.ipynb). The
# paper finds that the innate part is by far the larger, and that networks with less of it learn
# more.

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
# Lines show one standard deviation over repeats. Diamonds mark where the two parts end in the
# paper.

# %%
tolerances.stacked(study, "Network")

# %% tags=["remove-input"]
readings.shares(study, "Network")

# %% [markdown]
# One caution: $\tau_L$ is defined as $\tau_{total} - \tau_I$. If all networks end up about equally
# tolerant, a lower $\tau_I$ must come with a higher $\tau_L$.

# %% [markdown]
# ## The paper's claims

# %% tags=["hide-input"]
study.claims(
    Claim(
        "P13",
        "§4.3",
        "In every network, the innate part is the larger.",
        statistics.surplus(study).above(0),
    ),
    Claim(
        "P14",
        "§4.3",
        "Learning accounts for 16 to 23% of tolerance.",
        statistics.level(study, "φ", "design", "fraction").not_comparable(),
        "0.1646 to 0.2259",
    ),
    Claim(
        "P15",
        "Abstract, §5.1",
        "Networks with less innate tolerance have more learned tolerance.",
        statistics.correlation(study, "innate", "learned").below(0),
    ),
)

# %% [markdown]
# ## Provenance
#
# **The paper's figure** stacks $\tau_L$ on $\tau_I$ for each architecture, with $\varphi$ above
# each bar. We know of no public copy to link to.
#
# **Deviations** that bear on this page:
# [the warp](../deviations.ipynb#the-warp),
# [data and training](../deviations.ipynb#data-and-training),
# [tolerance](../deviations.ipynb#tolerance).
