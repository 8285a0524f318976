# %% [markdown]
# # Figure 3: Do built-in priors trade off against learning?
#
# This is the paper's central claim. A *prior* is what an architecture assumes about space:
# convolutions assume the most, attention less, and an MLP least. The paper rates that with a
# *spatial invariance score* $\sigma$. It reports that the higher the score, the smaller the
# *learned fraction* $\varphi$: the share of a network's tolerance that comes from training on
# distortions.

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
import altair as alt
import pandas as pd

from askew import colours
from askew.claims.claim import Claim
from askew.metrics import tolerance
from askew.page import described, diamonds, rounded
from askew.perspective import authors, charts, verdicts, wording
from askew.perspective.study import PairedStudy
from askew.prose import listed

# A row for each pair of networks, distortion and severity, with its accuracies and tolerances.
study = PairedStudy(setup)
conditions = tolerance.decompose(study.table())
distorted = conditions[(conditions.severity > 0) | include_zero]

six = study.by_architecture(distorted)
turns = distorted[distorted.distortion.isin(["tilt", "pan"])]
turned = study.by_architecture(turns)
r, r_turned = (verdicts.correlation(each.sigma, each.fraction) for each in (six, turned))
answer = f"""
**Six networks are too few to tell, but the paper's near-perfect correlation doesn't reproduce.**
In the paper, the score correlates with the learned fraction at {authors.CORRELATION:.2f}. We get
{r.value:.2f} over all four distortions. Under tilt and pan alone, which we set apart after the
runs, we get {r_turned}. Both have the paper's sign, but neither rules out 0.
"""
is_open = all(authors.CORRELATION < each.low < each.value < 0 < each.high for each in (r, r_turned))
study.reading(answer, given=is_open and not include_zero)

# %% tags=["remove-input"]
wording.scale_note(setup)

# %% [markdown]
# ## (a) By family

# %%
table = study.summary(distorted, "family", ["innate", "learned", "total", "fraction"])
charts.stacked(table, "Family")

# %% [markdown]
# *Each family's tolerance over all four distortions. The left diamond is the paper's innate
# tolerance and the right one its total, as means over the family's members. The whiskers are over
# repeats of the same networks, and say nothing of other members of a family.*

# %% tags=["remove-input"]
printed = authors.tolerances("family", list(authors.NETWORKS.index))
innate = tolerance.means(distorted, ["family"]).innate
innate = innate.reindex(["convolutional", "attention", "mlp"])
text = f"""
The families' means are in the paper's order. Innate tolerance is {innate.convolutional:.2f} for the
convolutional networks, {innate.attention:.2f} for attention and {innate.mlp:.2f} for the MLP; the
paper has {listed(printed.innate[innate.index].map("{:.2f}".format))}. But our ResNet supplies most
of the convolutional lead, and the other two families are almost level.
"""
by_design = six.innate.reindex(authors.NETWORKS.index)
in_order = innate.convolutional > innate.attention > innate.mlp > innate.attention - 0.02
is_resnets = by_design.resnet50 - by_design.convnext_tiny > innate.convolutional - innate.attention
study.reading(text, given=in_order and is_resnets and not include_zero)

# %% [markdown]
# ## (b) The score against the learned fraction
#
# The paper doesn't say how it came by $\sigma$, so we take its values, which are for the full-size
# networks. A [later chapter](../beyond/stability_in_place_of_sigma.ipynb) measures our own.

# %%
scopes = {"Tilt and pan": turns, "All four distortions": distorted}
table = pd.concat(
    study.summary(rows, "design", ["fraction"]).assign(Distortions=scope)
    for scope, rows in scopes.items()
)
table = table.assign(sigma=table.design.map(authors.NETWORKS.sigma)).pipe(rounded, 4)
x = alt.X("sigma:Q", title="σ, as the paper quotes it").scale(domain=[0.3, 0.8]).axis(tickCount=5)
base = alt.Chart().encode(x=x, tooltip=["Network", "sigma", "mean", "sd", "repeats", "paper"])
y = alt.Y("mean:Q", title="Learned fraction, φ").axis(tickCount=5)
ours = charts.circles(base, colours.LEARNED).encode(y)
marks = charts.whiskers(base, "y") + diamonds(base).encode(y="paper:Q")
names = base.mark_text(angle=270, align="left", fontSize=11)
guides = base.mark_rule(color="#cccccc", strokeDash=[2, 2])
names = names.encode(y=alt.value(-6), text="Network:N")
panel = alt.layer(guides, ours, marks, names, data=table, width=290, height=200)
scope = alt.Facet("Distortions:N", sort=list(scopes), title=None).header(labelFontWeight="bold")
chart = panel.facet(scope, columns=2)
text = "The learned fraction φ against the paper's score σ."
described(chart.properties(title=charts.KEY), text, table)

# %% [markdown]
# *The learned fraction against the paper's score for each network. The diamonds are the same in
# both panels, as the paper's are over all four distortions.*

