# %% [markdown]
# # Table 3: Which architecture is most tolerant?
#
# A network's *tolerance* is its accuracy under a distortion, as a share of its accuracy without
# any. The *innate* part is what it keeps without having seen strong distortions, and the *learned*
# part is what seeing them adds. The paper finds the most innate tolerance in convolutional
# networks, and the most learned tolerance in the Mixer. Do we?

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
test_images: allowed.TestImages | None = None  # in each condition; over 4000 retrains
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
from askew.metrics import tolerance
from askew.page import Prose, described, rounded
from askew.perspective import authors, verdicts, wording
from askew.perspective.charts import layers
from askew.perspective.charts.printed import beside_the_paper
from askew.perspective.study import PairedStudy
from askew.perspective.verdicts import both_readings, too_close
from askew.perspective.wording import between

# %%
# A row for each pair of networks, distortion and severity, with its accuracies and tolerances.
study = PairedStudy(setup)
conditions = tolerance.decompose(study.table())
distorted = conditions[(conditions.severity > 0) | include_zero]

# %% tags=["remove-input"]
means, paper = tolerance.means(distorted, ["design"]), authors.NETWORKS
alike = [
    means[each].notna().all() and means[each].idxmax() == paper[each].idxmax()
    for each in ("innate", "learned")
]
wording.answer(
    f"Innate tolerance is highest for {study.first(distorted, 'innate', 'design')}, and learned "
    f"tolerance for {study.first(distorted, 'learned', 'design')}.",
    f"{['Neither leader is', 'One of these leaders is', 'Both leaders are'][sum(alike)]} of the "
    f"same design as the paper's. Our networks keep {between(means.innate)} of their accuracy "
    f"innately (the paper's: {between(paper.innate)}), and training adds "
    f"{between(means.learned)} (the paper: {between(paper.learned)}).",
)

# %% tags=["remove-input"]
wording.scale_note(setup)

# %% [markdown]
# With $a_d$ and $a_r$ the accuracy after diverse and after restricted training, and $a_0$ the
# diverse network's on undistorted images, the paper's Eqs. 1 to 4 are:
#
# $$
# \tau_{total} = \frac{a_d}{a_0} \qquad \tau_I = \frac{a_r}{a_0}
# \qquad \tau_L = \tau_{total} - \tau_I
# $$
#
# $\tau_I$ is the innate part, $\tau_L$ the learned part, and $\varphi = \tau_L / \tau_{total}$ the
# *learned fraction*. `decompose` adds them as the columns `total`, `innate`, `learned` and
# `fraction`. Like [the paper's](../beyond/arithmetic_of_the_tables.ipynb), our means leave out
# severity 0, unless `include_zero` is set.
#
# Each point is a mean over distortions, severities and repeats. Its line is one standard deviation
# **over repeats**: trainings of the same network from other random weights. It says how sure the
# mean is for that network. The paper's numbers are for its full-size networks.

# %%
measures = ["innate", "learned", "fraction", "total", "innate_own"]
summary = study.summary(distorted, "design", measures)
table = summary.pipe(rounded, 4)
base = alt.Chart().encode(
    y=alt.Y("Network:N", sort=list(table.Network.unique()), title=None).axis(grid=True),
    tooltip=["Network", "mean", "sd", "repeats", "paper"],
)
panel = layers.dots(base) + layers.whiskers(base, "x") + layers.diamonds(base).encode(x="paper:Q")
chart = layers.by_measure(panel, table[table.measure.isin(measures[:3])])
text = "Dot plots of innate tolerance, learned tolerance and φ by network"
described(chart.properties(title=layers.KEY), f"{text}, ours beside the paper's.", table)

# %% tags=["remove-input"]
Prose(wording.parts(study.means(distorted, "design"), authors.NETWORKS) + study.footnote)

# %% [markdown]
# Here are the numbers as the paper prints them. This ± is another: one standard deviation **over
# distortions and severities**. It shows how much those differ, and not how sure the mean is.

# %%
beside_the_paper(summary, authors.NETWORKS, "innate")

# %%
beside_the_paper(summary, authors.NETWORKS, "learned")

# %% [markdown]
# The paper prints no ± for the learned fraction.

# %%
beside_the_paper(summary, authors.NETWORKS, "fraction")

# %% [markdown]
# ## The paper's claims
#
# Within each repeat, we set the named network against each other one of the paper's six. The
# intervals are over repeats, so the verdicts speak for our six networks alone. A ranking by
# $\tau_I$ must hold under two readings: divided by $a_0$, and divided by the restricted network's
# own undistorted accuracy, which doesn't reward a poor $a_0$.

# %%
level = study.measure("innate tolerance", study.by_repeat(distorted, "design").innate)
six = study.by_repeat(distorted, "design", six=True)
convolutional, mixer = ["resnet50", "convnext_tiny"], "mixer_base"
most_innate = both_readings(six, lambda each: study.ranks(each, design=convolutional))
least_innate = both_readings(six, lambda each: study.ranks(each, lowest=True, design=mixer))
most_learned = study.ranks(six.learned, design=mixer)
lowest_share = study.ranks(six.fraction, lowest=True, design="resnet50")
highest_share = study.ranks(six.fraction, design=mixer)

# %% tags=["hide-input"]
study.claims(
    Claim(
        "P5",
        "Abstract, §4.1",
        "Without training on distortions, a network keeps 54 to 64% of its accuracy under them.",
        verdicts.told(level.not_comparable(), "Innate tolerance is {}"),
        "Innate tolerance is 0.541 to 0.643",
    ),
    Claim(
        "P6",
        "Abstract, §4.1",
        "Without training on distortions, the two convolutional networks tolerate them best.",
        too_close(most_innate),
        "Innate tolerance is 0.632 to 0.643 for those two, and 0.541 to 0.617 for the others",
    ),
    Claim(
        "P7",
        "§4.1, §4.3",
        "Without training on distortions, the MLP-Mixer tolerates them worst of the six networks.",
        too_close(least_innate),
        "Innate tolerance is 0.541 for the Mixer, and 0.566 to 0.643 for the others",
    ),
    Claim(
        "P8",
        "§4.1, §4.3",
        "Of the six networks, the MLP-Mixer gains the most tolerance from training on distortions.",
        too_close(most_learned),
        "Learned tolerance is 0.148 for the Mixer, and 0.120 to 0.138 for the others",
    ),
    Claim(
        "P9",
        "Abstract, §4.1",
        "The ResNet owes the smallest share of its tolerance to training, and the MLP-Mixer the "
        "largest.",
        too_close(verdicts.all_of(lowest_share, highest_share)),
        "The learned fraction is 0.165 for the ResNet, 0.226 for the Mixer, and 0.168 to 0.208 for "
        "the others",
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
