# %% [markdown]
# # How many warped pictures is a prior worth?
#
# The perspective paper says that what a network lacks in built-in tolerance to slanted pictures, it
# makes up almost exactly by training on them. It advises building tolerance in when such pictures
# are scarce. To test both, we start from an MLP and build in four assumptions about space, or
# *priors*, one by one. That gives a *dial* of five networks of one size. We train each with more or
# fewer of its pictures warped.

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

# %% tags=["runs", "hide-input"]
from askew.perspective import dial
from askew.perspective.setup import Setup

setup = Setup.of(check(globals()))
amounts = dial.planned(setup)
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
is_published = amounts == dial.planned(Setup("small"))
exact = dial.makes_up_exactly(tolerances)
slope = exact.estimate
low, high = slope.ends
reading(
    f"""
**Against tilt and pan, our four priors together do as much as warping a tenth of the training
pictures.** With all four and no warped pictures, a network gets {scaling["none"]:.0%} of tilted and
panned ones right. The MLP gets {mlp["none"]:.0%} with no warped pictures, and {mlp["10%"]:.0%} with
a tenth. With every picture warped it reaches {mlp["all"]:.0%}, but the network with the priors then
reaches {scaling["all"]:.0%}. So learning makes up for most of what the MLP lacks, but not all.
""",
    given=is_published
    and abs(scaling["none"] - mlp["10%"]) < 0.01
    and 0 < scaling["all"] - mlp["all"] < (scaling["none"] - mlp["none"]) / 2
    and 0 < low < 0.5,
)

# %% tags=["remove-input"]
run = runs[0].run
note = f"""{scale_heading(scale)}We train small networks from scratch on {run.dataset.title} at
{run.image_size} px, for {run.recipe.epochs} epochs, under
[a protocol](../perspective/protocol.ipynb#the-dial-of-priors) that was fixed before the runs."""
Prose(note)

# %%
charts.by_amount(rows, accuracy, "Accuracy under tilt and pan")

# %% [markdown]
# *Each coloured line is named after [the last prior](#the-dial) that it adds, so "Scaling" has all
# four. The dashed lines are not on the dial. With "none", training only jitters the pictures
# slightly. With 1% or 10%, that share also has one fixed warp of any size. With "all", every
# picture is warped anew each time that it is shown. Points are means over repeats.*

# %% tags=["remove-input"]
lead = scaling - mlp
reading(
    f"""
Priors matter most when warped pictures are scarce, as the paper's advice implies. All four lead the
MLP by {100 * lead["1%"]:.0f} percentage points when 1% of the pictures are warped, and by
{100 * lead["all"]:.0f} when all are. By then, shared weights alone do as well as all four.

Like the MLP, the ViT (attention) and the Mixer (a kind of MLP) stay behind. With every picture
warped they get {vit["all"]:.0%} and {mixer["all"]:.0%}, against {pooling["all"]:.0%} for
convolutions with pooling. We tuned neither, and longer training might narrow that gap.
""",
    given=is_published
    and lead["1%"] > 2 * lead["all"] > 0
    and shared["all"] >= scaling["all"]
    and max(vit["all"], mixer["all"]) < pooling["all"] - dial.MARGIN,
)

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
# warping them all adds. The *learned share* is the learned part over the total.

# %% tags=["hide-input"]
by_step = tolerances.groupby("architecture", sort=False).mean()
ends = rows[rows.amount.isin(["none", "all"])]
numbers = by_step[["innate", "learned", "total", "fraction"]].reset_index()
headings = ["Network", "Innate", "Learned", "Total", "Learned share"]
shown = numbers.assign(architecture=numbers.architecture.map(title)).set_axis(headings, axis=1)
Table(shown, numbers=with_runs(numbers, ends, "architecture"))

# %% tags=["remove-input"]
innate = by_step.innate
reading(
    f"""
Not every prior helps. Shared weights and scaling raise the innate tolerance, pooling leaves it as
it is, and centring lowers it. From first to last it rises from {innate.iloc[0]:.3f} to
{innate.iloc[-1]:.3f}, and the learned share falls from {by_step.fraction.iloc[0]:.0%} to
{by_step.fraction.iloc[-1]:.0%}.

Much of that fall is arithmetic, since a network that starts higher has less room to learn. The real
test is where the networks end: if learning made up for everything, their totals would be equal. But
for each point of innate tolerance that a network lacks, it ends {slope.value:.2f} points behind. So
**learning makes up {1 - slope.value:.0%} of a shortfall** (95% interval: {1 - high:.0%} to
{1 - low:.0%}). Before the runs, we had fixed 80% as the least that counts as "almost exactly".
""",
    given=is_published
    and list(innate.diff().iloc[1:].round(2).clip(-0.01, 0.01)) == [0.01, 0, -0.01, 0.01]
    and exact.verdict == "fails",
)

# %% [markdown]
# ## A shifted picture
#
# The paper's off-axis distortion moves the picture, by an amount that it doesn't give. So we
# show our own shift here, but test no claim on it.

# %%
charts.by_amount(rows, dial.accuracies(rows, ["off_axis"]), "Accuracy under the shift")

# %% tags=["remove-input"]
shifted = dial.accuracies(rows, ["off_axis"]).groupby(["amount", "architecture"]).mean()
centred, plain = shifted["none", "dial_centred"], shifted["all", dial.MLP]
reading(
    f"""
A prior that fits the distortion is worth far more. Centring undoes a shift, and with no
warped pictures it scores {centred:.0%}. The MLP gets only {plain:.0%} with every picture warped.
""",
    given=is_published and centred > plain,
)

# %% [markdown]
# ## The paper's claims, on the dial
#
# All are under tilt and pan. Each quantity is taken within a repeat, and the intervals are over
# repeats. We chose the five networks, so the verdicts speak for them alone.

# %% tags=["remove-input"]
parts = [
    dial.innate_rises(tolerances),
    dial.learned_share_falls(tolerances),
    dial.helps_more_when_scarce(accuracy),
]
reading(
    f"""
Three claims show the paper's trend, but are inconclusive, as each asks for more. P17b and P18b ask
that no step goes the wrong way by {dial.MARGIN}. Centring exceeds that a little, though not clearly
enough to fail them. P33 asks that a prior's lead also shrinks in log odds, since any lead in
accuracy shrinks near 100%. That is clear with all four priors, but not with the first two alone.
""",
    given=is_published
    and min(-innate.diff().dial_centred, by_step.fraction.diff().dial_centred) > dial.MARGIN
    and all([each.verdict for each in part] == ["holds", "inconclusive"] for part in parts),
)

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
