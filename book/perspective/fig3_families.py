# %% [markdown]
# # Figure 3: Do built-in priors trade off against learning?
#
# This is the paper's central claim. Convolutions assume the most about space, attention less, and
# an MLP least. The paper's *spatial invariance score* $\sigma$ stands for that. It reports that the
# higher the score, the smaller the *learned fraction* $\varphi$: the share of a network's tolerance
# that comes from training on distortions.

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
import pandas as pd

from askew import colours
from askew.claims.claim import Claim
from askew.metrics import tolerance
from askew.page import Prose, described, rounded
from askew.perspective import authors, verdicts, wording
from askew.perspective.charts import layers
from askew.perspective.study import PairedStudy, differences
from askew.perspective.verdicts import both_readings, correlation, made_up, told
from askew.perspective.wording import number

# %%
# A row for each pair of networks, distortion and severity, with its accuracies and tolerances.
study = PairedStudy(setup)
conditions = tolerance.decompose(study.table())
distorted = conditions[(conditions.severity > 0) | include_zero]
means = tolerance.means(distorted, ["design"]).dropna(subset="sigma")
r = correlation(means.sigma, means.fraction)

# %% tags=["remove-input"]
short = {"holds": "Yes.", "fails": "No."}.get(study.judge("r", r, below=0).verdict)
wording.answer(
    short or "Our networks can't tell.",
    f"Over {len(means)} of them, the correlation between the score and the learned fraction is "
    f"{r}. The paper prints {authors.CORRELATION:.2f}.",
)

# %% tags=["remove-input"]
wording.scale_note(setup)

# %% [markdown]
# ## (a) By family
#
# Lines show one standard deviation **over repeats** of the same networks. They say nothing of how
# other members of a family would do. The diamonds are our means of the paper's printed values for
# the family's members. Our means leave out severity 0, unless `include_zero` is set.

# %%
table = study.summary(distorted, "family", ["innate", "learned", "total", "fraction"])
layers.stacked(table, "Family")

# %% tags=["remove-input"]
Prose(wording.parts(study.means(distorted, "family"), authors.NETWORKS))

# %% [markdown]
# ## (b) The score against the learned fraction
#
# The paper doesn't say how it came by $\sigma$, so we take its values, which are for the full-size
# networks. A [later chapter](../beyond/stability_in_place_of_sigma.ipynb) measures a stand-in. The
# lines are over repeats here too, while the correlation's interval is **over architectures**.

# %%
table = study.summary(distorted, "design", ["fraction"]).pipe(rounded, 4)
table["sigma"] = authors.NETWORKS.sigma
x = alt.X("sigma:Q", title="σ, as the paper quotes it").scale(domain=[0.3, 0.8]).axis(tickCount=5)
base = alt.Chart(table, width=300, height=220)
base = base.encode(x=x, tooltip=["Network", "sigma", "mean", "sd", "repeats", "paper"])
y = alt.Y("mean:Q", title="Learned fraction, φ").axis(tickCount=5)
ours = layers.circles(base, colours.LEARNED).encode(y)
marks = layers.whiskers(base, "y") + layers.diamonds(base).encode(y="paper:Q")
names = base.mark_text(angle=270, align="left", fontSize=11)
guides = base.mark_rule(color="#cccccc", strokeDash=[2, 2])
chart = alt.layer(guides, ours, marks, names.encode(y=alt.value(-6), text="Network:N"))
text = "The learned fraction φ against the paper's score σ."
described(chart.properties(title=layers.KEY), text, table)

# %% tags=["remove-input"]
named = study.means(distorted, "design").dropna(subset="sigma")
others = pd.Series(
    {
        name: correlation(named.sigma.drop(name), named.fraction.drop(name)).value
        for name in named.index
    }
).dropna()
reading = f"The correlation is {r}."
if len(others):
    reading += (
        f" Without {others.idxmax()} it is {others.max():+.2f}, the highest for any one left out."
    )
Prose(reading + study.footnote)

