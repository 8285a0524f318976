# %% [markdown]
# # Figure 1: How fast does accuracy fall?
#
# The combined distortion is the harshest: the picture tilts, pans and shifts at once, with a
# *severity* from 0 to 1. Each network is trained twice: on distortions of every severity (*diverse*
# training), and on faint ones only (*restricted* training). The paper reports that both lose
# accuracy steadily as the severity grows, and that the restricted network falls ever further
# behind.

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

# %% tags=["runs", "hide-input"]
from askew.perspective.setup import Setup

setup = Setup.of(check(globals()))
runs = setup.answers()

# %% tags=["remove-input"]
import altair as alt
import pandas as pd

from askew.claims.claim import Claim
from askew.metrics import tolerance
from askew.page import described, diamonds, rounded
from askew.perspective import authors, charts, wording
from askew.perspective.study import PairedStudy
from askew.prose import span

# A row for each pair of networks, distortion and severity, with its accuracies and tolerances.
study = PairedStudy(setup)
conditions = tolerance.decompose(study.table())
combined = conditions[conditions.distortion == "combined"]

overall, paper = tolerance.means(combined, ["severity"]), authors.SEVEREST.dropna()
chance = 1 / setup.data.classes
answer = f"""
**Fast, and almost to the level of guessing, unless the network has trained on strong distortions.**
After restricted training, accuracy falls from {overall.restricted[0]:.0%} to
{overall.restricted[0.4]:.0%} by severity 0.4, and to {overall.restricted[1]:.0%} at severity 1. A
guess scores {chance:.0%}. After diverse training it falls from {overall.diverse[0]:.0%} to
{overall.diverse[1]:.0%} over the whole range.
"""
is_fast = overall.restricted[0.4] < 0.6 * overall.restricted[0]
study.reading(
    answer, given=is_fast and overall.restricted[1] < 1.5 * chance < overall.diverse[1] / 2
)

# %% tags=["remove-input"]
wording.scale_note(setup)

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
    x=charts.SEVERITY, tooltip=["Network", "regime", "severity", "mean", "sd", "paper"]
)
lines = base.mark_line().encode(y=charts.ACCURACY, **charts.BY_REGIME)
panel = lines + charts.whiskers(base, "y") + diamonds(base).encode(y="paper:Q")
text = "Accuracy against the severity of the combined distortion, for both regimes."
described(charts.by_network(panel, table).properties(title=charts.KEY), text, table)

# %% [markdown]
# *Accuracy under the combined distortion, as a mean over repeats. The diamonds are the four values
# that the paper prints, all at severity 1. In each pair, the upper one is for diverse training.*

# %% tags=["remove-input"]
text = f"""
All six networks behave alike: the two lines start together, and the restricted one drops away. At
severity 1 the paper's two kinds of training are closer together than ours, with
{span(paper.restricted, ".0%")} for restricted and {span(paper.diverse, ".0%")} for diverse. But it
names neither its images nor the size of its shift, so only the shapes of the curves can be
compared.
"""
together = combined.query("severity == 0").gap.abs().max() < 0.05
study.reading(text, given=together and combined.query("severity == 1").gap.min() > paper.gap.max())

# %% tags=["remove-input"]
study.footnote()

# %% [markdown]
# ## The paper's claims
#
# Each difference is taken within one repeat. A curve counts as falling if it ends lower than it
# starts, and no step rises by 0.01 or more. A single uncertain step leaves that claim inconclusive.

# %%
each = study.by_repeat(combined, "design", "severity")
first, mild, last = (each.xs(severity, level="severity") for severity in (0, 0.2, 1))
falls = []
for regime in "diverse", "restricted":
    change = f"the change in the {regime} network's accuracy"
    step = study.measure(f"{change} at each step in severity", study.steps(each[regime]))
    whole = study.measure(f"{change} from severity 0 to 1", last[regime] - first[regime])
    falls += [step.below(0.01), whole.below(0)]
widening = study.measure(
    "the accuracy gained from diverse training at severity 1, minus that at 0.2,",
    last.gap - mild.gap,
)
severest = study.measure("the diverse network's accuracy at severity 1", last.diverse)

# %% tags=["hide-input"]
study.claims(
    Claim(
        "P10",
        "Figure 1, §4.2",
        "Every network's accuracy falls with each step in the combined distortion's severity.",
        falls,
    ),
    Claim(
        "P11",
        "Figure 1, §4.2",
        "Training on distortions gains more accuracy where they are strong than where mild.",
        widening.above(0),
    ),
    Claim(
        "P12",
        "§4.2",
        "After training on distortions, accuracy under the strongest one is about 0.4.",
        severest.not_comparable(),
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
