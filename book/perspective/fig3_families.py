# %% [markdown]
# # Figure 3: Do built-in priors trade off against learning?
#
# This is the paper's central claim. Convolutions assume the most about space, attention less, and
# an MLP least. The paper's score $\sigma$ stands for that, and it reports an almost perfect
# negative correlation between $\sigma$ and the learned fraction $\varphi$.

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
from askew.perspective import readings, statistics
from askew.perspective.charts import tolerances
from askew.perspective.study import Study

study = Study(setup, include_zero)
readings.scale_note(setup)

# %% [markdown]
# ## (a) By family
#
# Lines show one standard deviation over repeats. The diamonds are our means of the paper's printed
# values for the family's members.

# %%
tolerances.stacked(study, "Family")

# %% tags=["remove-input"]
readings.decomposition(study, "Family")

# %% [markdown]
# ## (b) The score against the learned fraction
#
# The paper doesn't say how it came by $\sigma$, so we take its values, which are for the full-size
# networks. A [later chapter](../beyond/stability_in_place_of_sigma.ipynb) measures a stand-in, and
# shows how little six points can say.

# %%
tolerances.against_sigma(study)

# %% tags=["remove-input"]
readings.correlation(study)

# %% [markdown]
# ## The paper's claims

# %% tags=["hide-input"]
ranking = every(
    study.lead("innate", "Family", ["Convolutional"]),
    study.lead("innate", "Family", ["MLP"], lowest=True),
)
r = statistics.correlation(study, "sigma", "fraction")
study.claims(
    Claim(
        "P16",
        "§4.4",
        "Innate tolerance is highest for convolutions, then attention, then the MLP.",
        ranking,
    ),
    Claim(
        "P17",
        "§5.1",
        "A higher σ goes with more innate tolerance.",
        statistics.rises_with_sigma(study),
    ),
    Claim("P18", "§4.4", "A higher σ goes with a lower learned fraction.", r.below(0)),
    Claim(
        "P19",
        "Abstract, Figure 3b",
        "That correlation is almost perfect.",
        r.below(-0.9),
        "r = −0.9937",
    ),
    Claim(
        "P20",
        "§4.4, §5.1",
        "Learning makes up almost exactly for lower innate tolerance.",
        statistics.recovered(study).above(0.8),
    ),
    Claim(
        "P21",
        "§5.2",
        "With diverse training, attention and MLP networks match convolutional ones.",
        statistics.behind_convolutions(study).above(-0.02),
    ),
)

# %% [markdown]
# ## Provenance
#
# **The paper's figure** shows mean tolerance for each family, and $\varphi$ against $\sigma$ for
# the six architectures. We know of no public copy to link to.
#
# **Deviations** that bear on this page:
# [the warp](../deviations.ipynb#the-warp),
# [data and training](../deviations.ipynb#data-and-training),
# [tolerance](../deviations.ipynb#tolerance).
