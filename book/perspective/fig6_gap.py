# %% [markdown]
# # Figure 6: What does diverse training buy at each severity?
#
# The *gap* is the diverse network's accuracy less the restricted one's: the distance between the
# two lines of [Figure 1](fig1_degradation.ipynb). The paper reports that it is zero for
# undistorted images, and grows with every step in severity.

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
from askew.perspective.study import REPEAT, PairedStudy
from askew.perspective.wording import ends
from askew.wording import course

wording.scale_note(setup)

# %% [markdown]
# The table has a row for each pair of networks, distortion and severity, with its `gap`. We keep
# the combined distortion, and average over repeats.

# %%
study = PairedStudy(setup)
conditions = tolerance.decompose(study.table())
combined = conditions[conditions.distortion == "combined"]
curves = tolerance.summary(combined, ["design", "severity"], "gap")
curves["paper"] = curves.design.map(authors.SEVEREST.gap).where(curves.severity == 1)

# %% [markdown]
# Lines are means over repeats, with one standard deviation either side. The paper prints three
# values, all at severity 1.

# %%
table = study.labelled(curves).drop(columns="over_conditions").round(4)
base = alt.Chart().encode(x=layers.SEVERITY, tooltip=["Network", "Severity", "mean", "sd", "paper"])
line = base.mark_line(color=colours.LEARNED).encode(y=alt.Y("mean:Q", title="Gap in accuracy"))
panel = line + layers.whiskers(base, "y") + layers.diamonds(base).encode(y="paper:Q")
text = "The gap between the regimes' accuracy against the combined distortion's severity."
described(layers.by_network(panel, table).properties(title=layers.KEY), text, table)

# %% tags=["remove-input"]
overall = study.means(combined, "severity").gap
start, end = (study.means(combined[combined.severity == each], "design").gap for each in (0, 1))
Prose(
    f"The mean gap {course(list(overall))} as severity grows, and is widest at "
    f"{overall.idxmax():g}. At severity 0 it {ends(start)}; at severity 1 it {ends(end)}."
    f"{study.footnote}"
)

# %% [markdown]
# ## The paper's claims
#
# Each difference is taken within one repeat. The gap counts as growing if it ends wider than it
# starts, and no step narrows it by 0.01 or more.

# %%
gap = study.by_repeat(combined, "design", "severity").gap
steps = gap.groupby([*REPEAT, "design"]).diff().drop(0.0, level="severity")
first, last = (gap.xs(severity, level="severity") for severity in (0, 1))
grows = every(
    study.measure("each step in the gap", steps).above(-0.01),
    study.measure("its whole change", last - first).above(0),
)
at_rest = study.measure("the gap at severity 0", first)
at_most = study.measure("the gap at severity 1", last)
six = study.by_repeat(combined[combined.severity == 1], "design", six=True)
mixer, swin = (study.lead(six.gap, design=each) for each in ("mixer_base", "swin_tiny"))

# %% tags=["hide-input"]
study.claims(
    Claim(
        "P29",
        "§4.7",
        "On undistorted images, the two regimes are equally accurate.",
        at_rest.within(0.01),
        "a gap of 0",
    ),
    Claim(
        "P30",
        "Figure 6, §4.7",
        "The gap grows monotonically with severity.",
        grows,
    ),
    Claim(
        "P31",
        "§4.7",
        "At severity 1, every network gains from diverse training.",
        at_most.above(0),
        "0.1276 to 0.1502",
    ),
    Claim(
        "P32",
        "§4.7",
        "At severity 1, the Mixer gains least and Swin most.",
        every(mixer.below(0), swin.above(0)),
        "0.1276 and 0.1502",
    ),
)

# %% [markdown]
# ## Provenance
#
# **The paper's figure** draws the gap against the severity of the combined distortion, for each
# architecture. We know of no public copy to link to.
#
# **Deviations** that bear on this page:
# [the warp](../deviations.ipynb#the-warp),
# [data and training](../deviations.ipynb#data-and-training).
