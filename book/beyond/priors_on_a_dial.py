# %% [markdown]
# # How many warped pictures is a prior worth?
#
# The perspective paper says that what a network lacks in built-in tolerance to slanted pictures, it
# makes up almost exactly by training on them. It advises building tolerance in when such pictures
# are scarce. To test both, we turn a dial: five networks of one size, each of which builds in one
# more assumption about space, a *prior*. Then we ration their warped training pictures.

# %% tags=["parameters", "hide-input"]
from __future__ import annotations

from askew.parameters import (  # isort: skip
    Angle, BatchSize, Count, FocalLength, Index, LearningRate, MethodName, Offset, Optional, Scale,
    Severity, TestImages, check,
)  # fmt: skip

scale: Scale = "small"
dataset: Optional[str] = None  # fashion_mnist, cifar10, renders, or a folder of images
random_seed: Index = 0
repeats: Optional[Count] = None
epochs: Optional[Count] = None
method: Optional[MethodName] = None  # your own loss
learning_rate: Optional[LearningRate] = None
batch_size: Optional[BatchSize] = None
test_images: Optional[TestImages] = None  # in each condition; over 4000 retrains
focal_length: FocalLength = 1.0  # in image widths
max_angle: Angle = 60.0  # in degrees, at severity 1
off_axis: Offset = 0.175  # the shift at severity 1, in image widths
restricted_severity: Severity = 0.1  # the most that restricted training shows
unfinished: bool = False  # train those of the ViT's and the Mixer's runs that are not published

# %% tags=["runs", "hide-input"]
from askew.perspective import dial
from askew.perspective.setup import Setup

setup = Setup.of(check(globals()))
amounts = dial.drawn(setup, unfinished)
runs = list(amounts)

# %% tags=["remove-input"]
from askew.claims.cards import Cards
from askew.claims.claim import Claim
from askew.page import Prose, Table, with_runs
from askew.perspective import charts
from askew.prose import reading, scale_heading
from askew.trainers.networks.architectures import title

# A row for each run, distortion and severity. The rest are under tilt and pan.
rows = dial.table(amounts)
accuracy, tolerances = dial.accuracies(rows), dial.tolerances(rows)
means = accuracy.groupby(["architecture", "amount"]).mean().unstack()
means = means.reindex(index=list(dial.REPEATS), columns=list(dial.AMOUNTS))
mlp, shared, pooling, centring, scaling, vit, mixer = (row for _, row in means.iterrows())
is_published = amounts == dial.drawn(Setup("small"))
reading("**ANSWER**", given=is_published)

# %% tags=["remove-input"]
run = runs[0].run
note = f"""{scale_heading(scale)}We train small networks from scratch on {run.dataset.title} at
{run.image_size} px, for {run.recipe.epochs} epochs, under
[a protocol](../perspective/protocol.ipynb#the-dial-of-priors) that was fixed before the runs."""
if lacking := len(dial.planned(setup)) - len(runs):
    note += (
        f" **Not run: {lacking} runs of the ViT and the Mixer.** `-p unfinished=true` trains them."
    )
Prose(note)

# %%
charts.by_amount(rows, accuracy, "Accuracy under tilt and pan")

# %% [markdown]
# *Each point is a mean over repeats. With 1% or 10%, that share of the pictures has one fixed warp
# each. With "all", every picture is warped anew each time that it is shown.*

# %% tags=["remove-input"]
reading("READ1", given=is_published)

# %% [markdown]
# ## The dial
#
# Each network has about 120,000 parameters, and keeps what the one before it has.
#
# 1. **MLP:** nothing is built in.
# 2. **Shared weights:** convolutions look for the same features everywhere.
# 3. **Pooling:** it matters that a feature is there, and less where it is.
# 4. **Centring:** the picture's centre of brightness is first moved to the middle.
# 5. **Scaling:** its width and its height are also stretched to a fixed spread.
#
# The last two are built by hand, and work only for an object on a black background.
#
# ## Does learning make up for a missing prior?
#
# *Tolerance* is accuracy under tilt and pan, as a share of that on undistorted pictures. Its
# *innate* part is what a network has with no warped pictures, and its *learned* part is what
# warping them all adds.

# %% tags=["hide-input"]
by_step = tolerances.groupby("architecture", sort=False).mean()
ends = rows[rows.amount.isin(["none", "all"])]
numbers = by_step[["innate", "learned", "total", "fraction"]].reset_index()
headings = ["Network", "Innate", "Learned", "Total", "Learned share"]
shown = numbers.assign(architecture=numbers.architecture.map(title)).set_axis(headings, axis=1)
Table(shown, numbers=with_runs(numbers, ends, "architecture"))

# %% tags=["remove-input"]
exact = dial.makes_up_exactly(tolerances)
slope = exact.estimate
reading("READ2", given=is_published)

# %% [markdown]
# ## A shifted picture
#
# The paper's off-axis distortion moves the picture, by an amount that it doesn't give. So this
# decides no claim.

# %%
charts.by_amount(rows, dial.accuracies(rows, ["off_axis"]), "Accuracy under the shift")

# %% tags=["remove-input"]
shifted = dial.accuracies(rows, ["off_axis"]).groupby(["amount", "architecture"]).mean()
reading("READ3", given=is_published)

# %% [markdown]
# ## The paper's claims, on the dial
#
# All are under tilt and pan. Each quantity is taken within a repeat, and the intervals are over
# repeats. We chose the five networks, so the verdicts speak for them alone.

# %% tags=["hide-input"]
extremes = dial.sources(amounts, dial.STEPS, "none", "all")
claims = [
    Claim(
        "P17b",
        "§5.1",
        "Each prior that is built in adds innate tolerance to tilt and pan, or at least keeps it.",
        dial.innate_rises(tolerances),
    ).with_sources(lambda keys: extremes),
    Claim(
        "P18b",
        "§4.4",
        "With each prior that is built in, no more of the tolerance is learned, and overall less.",
        dial.learned_share_falls(tolerances),
    ).with_sources(lambda keys: extremes),
    Claim(
        "P20b",
        "§4.4, §5.1",
        "Training on warped pictures makes up almost exactly for a missing prior.",
        exact,
    ).with_sources(lambda keys: extremes),
    Claim(
        "P33",
        "§5.2",
        "A prior helps more when warped pictures are scarce than when they are plentiful.",
        dial.helps_more_when_scarce(accuracy),
    ).with_sources(lambda keys: dial.sources(amounts, [dial.MLP, *keys.values()], "1%", "all")),
    Claim(
        "P21b",
        "§5.2",
        "With plenty of warped pictures, attention and MLP networks match convolutions.",
        dial.rivals_match(accuracy),
    ).with_sources(lambda keys: dial.sources(amounts, [dial.POOLING, *keys.values()], "all")),
]
Cards(scale, f"{run.dataset.title} at {run.image_size} px, with this page's networks", claims)

# %% [markdown]
# ## Provenance
#
# **The perspective paper** has no such figure. Its thesis is in §4.4 and §5.1, and its advice in
# §5.2.
#
# **Deviations** that bear on this page:
# [the warp](../deviations.ipynb#the-warp),
# [data and training](../deviations.ipynb#data-and-training),
# [tolerance](../deviations.ipynb#tolerance).
