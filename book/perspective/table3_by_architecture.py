# %% [markdown]
# # Table 3: Which architecture is most tolerant?
#
# A network's *tolerance* is its accuracy under a distortion, as a share of its accuracy without
# any. The *innate* part is what it keeps without having seen strong distortions, and the *learned*
# part is what seeing them adds. The paper finds the most innate tolerance in convolutional
# networks, and the most learned tolerance in the Mixer. Do we?

# %% tags=["parameters", "hide-input"]
from __future__ import annotations

from askew.parameters import (  # isort: skip
    Angle, AnyNetwork, BatchSize, Count, FocalLength, ImageSize, Index, LearningRate, MethodName,
    Offset, Optional, Scale, Severity, Share, TestImages, check,
)  # fmt: skip

scale: Scale = "small"
dataset: Optional[str] = None  # fashion_mnist, cifar10, renders, or a folder of images
architectures: Optional[list[AnyNetwork]] = None  # the paper's six, unless you name some
narrow: Optional[bool] = None  # narrow networks in place of the full-size ones
pretrained: bool = False  # start full-size networks from their ImageNet weights
random_seed: Index = 0
repeats: Optional[Count] = None
epochs: Optional[Count] = None
method: Optional[MethodName] = None  # your own loss
learning_rate: Optional[LearningRate] = None
batch_size: Optional[BatchSize] = None
image_size: Optional[ImageSize] = None  # in pixels
test_images: Optional[TestImages] = None  # in each condition; over 4000 retrains
focal_length: FocalLength = 1.0  # in image widths
max_angle: Angle = 60.0  # in degrees, at severity 1
off_axis: Offset = 0.175  # the shift at severity 1, in image widths
restricted_severity: Severity = 0.1  # the most that restricted training shows
warped_share: Share = 0.0  # of its images have one fixed warp of any severity instead
include_zero: bool = False  # let severity 0 into the means

# %% tags=["runs", "hide-input"]
from askew.perspective.setup import Setup

setup = Setup.of(check(globals()))
runs = setup.answers()

# %% tags=["remove-input"]

from askew.claims.claim import Claim
from askew.metrics import tolerance
from askew.perspective import authors, charts, verdicts, wording
from askew.perspective.study import PairedStudy
from askew.prose import span

# A row for each pair of networks, distortion and severity, with its accuracies and tolerances.
study = PairedStudy(setup)
conditions = tolerance.decompose(study.table())
distorted = conditions[(conditions.severity > 0) | include_zero]

paper = authors.NETWORKS
means = tolerance.means(distorted, ["design"]).reindex(paper.index)
others = means.drop("resnet50")
answer = f"""
**The ResNet, as in the paper. Our other five are too close to rank.** Without training on strong
distortions, the ResNet keeps {means.innate.resnet50:.0%} of its accuracy under them. The others
keep {span(others.innate, ".0%")}, though one of them, ConvNeXt, is convolutional too. The paper's
six keep {span(paper.innate, ".0%")}.
"""
leads = means.innate.resnet50 > others.innate.max() and means.total.resnet50 > others.total.max()
study.reading(answer, given=leads and others.innate.std() < 0.015 and not include_zero)

# %% tags=["remove-input"]
wording.scale_note(setup)

# %%
measures = ["innate", "learned", "fraction", "total", "innate_own"]
summary = study.summary(distorted, "design", measures)
charts.dot_plots(summary, "Network")

# %% [markdown]
# *The learned fraction is the learned part's share of the whole tolerance. Each point is a mean
# over the four distortions, the severities and the repeats. The paper's networks are full-size.*

# %% tags=["remove-input"]
runner_up = means.learned.drop("mixer_base").max()
text = f"""
The Mixer learns the most, as in the paper, but by too little to be sure of: its learned tolerance
is {means.learned.mixer_base:.3f}, and the next is {runner_up:.3f}. All our networks learn much more
than the paper's, {span(means.learned)} against {span(paper.learned)}. Most of that excess comes
from the two distortions that shift the picture, by an amount that we chose;
[Figure 2](fig2_innate_and_learned.ipynb) sets them aside.
"""
turns = distorted[distorted.distortion.isin(["tilt", "pan"])]
excess, excess_turned = (rows.learned.mean() - paper.learned.mean() for rows in (distorted, turns))
is_narrow = 0 < means.learned.mixer_base - runner_up < 0.01
study.reading(text, given=is_narrow and excess > max(0.1, 2 * excess_turned) and not include_zero)