# %% [markdown]
# ## The paper's claims
#
# Six networks decide little about architectures, so we test these claims again on
# [18 designs](../beyond/stability_in_place_of_sigma.ipynb).
#
# Families are compared within each repeat, so those intervals are over repeats. A claim about
# $\tau_I$ must hold under both of its readings: divided by $a_0$, and by the restricted network's
# own undistorted accuracy.

# %%
families = study.by_repeat(distorted, "family", six=True)
highest = both_readings(families, lambda each: study.ranks(each, family="convolutional"))
lowest = both_readings(families, lambda each: study.ranks(each, lowest=True, family="mlp"))
behind = study.measure(
    "each other family's total tolerance, less the convolutional one's,",
    -differences(families.total, family="convolutional").droplevel("family"),
)
printed = authors.tolerances("family", list(authors.NETWORKS.index)).total
printed = (printed - printed["convolutional"]).drop("convolutional")

# %% [markdown]
# A correlation or a slope has one point for each architecture, and its interval is over those. If
# learning made up for all of a lower $\tau_I$, the slope of $\tau_L$ on $\tau_I$ would be −1. The
# [protocol](protocol.ipynb) says how these tests were revised.

# %%
six, between = study.by_architecture(distorted), "the correlation of the paper's score with"
rises = both_readings(
    six,
    lambda each: study.judge(f"{between} innate tolerance", correlation(six.sigma, each), above=0),
)
falls, perfect = (
    study.judge(f"{between} the learned fraction", correlation(six.sigma, six.fraction), below=each)
    for each in (0, -0.9)
)
what = "the share of a lower innate tolerance that learning makes up"
recovered = study.judge(what, made_up(six), above=0.8)
in_the_paper = verdicts.judged(what, made_up(authors.NETWORKS), above=0.8)

# %% tags=["hide-input"]
printed_r = correlation(authors.NETWORKS.sigma, authors.NETWORKS.innate).value
chance = "If the scores are shuffled among the networks, {} of shuffles give r as far that way."
rises_by_chance, falls_by_chance = (
    chance.format(number(tolerance.shuffled(each, six.sigma).p, ".0%"))
    for each in (-six.innate, six.fraction)
)
study.claims(
    Claim(
        "P16",
        "§4.4",
        "Innate tolerance is highest for convolutional networks, then attention, then the MLP.",
        verdicts.too_close(verdicts.all_of(highest, lowest)),
        "Innate tolerance is 0.638, 0.586 and 0.541, in that order",
    ),
    Claim(
        "P17",
        "§5.1",
        "Architectures that assume more about space have more innate tolerance to perspective.",
        told(rises, "r = {}", rises_by_chance),
        f"From its tables, r = {printed_r:.3f}",
    ),
    Claim(
        "P18",
        "§4.4",
        "Architectures that assume more about space owe less of their tolerance to training.",
        told(falls, "r = {}", falls_by_chance),
        f"r = {authors.CORRELATION}",
    ),
    Claim(
        "P19",
        "Abstract, Figure 3b",
        "How much an architecture assumes about space predicts almost perfectly how little of its "
        "tolerance is learned.",
        told(perfect, "r = {}", "The paper says “near-perfect”. The threshold is ours."),
        f"r = {authors.CORRELATION}",
    ),
    Claim(
        "P20",
        "§4.4, §5.1",
        "Training on distortions makes up almost exactly for an architecture's lower innate "
        "tolerance.",
        told(
            recovered,
            "Learning makes up a share of {}",
            f"On the paper's own table, this test gives “{in_the_paper.verdict}”. The threshold "
            "for “almost exactly” is ours.",
        ),
        f"By its Table 3, learning makes up a share of {in_the_paper.ours}",
    ),
    Claim(
        "P21",
        "§5.2",
        "With training on distortions, attention and MLP networks can match convolutional ones.",
        told(
            verdicts.only_can(behind.above(-0.02)),
            "Total tolerance, less the convolutional networks', is {}",
            f"The margin is ours. In the paper's own table, {(printed < -0.02).sum()} of these "
            f"{len(printed)} families miss it.",
        ),
        f"By its Table 3, total tolerance, less the convolutional networks', is "
        f"{printed['attention']:.3f} (Attention), {printed['mlp']:.3f} (MLP)",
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
