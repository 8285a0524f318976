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

from askew import colours
from askew.claims.claim import Claim
from askew.claims.findings import every
from askew.metrics import tolerance
from askew.page import Prose, described
from askew.perspective import authors, wording
from askew.perspective.charts import layers
from askew.perspective.study import PairedStudy, both_readings, differences, trends
from askew.perspective.wording import number

wording.scale_note(setup)

# %% [markdown]
# The table has a row for each pair of networks, distortion and severity, with the network's family
# and its $\sigma$. Our means leave out severity 0, unless `include_zero` is set.

# %%
study = PairedStudy(setup)
conditions = tolerance.decompose(study.table())
distorted = conditions[(conditions.severity > 0) | include_zero]

# %% [markdown]
# ## (a) By family
#
# Lines show one standard deviation over repeats. The diamonds are our means of the paper's printed
# values for the family's members.

# %%
table = study.summary(distorted, "family", ["innate", "learned", "total", "fraction"]).round(4)
tips = alt.Chart(table[table.measure.isin(["innate", "total"])])
tips = tips.encode(tooltip=["Family", "measure", "mean", "sd", "repeats", "paper"])
marks = layers.whiskers(tips, "x") + layers.diamonds(tips).encode(x="paper:Q")
chart = alt.layer(layers.stacked(table), marks, layers.shares(table), title=layers.KEY)
chart = chart.encode(y=alt.Y("Family:N", sort=list(table.Family.unique()), title=None))
text = "Stacked bars of innate and learned tolerance by family"
chart = chart.properties(width=300, height=alt.Step(30))
described(chart, f"{text}, with the paper's values marked.", table)

# %% tags=["remove-input"]
Prose(wording.parts(study.means(distorted, "family"), authors.NETWORKS))

# %% [markdown]
# ## (b) The score against the learned fraction
#
# The paper doesn't say how it came by $\sigma$, so we take its values, which are for the full-size
# networks. A [later chapter](../beyond/stability_in_place_of_sigma.ipynb) measures a stand-in, and
# shows how little six points can say.

# %%
table = study.summary(distorted, "design", ["fraction"]).round(4)
table["sigma"] = authors.NETWORKS.sigma
x = alt.X("sigma:Q", title="σ, as the paper quotes it").scale(domain=[0.3, 0.8]).axis(tickCount=5)
base = alt.Chart(table, width=400, height=260)
base = base.encode(x=x, tooltip=["Network", "sigma", "mean", "sd", "repeats", "paper"])
ours = layers.circles(base, colours.LEARNED).encode(y=alt.Y("mean:Q", title="φ").axis(tickCount=5))
marks = layers.whiskers(base, "y") + layers.diamonds(base).encode(y="paper:Q")
names = base.mark_text(angle=270, align="left", dy=-9, fontSize=10)
guides = base.mark_rule(color="#cccccc", strokeDash=[2, 2])
chart = alt.layer(guides, ours, marks, names.encode(y=alt.value(256), text="Network:N"))
text = "The learned fraction φ against the paper's score σ."
described(chart.properties(title=layers.KEY), text, table)

# %% tags=["remove-input"]
means = study.means(distorted, "design")
overall = number(tolerance.trend(means.sigma, means.fraction).r, "z.2f")
Prose(
    f"Over our {len(means)} networks, r between σ and φ is {overall}. "
    f"The paper prints {authors.CORRELATION}.{study.footnote}"
)

# %% [markdown]
# ## The paper's claims
#
# Families are compared within each repeat. A claim about $\tau_I$ must hold under both of its
# readings: over $a_0$, and over the restricted network's own undistorted accuracy.

# %%
families = study.by_repeat(distorted, "family", six=True)
highest = both_readings(families, lambda each: study.lead(each, family="convolutional").above(0))
lowest = both_readings(families, lambda each: study.lead(each, family="mlp").below(0))
behind = study.measure(
    "each other family's τtotal, less the convolutional one's,",
    -differences(families.total, family="convolutional").droplevel("family"),
)

# %% [markdown]
# Each repeat also gives a correlation and a slope over the six networks. If learning made up for
# all of a lower $\tau_I$, the slope of $\tau_L$ on $\tau_I$ would be −1.

# %%
six = study.by_repeat(distorted, "design", six=True)
between = "r over the six networks between the quoted σ and"
rises = both_readings(
    six, lambda innate: study.measure(f"{between} τI", trends(six.sigma, innate).r).above(0)
)
r = study.measure(f"{between} φ", trends(six.sigma, six.fraction).r)
recovered = study.measure(
    "the share of a lower τI that τL makes up, as minus its slope on τI over the six networks,",
    -trends(six.innate, six.learned).slope,
)

# %% tags=["hide-input"]
study.claims(
    Claim(
        "P16",
        "§4.4",
        "Innate tolerance is highest for convolutions, then attention, then the MLP.",
        every(highest, lowest),
    ),
    Claim(
        "P17",
        "§5.1",
        "A higher σ goes with more innate tolerance.",
        rises,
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
        recovered.above(0.8),
    ),
    Claim(
        "P21",
        "§5.2",
        "With diverse training, attention and MLP networks match convolutional ones.",
        behind.above(-0.02),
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
