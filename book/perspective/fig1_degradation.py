# %% [markdown]
# # Figure 1: How fast does accuracy fall?
#
# The combined distortion is the harshest: the picture tilts, pans and slides at once. The paper
# reports that every network loses accuracy steadily as it grows, and that the network from
# restricted training falls ever further behind.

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
import pandas as pd

from askew.claims.claim import Claim
from askew.metrics import tolerance
from askew.page import Prose, described, rounded
from askew.perspective import authors, wording
from askew.perspective.charts import layers
from askew.perspective.study import REPEAT, PairedStudy
from askew.perspective.verdicts import all_of, told
from askew.perspective.wording import between, ends
from askew.prose import course

# %%
# A row for each pair of networks, distortion and severity, with its accuracies and tolerances.
study = PairedStudy(setup)
conditions = tolerance.decompose(study.table())
combined = conditions[conditions.distortion == "combined"]

# %% tags=["remove-input"]
overall, paper = study.means(combined, "severity"), authors.SEVEREST.dropna()
wording.answer(
    f"From {overall.restricted[0]:.0%} to {overall.restricted[1]:.0%} without training on strong "
    f"distortions, and from {overall.diverse[0]:.0%} to {overall.diverse[1]:.0%} with it.",
    f"That is between no distortion and the strongest; chance is {1 / setup.data.classes:.0%}. The "
    f"paper's networks end at {between(paper.restricted)} and at {between(paper.diverse)}.",
)

# %% tags=["remove-input"]
wording.scale_note(setup)

# %% [markdown]
# Lines are means over repeats, with one standard deviation either side. The paper prints four
# values from its curves, all at severity 1.

# %%
curves = pd.concat(
    tolerance.summary(combined, ["design", "severity"], regime)
    .assign(paper=lambda rows, regime=regime: rows.design.map(authors.SEVEREST[regime]))
    .assign(regime=regime)
    for regime in ("diverse", "restricted")
)
curves["paper"] = curves.paper.where(curves.severity == 1)
table = study.labelled(curves).drop(columns="over_conditions").pipe(rounded, 4)
base = alt.Chart().encode(
    x=layers.SEVERITY, tooltip=["Network", "Training", "Severity", "mean", "sd", "paper"]
)
lines = base.mark_line().encode(y=layers.ACCURACY, **layers.BY_REGIME)
panel = lines + layers.whiskers(base, "y") + layers.diamonds(base).encode(y="paper:Q")
text = "Accuracy against the severity of the combined distortion, for both regimes."
described(layers.by_network(panel, table).properties(title=layers.KEY), text, table)

# %% tags=["remove-input"]
harshest = study.means(combined[combined.severity == 1], "design")
sentences = [
    f"After {regime} training, mean accuracy {course(list(curve))}, from {curve.iloc[0]:.3f} "
    f"to {curve.iloc[-1]:.3f}. At severity 1 it {ends(harshest[regime])}."
    for regime, curve in overall[["diverse", "restricted"]].items()
]
Prose(f"{' '.join(sentences)} Chance is {1 / setup.data.classes:.2g}.{study.footnote}")

# %% [markdown]
# ## The paper's claims
#
# Each difference is taken within one repeat. A curve counts as falling if it ends lower than it
# starts, and no step rises by 0.01 or more.

# %%
each = study.by_repeat(combined, "design", "severity")
steps = each.groupby([*REPEAT, "design"]).diff().drop(0.0, level="severity")
first, mild, last = (each.xs(severity, level="severity") for severity in (0, 0.2, 1))
falls = []
for regime in "diverse", "restricted":
    step = study.measure(f"each step in the {regime} network's accuracy", steps[regime])
    whole = study.measure("its whole change", last[regime] - first[regime])
    falls += [
        told(step.below(0.01), f"After {regime} training, a step changes accuracy by {{}}"),
        told(whole.below(0), "All steps together change it by {}"),
    ]
widening = study.measure("the gap at severity 1, less that at 0.2,", last.gap - mild.gap)
severest = study.measure("the diverse network's accuracy", last.diverse)

# %% tags=["hide-input"]
study.claims(
    Claim(
        "P10",
        "Figure 1, §4.2",
        "Every network's accuracy falls with each step in the combined distortion's severity.",
        told(all_of(*falls), note="The allowance of 0.01 is ours."),
    ),
    Claim(
        "P11",
        "Figure 1, §4.2",
        "Training on distortions gains more accuracy where they are strong than where mild.",
        told(widening.above(0), "The gain at severity 1 exceeds that at 0.2 by {}"),
    ),
    Claim(
        "P12",
        "§4.2",
        "After training on distortions, accuracy under the strongest one is about 0.4.",
        told(severest.not_comparable(), "Accuracy is {}"),
        "Accuracy is 0.388 (Mixer) and 0.454 (ResNet-50)",
    ),
)

# %% [markdown]
# ## Provenance
#
# **The paper's figure** draws accuracy against the severity of the combined distortion, solid for
# diverse and dashed for restricted training. We know of no public copy to link to.
#
# **Deviations** that bear on this page:
# [the warp](../deviations.ipynb#the-warp),
# [data and training](../deviations.ipynb#data-and-training).