# %% tags=["remove-input"]
others, others_turned = (each.drop(index="resnet50", errors="ignore") for each in (six, turned))
without, without_turned = (
    tolerance.trend(each.sigma, each.fraction).r for each in (others, others_turned)
)
text = f"""
The paper's diamonds lie on a falling line. On the right, where the claims below are tested, our
points hardly do. Their correlation is {r}, and it rests on the ResNet: without that, it is
{without:z.2f}.

Two of those four distortions shift the picture by an amount that we chose, which lifts our points
above the paper's. The left panel leaves those two out. There the correlation is
{r_turned.value:.2f}, and {without_turned:.2f} without the ResNet.

Both intervals leave out the paper's {authors.CORRELATION:.2f}. But they reach beyond -0.9, our bar
for "almost perfectly", so P19 is inconclusive. The paper's tables would give about its correlation
[even if every network learned the same amount](../beyond/arithmetic_of_the_tables.ipynb).
"""
is_wide = is_open and max(r.low, r_turned.low) < -0.9
study.reading(text, given=is_wide and without_turned < -0.5 < -0.2 < without and not include_zero)

# %% tags=["remove-input"]
study.footnote()

# %% [markdown]
# ## The paper's claims
#
# Six networks decide little about architectures, so we test these claims again on
# [18 designs](../beyond/stability_in_place_of_sigma.ipynb) and on
# [five networks that add priors one by one](../beyond/priors_on_a_dial.ipynb).
#
# Families are compared within each repeat, so those intervals are over repeats. A claim about
# innate tolerance must hold under two readings: as a share of the diverse network's accuracy on
# undistorted images, and as a share of the restricted network's own.

# %%
families = study.by_repeat(distorted, "family", six=True)
highest = verdicts.both_readings(families, lambda y: study.ranks(y, family="convolutional"))
lowest = verdicts.both_readings(families, lambda y: study.ranks(y, lowest=True, family="mlp"))
behind = study.measure(
    "each other family's total tolerance, minus the convolutional one's,",
    -study.leads(families.total, family="convolutional").droplevel("family"),
)

# %% [markdown]
# A correlation or a slope has one point for each architecture, and its interval is over those. If
# learning made up for all of a lower innate tolerance, the slope of learned on innate tolerance
# would be −1. The [protocol](protocol.ipynb) says how these tests were revised.

# %%
what = "the correlation of the paper's score with"
rises = verdicts.both_readings(
    six,
    lambda y: study.judge(f"{what} innate tolerance", verdicts.correlation(six.sigma, y), above=0),
)
falls = study.judge(f"{what} the learned fraction", r, below=0)
perfect = study.judge(f"{what} the learned fraction", r, below=-0.9)
recovered = study.judge(verdicts.MADE_UP, verdicts.made_up(six), above=0.8)
in_the_paper = verdicts.judged(verdicts.MADE_UP, verdicts.made_up(authors.NETWORKS), above=0.8)

# %% tags=["hide-input"]
if six.fraction.notna().any():
    note = "With the scores shuffled among the networks, {:.0%} of shuffles give r as far that way."
    rises = rises.noting(note.format(tolerance.shuffled(-six.innate, six.sigma).p))
    falls = falls.noting(note.format(tolerance.shuffled(six.fraction, six.sigma).p))
if r.low > authors.CORRELATION:
    perfect = perfect.noting(f"The paper's own {authors.CORRELATION} lies outside our interval.")
printed_r = tolerance.trend(authors.NETWORKS.sigma, authors.NETWORKS.innate).r
shortfalls = (printed.total - printed.total.convolutional).drop("convolutional")
study.claims(
    Claim(
        "P16",
        "§4.4",
        "Innate tolerance is highest for convolutional networks, then attention, then the MLP.",
        [highest, lowest],
        "Innate tolerance is 0.638, 0.586 and 0.541, in that order",
    ),
    Claim(
        "P17",
        "§5.1",
        "Architectures that assume more about space have more innate tolerance to perspective.",
        rises,
        f"From its tables, r = {printed_r:.3f}",
    ),
    Claim(
        "P18",
        "§4.4",
        "Architectures that assume more about space owe less of their tolerance to training.",
        falls,
        f"r = {authors.CORRELATION}",
    ),
    Claim(
        "P19",
        "Abstract, Figure 3b",
        "How much an architecture assumes about space predicts almost perfectly how little of its "
        "tolerance is learned.",
        perfect,
        f"r = {authors.CORRELATION}",
    ),
    Claim(
        "P20",
        "§4.4, §5.1",
        "Training on distortions makes up almost exactly for an architecture's lower innate "
        "tolerance.",
        recovered.noting(f"On the paper's own table, this test gives “{in_the_paper.verdict}”."),
        f"By its Table 3, learning makes up a share of {in_the_paper.ours}",
    ),
    Claim(
        "P21",
        "§5.2",
        "With training on distortions, attention and MLP networks can match convolutional ones.",
        verdicts.only_can(behind.above(-0.02)).noting(
            f"In the paper's own table, {(shortfalls < -0.02).sum()} of these {len(shortfalls)} "
            "families miss the threshold."
        ),
        "By its Table 3, total tolerance minus the convolutional networks' is "
        f"{shortfalls.attention:.3f} (Attention), {shortfalls.mlp:.3f} (MLP)",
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
