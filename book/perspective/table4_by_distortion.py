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
from askew.page import Prose, Table, described
from askew.perspective import authors, wording
from askew.perspective.charts import layers
from askew.perspective.study import PairedStudy, both_readings

wording.scale_note(setup)

# %% [markdown]
# The table has a row for each pair of networks, distortion and severity. `decompose` adds the
# tolerances to each, and our means leave out severity 0, unless `include_zero` is set.

# %%
study = PairedStudy(setup)
conditions = tolerance.decompose(study.table())
distorted = conditions[(conditions.severity > 0) | include_zero]

# %% [markdown]
# Lines show one standard deviation over repeats.

# %%
measures = ["innate", "learned", "total", "fraction", "innate_own"]
summary = study.summary(distorted, "distortion", measures)
table = summary[summary.measure != "innate_own"].round(4)
base = alt.Chart().encode(
    y=alt.Y("Distortion:N", sort=list(table.Distortion.unique()), title=None).axis(grid=True),
    tooltip=["Distortion", "mean", "sd", "repeats", "paper"],
)
panel = layers.dots(base) + layers.whiskers(base, "x") + layers.diamonds(base).encode(x="paper:Q")
chart = layers.by_measure(panel, table[table.measure != "total"]).properties(title=layers.KEY)
text = "Dot plots of innate tolerance, learned tolerance and φ by distortion"
described(chart, f"{text}, ours beside the paper's.", table)

# %% tags=["remove-input"]
Prose(wording.parts(study.means(distorted, "distortion"), authors.DISTORTIONS))

# %% [markdown]
# The paper doesn't say how far off-axis its views are, and that may decide the ranking. A [later
# chapter](../beyond/offaxis_size.ipynb) tries other sizes.
#
# In the paper's layout, the ± is over networks and severities.

# %%
Table(wording.as_printed(summary, authors.DISTORTIONS))

# %% [markdown]
# Here it is over repeats.

# %%
Table(wording.over_repeats(summary))

# %% [markdown]
# ## The paper's claims
#
# Within each repeat, we set the named distortion against each other one, under both readings of
# $\tau_I$.

# %%
kinds = study.by_repeat(distorted, "distortion")
easiest = both_readings(kinds, lambda each: study.lead(each, distortion="off_axis").above(0))
hardest = both_readings(kinds, lambda each: study.lead(each, distortion="combined").below(0))
level = study.measure("τL", kinds.learned)

# %% tags=["hide-input"]
study.claims(
    Claim(
        "P22",
        "§4.5",
        "Off-axis views are the best tolerated without training, here at our choice of their size.",
        easiest,
        "0.6509",
    ),
    Claim(
        "P23",
        "§4.5",
        "Combined distortions are the worst tolerated without training.",
        hardest,
        "0.5352",
    ),
    Claim(
        "P24",
        "Table 4",
        "Learned tolerance is about 0.13 for each distortion.",
        level.not_comparable(),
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
