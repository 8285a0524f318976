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
test_images: allowed.TestImages | None = None  # in each condition; over 4000 retrains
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
from askew.metrics import tolerance
from askew.page import Prose, described, rounded
from askew.perspective import authors, wording
from askew.perspective.charts import layers
from askew.perspective.study import FLOOR, REPEAT, PairedStudy
from askew.perspective.verdicts import all_of, told
from askew.perspective.wording import between, ends
from askew.prose import course, listed

# %%
# A row for each pair of networks, distortion and severity, with its accuracies and tolerances.
study = PairedStudy(setup)
conditions = tolerance.decompose(study.table())
combined = conditions[conditions.distortion == "combined"]

# %% tags=["remove-input"]
overall = study.means(combined, "severity").gap
steps = listed(f"{100 * gap:+z.0f} at {severity:g}" for severity, gap in overall.items())
wording.answer(
    f"At most {100 * overall.max():z.0f} percentage points of accuracy, at severity "
    f"{overall.idxmax():g}.",
    f"By severity, the mean gain is {steps}. The paper has 0 at 0, and "
    f"{between(100 * authors.SEVEREST.gap, '.0f')} at 1.",
)

# %% tags=["remove-input"]
wording.scale_note(setup)

# %% [markdown]
# This is the combined distortion. Lines are means over repeats, with one standard deviation
# either side. The paper prints three values, all at severity 1.

# %%
curves = tolerance.summary(combined, ["design", "severity"], "gap")
curves["paper"] = curves.design.map(authors.SEVEREST.gap).where(curves.severity == 1)
table = study.labelled(curves).drop(columns="over_conditions").pipe(rounded, 4)
base = alt.Chart().encode(x=layers.SEVERITY, tooltip=["Network", "Severity", "mean", "sd", "paper"])
line = base.mark_line(color=colours.LEARNED).encode(y=alt.Y("mean:Q", title="Gap in accuracy"))
panel = line + layers.whiskers(base, "y") + layers.diamonds(base).encode(y="paper:Q")
text = "The gap between the regimes' accuracy against the combined distortion's severity."
described(layers.by_network(panel, table).properties(title=layers.KEY), text, table)

# %% tags=["remove-input"]
start, end = (study.means(combined[combined.severity == each], "design").gap for each in (0, 1))
Prose(
    f"The mean gap {course(list(overall))} as severity grows, and is widest at "
    f"{overall.idxmax():g}. At severity 0 it {ends(start)}; at severity 1 it {ends(end)}."
    f"{study.footnote}"
)

# %% [markdown]
# ## The paper's claims
#
# A network at chance can fall no further, so the gap must narrow there. We test its growth only as
# far as every restricted network scores twice chance, which is a [revision](protocol.ipynb) of our
# first test.

# %%
lowest = tolerance.means(combined, ["severity", "design"]).restricted.groupby("severity").min()
reach = max(lowest.index[lowest.cummin() >= FLOOR / setup.data.classes], default=0)

# %% [markdown]
# Each difference is taken within one repeat. The gap counts as growing if it ends wider than it
# starts, and no step narrows it by 0.01 or more.

# %%
gap = study.by_repeat(combined, "design", "severity").gap
first, last = (gap.xs(severity, level="severity") for severity in (0, 1))
steps = gap.groupby([*REPEAT, "design"]).diff().drop(0.0, level="severity")
steps = steps[steps.index.get_level_values("severity") <= reach]
step = study.measure(f"each step in the gap up to severity {reach:g}", steps)
whole = study.measure("its whole change", gap.xs(reach, level="severity") - first)
at_rest = study.measure("the gap at severity 0", first)
at_most = study.measure("the gap at severity 1", last)
six = study.by_repeat(combined[combined.severity == 1], "design", six=True)
mixer = study.ranks(six.gap, lowest=True, design="mixer_base")
swin = study.ranks(six.gap, design="swin_tiny")

# %% tags=["hide-input"]
grows = all_of(
    told(step.above(-0.01), f"Up to severity {reach:g}, a step changes the gain by {{}}"),
    told(whole.above(0), "Those steps together change it by {}"),
)
beyond = (
    f" Beyond it, a restricted network scores as little as {lowest.min():.2f}, and the mean gain "
    f"is highest at severity {overall.idxmax():g}. The verdict doesn't cover that range."
    if reach < 1
    else ""
)
study.claims(
    Claim(
        "P29",
        "§4.7",
        "Training on distortions costs no accuracy on undistorted images, and gains none.",
        told(
            at_rest.within(0.01),
            "It changes that accuracy by {}",
            "The margin is ours. The diverse networks have the harder task in the same number of "
            "steps, so longer training might narrow a gap.",
        ),
        "It changes that accuracy by 0",
    ),
    Claim(
        "P30",
        "Figure 6, §4.7",
        "The accuracy gained from training on distortions grows with each step in their severity "
        "(tested only while the networks stay well above chance).",
        told(
            grows,
            note=f"The allowance of 0.01 is ours. The test ends at severity {reach:g}.{beyond}",
        ),
    ),
    Claim(
        "P31",
        "§4.7",
        "Under the strongest distortion, every network gains from training on distortions.",
        told(at_most.above(0), "The gain in accuracy is {}"),
        "The gain in accuracy is 0.128 to 0.150",
    ),
    Claim(
        "P32",
        "§4.7",
        "Under the strongest distortion, MLP-Mixer-B gains least from training on distortions, and "
        "Swin-T most.",
        study.of_named_networks(all_of(mixer, swin)),
        "The gain in accuracy is 0.128 for MLP-Mixer-B, and 0.150 for Swin-T",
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
