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

setup = Setup(
    scale=scale, dataset=dataset, architectures=architectures, narrow=narrow, pretrained=pretrained,
    random_seed=random_seed, repeats=repeats, epochs=epochs, learning_rate=learning_rate,
    batch_size=batch_size, image_size=image_size, test_images=test_images,
    focal_length=focal_length, max_angle=max_angle, off_axis=off_axis,
    restricted_severity=restricted_severity,
)  # fmt: skip
runs = setup.answers()

# %% tags=["remove-input"]
import altair as alt

from askew.claims.claim import Claim
from askew.claims.findings import every
from askew.metrics import tolerance
from askew.page import Prose, Table, described
from askew.perspective import authors, wording
from askew.perspective.charts import layers
from askew.perspective.study import PairedStudy, both_readings

wording.scale_note(setup)

# %% [markdown]
# The table has a row for each pair of networks, distortion and severity, with the accuracy of both
# networks. `decompose` adds the measures above as the columns `total`, `innate`, `learned` and
# `fraction`. Like [the paper's](../beyond/arithmetic_of_the_tables.ipynb), our means leave out
# severity 0, unless `include_zero` is set.

# %%
study = PairedStudy(setup)
conditions = tolerance.decompose(study.table())
distorted = conditions[(conditions.severity > 0) | include_zero]

# %% [markdown]
# Each point is a mean over distortions, severities and repeats. Lines show one standard deviation
# over repeats. The paper's numbers are for its full-size networks.

# %%
measures = ["innate", "learned", "total", "fraction", "innate_own"]
summary = study.summary(distorted, "design", measures)
table = summary[summary.measure != "innate_own"].round(4)
base = alt.Chart().encode(
    y=alt.Y("Network:N", sort=list(table.Network.unique()), title=None).axis(grid=True),
    tooltip=["Network", "mean", "sd", "repeats", "paper"],
)
panel = layers.dots(base) + layers.whiskers(base, "x") + layers.diamonds(base).encode(x="paper:Q")
chart = layers.by_measure(panel, table[table.measure != "total"]).properties(title=layers.KEY)
text = "Dot plots of innate tolerance, learned tolerance and φ by network"
described(chart, f"{text}, ours beside the paper's.", table)

# %% tags=["remove-input"]
Prose(wording.parts(study.means(distorted, "design"), authors.NETWORKS) + study.footnote)

# %% [markdown]
# Here is the table as the paper lays it out. Its ± is over distortions and severities, so it shows
# how much those differ, and not how sure the mean is.

# %%
Table(wording.as_printed(summary, authors.NETWORKS))

# %% [markdown]
# And here the ± is over repeats. The last measure divides $a_r$ by the restricted network's own
# undistorted accuracy, which doesn't reward a poor $a_0$.

# %%
Table(wording.over_repeats(summary))

# %% [markdown]
# ## The paper's claims
#
# Within each repeat, we set the named network against each other one of the paper's six. A ranking
# by $\tau_I$ must hold under both of its readings: over $a_0$, and over the network's own base.

# %%
level = study.measure("τI", study.by_repeat(distorted, "design").innate)
six = study.by_repeat(distorted, "design", six=True)
convolutional, mixer = ["resnet50", "convnext_tiny"], "mixer_base"
most_innate = both_readings(six, lambda each: study.lead(each, design=convolutional).above(0))
least_innate = both_readings(six, lambda each: study.lead(each, design=mixer).below(0))
most_learned = study.lead(six.learned, design=mixer).above(0)
lowest_share = study.lead(six.fraction, design="resnet50").below(0)
highest_share = study.lead(six.fraction, design=mixer).above(0)

# %% tags=["hide-input"]
study.claims(
    Claim(
        "P5",
        "Abstract, §4.1",
        "Without diverse training, a network keeps 54 to 64% of its base accuracy.",
        level.not_comparable(),
        "0.5405 to 0.6432",
    ),
    Claim(
        "P6",
        "Abstract, §4.1",
        "The two convolutional networks have the highest innate tolerance.",
        most_innate,
        "0.6432 and 0.6322",
    ),
    Claim(
        "P7",
        "§4.1, §4.3",
        "The Mixer has the lowest innate tolerance.",
        least_innate,
        "0.5405",
    ),
    Claim(
        "P8",
        "§4.1, §4.3",
        "The Mixer has the highest learned tolerance.",
        most_learned,
        "0.1475",
    ),
    Claim(
        "P9",
        "Abstract, §4.1",
        "The learned fraction is lowest for the ResNet and highest for the Mixer.",
        every(lowest_share, highest_share),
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