# %% tags=["remove-input"]
study.footnote()

# %% [markdown]
# ## The measures
#
# *Diverse* training shows distortions of every severity, and *restricted* training only faint ones.
# With $a_d$ and $a_r$ the accuracy after each, and $a_0$ the diverse network's on undistorted
# images, the paper's [Eqs. 1 to 4](#askew.metrics.tolerance.decompose) are:
#
# $$
# \tau_{total} = \frac{a_d}{a_0} \qquad \tau_I = \frac{a_r}{a_0}
# \qquad \tau_L = \tau_{total} - \tau_I
# $$
#
# $\tau_I$ is the innate part and $\tau_L$ the learned part. The *learned fraction* $\varphi$ is
# $\tau_L / \tau_{total}$, taken for each distortion and severity and then averaged. So it differs a
# little from the ratio of the means below. The means leave out severity 0, unless `include_zero` is
# set. We infer both rules from [the paper's tables](../beyond/arithmetic_of_the_tables.ipynb).
# In the downloads, the four measures are called `total`, `innate`, `learned` and `fraction`.
#
# The tables set our numbers beside the paper's. As in the paper, ± is one standard deviation **over
# distortions and severities**. It shows how much those differ, and not how sure the mean is.

# %%
charts.beside_the_paper(summary, authors.NETWORKS, "innate")

# %%
charts.beside_the_paper(summary, authors.NETWORKS, "learned")

# %% [markdown]
# The paper prints no ± for the learned fraction.

# %%
charts.beside_the_paper(summary, authors.NETWORKS, "fraction")

# %% [markdown]
# ## The paper's claims
#
# Within each repeat, we compare the network that a claim names with each of the others. The
# intervals are over repeats, so the verdicts speak for our six networks alone. A low $a_0$ inflates
# $\tau_I$, so a ranking by $\tau_I$ must hold under two *readings*: with $a_r$ divided by $a_0$,
# and divided by the restricted network's own accuracy on undistorted images.

# %%
level = study.measure("innate tolerance", study.by_repeat(distorted, "design").innate)
six = study.by_repeat(distorted, "design", six=True)
convolutional, mixer = ["resnet50", "convnext_tiny"], "mixer_base"
most_innate = verdicts.both_readings(six, lambda y: study.ranks(y, design=convolutional))
least_innate = verdicts.both_readings(six, lambda y: study.ranks(y, lowest=True, design=mixer))
most_learned = study.ranks(six.learned, design=mixer)
lowest_share = study.ranks(six.fraction, lowest=True, design="resnet50")
highest_share = study.ranks(six.fraction, design=mixer)

# %% tags=["hide-input"]
study.claims(
    Claim(
        "P5",
        "Abstract, §4.1",
        "Without training on distortions, a network keeps 54 to 64% of its accuracy under them.",
        level.not_comparable(),
        "Innate tolerance is 0.541 to 0.643",
    ),
    Claim(
        "P6",
        "Abstract, §4.1",
        "Without training on distortions, the two convolutional networks tolerate them best.",
        most_innate,
        "Innate tolerance is 0.632 to 0.643 for those two, and 0.541 to 0.617 for the others",
    ),
    Claim(
        "P7",
        "§4.1, §4.3",
        "Without training on distortions, the MLP-Mixer tolerates them worst of the six networks.",
        least_innate,
        "Innate tolerance is 0.541 for the Mixer, and 0.566 to 0.643 for the others",
    ),
    Claim(
        "P8",
        "§4.1, §4.3",
        "Of the six networks, the MLP-Mixer gains the most tolerance from training on distortions.",
        most_learned,
        "Learned tolerance is 0.148 for the Mixer, and 0.120 to 0.138 for the others",
    ),
    Claim(
        "P9",
        "Abstract, §4.1",
        "The ResNet owes the smallest share of its tolerance to training, and the MLP-Mixer the "
        "largest.",
        [lowest_share, highest_share],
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
