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
test_images: allowed.TestImages | None = None  # in each condition; over 4000 retrains
focal_length: allowed.FocalLength = 1.0  # in image widths
max_angle: allowed.Angle = 60.0  # in degrees, at severity 1
off_axis: allowed.Offset = 0.175  # the shift at severity 1, in image widths
restricted_severity: allowed.Severity = 0.1  # the most that restricted training shows
include_zero: bool = False  # let severity 0 into the means
off_axis_sizes: list[allowed.Offset] = [0.05, 0.1, 0.25]  # to test too; a new one retrains

# %% tags=["runs", "hide-input"]
from askew.perspective.setup import Setup

setup = Setup(
    scale=scale, dataset=dataset, architectures=architectures, narrow=narrow, pretrained=pretrained,
    random_seed=random_seed, repeats=repeats, epochs=epochs, learning_rate=learning_rate,
    batch_size=batch_size, image_size=image_size, test_images=test_images,
    focal_length=focal_length, max_angle=max_angle, off_axis=off_axis,
    restricted_severity=restricted_severity,
)  # fmt: skip
runs = setup.answers() + [pair.shifted(size) for pair in setup.pairs() for size in off_axis_sizes]

# %% tags=["remove-input"]
import altair as alt

from askew.claims.claim import Claim
from askew.metrics import tolerance
from askew.page import Prose, described, rounded
from askew.perspective import authors, verdicts, wording
from askew.perspective.charts import layers
from askew.perspective.charts.printed import beside_the_paper
from askew.perspective.study import PairedStudy
from askew.perspective.verdicts import both_readings
from askew.perspective.wording import number

# %%
# A row for each pair of networks, distortion and severity, with its accuracies and tolerances.
study = PairedStudy(setup)
conditions = tolerance.decompose(study.table())
distorted = conditions[(conditions.severity > 0) | include_zero]

# %% tags=["remove-input"]
means = tolerance.means(distorted, ["distortion"])
wording.answer(
    f"{study.first(distorted, 'innate', 'distortion', lowest=True)} is the hardest.",
    f"Without training on distortions, networks keep {number(means.innate.min(), '.0%')} of their "
    f"accuracy under it, and {number(means.innate.max(), '.0%')} under the easiest: "
    f"{study.first(distorted, 'innate', 'distortion').lower()}. The paper's keep "
    f"{authors.DISTORTIONS.innate.min():.0%} under combined and "
    f"{authors.DISTORTIONS.innate.max():.0%} under off-axis. But it doesn't say how far off-axis "
    "its views are, so the place of that distortion can't be compared.",
)

# %% tags=["remove-input"]
wording.scale_note(setup)

# %% [markdown]
# Each point is a mean over networks, severities and repeats, and its line is one standard deviation
# over repeats. Our means leave out severity 0, unless `include_zero` is set.

# %%
measures = ["innate", "learned", "fraction", "total", "innate_own"]
summary = study.summary(distorted, "distortion", measures)
table = summary.pipe(rounded, 4)
base = alt.Chart().encode(
    y=alt.Y("Distortion:N", sort=list(table.Distortion.unique()), title=None).axis(grid=True),
    tooltip=["Distortion", "mean", "sd", "repeats", "paper"],
)
panel = layers.dots(base) + layers.whiskers(base, "x") + layers.diamonds(base).encode(x="paper:Q")
chart = layers.by_measure(panel, table[table.measure.isin(measures[:3])])
text = "Dot plots of innate tolerance, learned tolerance and φ by distortion"
described(chart.properties(title=layers.KEY), f"{text}, ours beside the paper's.", table)

# %% tags=["remove-input"]
Prose(wording.parts(study.means(distorted, "distortion"), authors.DISTORTIONS))

# %% [markdown]
# A [later chapter](../beyond/offaxis_size.ipynb) shows the ranking at other off-axis sizes.
#
# Here are the numbers as the paper prints them. This ± is one standard deviation over networks and
# severities, so it doesn't say how sure a mean is.

# %%
beside_the_paper(summary, authors.DISTORTIONS, "innate")

# %%
beside_the_paper(summary, authors.DISTORTIONS, "learned")

# %%
beside_the_paper(summary, authors.DISTORTIONS, "fraction")

# %% [markdown]
# ## The paper's claims
#
# Within each repeat, we set the named distortion against each other one, under both readings of
# $\tau_I$. We do so at several off-axis sizes, which is a [revision](protocol.ipynb) of our first
# test.

# %%
easiest, hardest, usual = {}, {}, setup.camera.off_axis
for size in sorted({*off_axis_sizes, usual}):
    rows = tolerance.decompose(study.retested(size)).loc[distorted.index]
    kinds = study.by_repeat(rows, "distortion")
    easiest[size] = both_readings(kinds, lambda each: study.ranks(each, distortion="off_axis"))
    hardest[size] = both_readings(
        kinds, lambda each: study.ranks(each, lowest=True, distortion="combined")
    )
level = study.measure("learned tolerance", study.by_repeat(distorted, "distortion").learned)

# %% tags=["hide-input"]
study.claims(
    Claim(
        "P22",
        "§4.5",
        "Without training on distortions, networks tolerate off-axis views best of the four kinds.",
        verdicts.at_every_size(easiest, usual),
        "Innate tolerance is 0.651 for off-axis, and 0.535 to 0.615 for the others",
    ),
    Claim(
        "P23",
        "§4.5",
        "Without training on distortions, networks tolerate tilt, pan and shift together worst.",
        verdicts.at_every_size(hardest, usual),
        "Innate tolerance is 0.535 for combined, and 0.582 to 0.651 for the others",
    ),
    Claim(
        "P24",
        "Table 4",
        "Training on distortions adds a tolerance of about 0.13 for each of the four kinds.",
        verdicts.told(level.not_comparable(), "Learned tolerance is {}"),
        "Learned tolerance is 0.130 to 0.133",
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
