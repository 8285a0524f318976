# %% [markdown]
# # Figure 2: How much is innate, and how much learned?
#
# A network's *tolerance* is the share of its accuracy that it keeps on distorted images. The
# *innate* part is what it keeps without training on strong distortions, and the *learned* part is
# what such training adds; [Table 3](table3_by_architecture.ipynb) has the equations. The paper
# finds that the innate part is by far the larger, and that networks with less of it learn more.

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

means, paper = tolerance.means(distorted, ["design"]), authors.NETWORKS
turns = distorted[distorted.distortion.isin(["tilt", "pan"])]
turned = tolerance.means(turns, ["design"])
answer = f"""
**On average, most of it is innate, as in the paper.** Under tilt and pan, whose angles the paper
gives, training supplies {span(turned.fraction, ".0%")} of a network's tolerance. The paper has
{span(paper.fraction, ".0%")} over all four of its distortions. Over all four we get
{span(means.fraction, ".0%")}, but two of them shift the picture by an amount that we had to choose.
"""
is_close = abs(turned.fraction.mean() - paper.fraction.mean()) < 0.05
study.reading(answer, given=means.fraction.max() < 0.5 and is_close and not include_zero)

# %% tags=["remove-input"]
wording.scale_note(setup)

# %%
measures = ["innate", "learned", "total", "fraction"]
charts.stacked(study.summary(turns, "design", measures), "Network")

# %% [markdown]
# *Each network's tolerance to tilt and pan; φ is the share that is learned. The left diamond is the
# paper's innate tolerance and the right one its total, both over all four of its distortions.*

# %% tags=["remove-input"]
paper_total = paper.innate + paper.learned
text = f"""
The learned shares are close to the paper's, but our bars are longer. After training on distortions,
our networks keep {span(turned.total, ".0%")} of their accuracy, and the paper's
{span(paper_total, ".0%")}.
"""
study.reading(text, given=is_close and turned.total.min() > paper_total.max() and not include_zero)

# %% [markdown]
# ## All four distortions
#
# Like the paper's figure, this one also counts the off-axis shift and the combined distortion.

# %%
charts.stacked(study.summary(distorted, "design", measures), "Network")

# %% tags=["remove-input"]
text = f"""
The innate part is still the larger in every bar, but the learned share is now well above the
paper's. The excess comes from the two distortions that shift the picture. The paper doesn't say how
far, and we chose {setup.camera.off_axis:.1%} of the width, so those two can't be compared.

We set tilt and pan apart only after seeing the data. Even for them, the images and the camera's
focal length are our own choice.
"""
is_above = paper.fraction.max() < means.fraction.min()
is_innate = (means.innate > means.learned).all()
study.reading(text, given=is_innate and is_above and is_close and not include_zero)

# %% tags=["remove-input"]
study.footnote()

# %% [markdown]
# ## The paper's claims
#
# Learned tolerance is defined as total minus innate tolerance. So if all networks end up about
# equally tolerant, one with less innate tolerance is bound to have more learned tolerance. We
# therefore [revised](protocol.ipynb) the last claim's test: it holds only if learning more than
# makes up the shortfall.

# %%
networks = study.by_repeat(distorted, "design")
surplus = study.measure("innate minus learned tolerance", networks.innate - networks.learned)
share = study.measure("the learned fraction over all four distortions", networks.fraction)
trade = study.if_trained(verdicts.compensates(study.by_architecture(distorted)))
in_the_paper = verdicts.compensates(authors.tolerances("design", list(paper.index)))

# %% tags=["hide-input"]
study.claims(
    Claim(
        "P13",
        "§4.3",
        "In every network, more of the tolerance to perspective is innate than learned.",
        surplus.above(0),
        "Innate exceeds learned tolerance by 0.393 to 0.524",
    ),
    Claim(
        "P14",
        "§4.3",
        "Training on distortions supplies 16 to 23% of a network's tolerance to them.",
        share.not_comparable(),
        "The learned fraction is 0.165 to 0.226",
    ),
    Claim(
        "P15",
        "Abstract, §5.1",
        "Architectures with less innate tolerance compensate by learning more.",
        trade.noting(f"On the paper's own table, this test gives “{in_the_paper.verdict}”."),
        f"From its Table 3, learning makes up a share of {in_the_paper.ours}",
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
