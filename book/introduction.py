# %% [markdown]
# # Recognising things seen askew
#
# Show a network an object from a few sides only. From which other sides will it know it again?
# We repeated two papers' experiments on that question, with networks that we trained ourselves.

# %% tags=["parameters", "remove-input"]
from __future__ import annotations

from askew.parameters import Count, Index, Optional, Scale, check

scale: Scale = "small"
random_seed: Index = 0
repeats: Optional[Count] = None
epochs: Optional[Count] = None
dataset: Optional[str] = None  # the perspective paper's images

# %% tags=["runs", "remove-input"]
from askew.orientation.setup import Condition, Setup
from askew.orientation.study import Study
from askew.perspective import dial
from askew.perspective import setup as perspective

setup = Setup.of(check(globals()))
study = Study(setup, [Condition()], [10, 40])
categories = Study(setup, ["categories"], [10, 40])
neurons = Study(setup, [Condition()], [40])
warped = perspective.Setup(scale, dataset, random_seed=random_seed, repeats=repeats, epochs=epochs)
runs = categories.specs() + neurons.specs("invariance", "untrained") + warped.answers()

# The last three findings take hours to train, so only the scale bears on them.
amounts = dial.planned(perspective.Setup(scale))
eighteen = perspective.Setup(scale).eighteen()
solids = perspective.Setup(scale, architectures=["resnet50"]).of_renders("airplane")
runs += [*amounts, *eighteen.answers(), *solids.answers(), *solids.answers(solid=True)]

# %% tags=["remove-input"]
import pandas as pd

from askew import colours
from askew.metrics import tolerance
from askew.orientation import wording
from askew.page import Prose, labelled_bars, with_runs
from askew.perspective import authors, charts, verdicts
from askew.perspective.study import PairedStudy
from askew.prose import span
from askew_book.site import summary
from askew_book.site.turntable import turn_it_yourself

networks = study.table("zones")
at_40 = networks[networks.fully_seen == 40]
few, many = (networks[networks.fully_seen == n].mean(numeric_only=True) for n in (10, 40))
times = {"Before training": neurons.table("untrained"), "After": neurons.table("invariance")}
times = pd.concat(times, names=["time"]).query("reading == 'code'").reset_index("time")
invariance = times.groupby(["set", "time"], sort=False).tested.mean()
is_lost = (invariance[:, "After"] < invariance[:, "Before training"]).all()
study.reading(
    f"""
**The orientation paper's effect reproduces, but its evidence for a mechanism is weak.**
[Cooper et al.](bibliography.md) say that a network that has seen some objects from every side
recognises others in new poses, and credit neurons that ignore the pose. Ours name an airplane in
{many.accuracy:.0%} of its new poses, where a guess gets {many.chance:.0%}. But their neurons ignore
the pose more before training than after.
""",
    given=many.accuracy > 2 * few.accuracy and is_lost,
)

# %% tags=["remove-input"]
six = PairedStudy(warped)
slanted = tolerance.decompose(six.table()).query("severity > 0 and distortion in ['tilt', 'pan']")
designs = tolerance.means(slanted, ["design"])
r = verdicts.correlation(designs.sigma, designs.fraction)
dialled = dial.table(amounts)
accuracy, tolerances = dial.accuracies(dialled), dial.tolerances(dialled)
made_up = 1 - dial.makes_up_exactly(tolerances).estimate.value
study.reading(
    f"""
**The perspective paper is right in direction, but overstates.** As [it](bibliography.md) says, most
tolerance to slanted pictures is built in, and networks that build in less tend to learn more. But
learning makes up {made_up:.0%} of their shortfall, not nearly all, and the paper's correlation of
{authors.CORRELATION:.2f} for that trade-off is {r.value:.2f} here, on six networks: too few
to rule out 0. We can't compare its shifted pictures, as it doesn't say how far they move.
""",
    given=dataset is None
    and 0.5 < made_up < 0.8
    and authors.CORRELATION < r.low < r.value < 0 < r.high,
)

# %% tags=["remove-input"]
note = wording.scale_note(setup, [spec.run for spec in study.runs]).text
Prose(note.replace("Against the paper", "Against the orientation paper"))

# %% [markdown]
# ## A turned picture carries over; an unseen side doesn't
#
# Networks learned to tell 50 airplanes apart. They saw some *fully*, in every pose, and the
# *tested* ones only nose down, rolled any way about the fuselage. Drag this one into another pose.

# %% tags=["remove-input"]
turn_it_yourself(study.networks, study.cube)

# %% tags=["remove-input"]
study.reading(
    f"""
Each map holds every pose, and the ring marks yours. The tested airplanes were trained only inside
the orange box. In the *band* the picture is a seen one, turned, and networks that saw 40 others
fully are right in {many.band:.0%}. In the *holes* the airplane shows an unseen side, and they are
right in {many.holes:.1%}. [Figure 3](orientation/fig3_accuracy_heatmaps.ipynb) reads the maps.
""",
    given=many.band > 10 * many.holes,
)

# %% [markdown]
# ## The networks know more than the paper's score shows

# %% tags=["remove-input"]
zones = {
    "band": "Turned picture, choosing among all 50",
    "band_among_tested": "Turned picture, among the ten tested",
    "holes": "Unseen side, among all 50",
    "holes_among_tested": "Unseen side, among the ten tested",
}
table = many[list(zones)].rename(zones).rename_axis("label").reset_index(name="mean")
fills = [colours.FULLY_SEEN_INSTANCES, colours.PARTIALLY_SEEN_INSTANCES] * 2
labelled_bars(with_runs(table, at_40), "Accuracy in new poses, under both choices.", fills)

# %% tags=["remove-input"]
study.reading(
    f"""
In training, an unfamiliar pose always meant a fully-seen airplane, and the networks learned that:
{many.holes_bets:.1%} of their errors in the holes name one. Made to
[choose among the ten tested airplanes](beyond/holes_blind_or_betting.ipynb), where a guess gets
10%, they do far better.
""",
    given=many.holes_bets > 0.95 and many.holes_among_tested > 0.2,
)

# %% [markdown]
# ## More objects help most where turning is left to learn

# %% tags=["remove-input"]
every = categories.table()
ends = every.pivot(
    index=["seed", "category", "stage", "repeat"], columns="fully_seen", values="accuracy"
).reindex(columns=[10, 40])
gain = (ends[40] - ends[10]).groupby(["seed", "category"]).mean().groupby("seed").mean()
seeds = {
    "alpha": "Training showed them rolling",
    "gamma": "Training showed them tipping",
    "beta": "It showed them turning in the picture",
    "alpha_prime": "It showed them turning, nose on",
}
table = gain.reindex(list(seeds)).reset_index(name="mean").assign(label=seeds.values())
text = "The gain in accuracy from 10 fully-seen objects to 40, by the poses that training showed."
labelled_bars(with_runs(table, every, "seed"), text, colours.IN_PLANE, "+.2f")

# %% tags=["remove-input"]
study.reading(
    """
The bars show what going from 10 fully-seen objects to 40 adds to the tested ones' accuracy in new
poses. The paper reports a gain whichever poses training showed of them. Ours is small or absent
where those poses already turn in the picture, a split that we made after
[seeing the runs](orientation/fig4_predictive_model.ipynb).
""",
    given=table["mean"][:2].min() > 1.5 * table["mean"][2:].max(),
)

# %% [markdown]
# ## Training makes neurons less invariant, not more

# %% tags=["remove-input"]
table = invariance.reset_index(name="mean").sort_values("set", kind="stable")
poses = table.set.map({"G": "Poses that carry over", "not G": "Other poses"})
table["label"] = poses + ", " + table.time.str.lower()
fills = list(table.set.map({"G": colours.GENERALIZABLE, "not G": colours.NOT_GENERALIZABLE}))
text = "The neurons' invariance, before training and after."
labelled_bars(with_runs(table.drop(columns="time"), times), text, fills, ".2f")

# %% tags=["remove-input"]
study.reading(
    """
A neuron's *invariance* is 1 if it responds to an airplane in new poses just as in the seen ones. As
the paper says, it is higher in the poses that carry over, but only because training removes less of
it there. That is by the authors' code; by their text, the score
[doesn't track accuracy](orientation/fig5_neurons.ipynb).
""",
    given=is_lost and invariance["G", "After"] > invariance["not G", "After"],
)

# %% [markdown]
# ## Against tilt and pan, four priors are worth warping a tenth of the pictures

# %% tags=["remove-input"]
charts.by_amount(dialled, accuracy, "Accuracy under tilt and pan")

# %% tags=["remove-input"]
means = accuracy.groupby(["architecture", "amount"]).mean()
mlp, scaling = means[dial.MLP], means[dial.SCALING]
study.reading(
    f"""
The second paper asks whether tolerance to slanted pictures is built in or learned. We took a plain
network, an MLP, and [built in four assumptions](beyond/priors_on_a_dial.ipynb) about space, or
*priors*, one by one, ending with scaling. With them all, it gets {scaling["none"]:.0%} without
warped training pictures, which the MLP needs a tenth of its pictures warped to reach. With every
picture warped, the MLP is still {100 * (scaling["all"] - mlp["all"]):.0f} percentage points behind.
""",
    given=abs(scaling["none"] - mlp.get("10%", 0)) < 0.01 and scaling["all"] > mlp["all"],
)

# %% [markdown]
# ## About a fifth of the tolerance to tilt and pan is learned

# %% tags=["remove-input"]
table = six.summary(slanted, "design", ["fraction"]).rename(columns={"Network": "label"})
text = "The learned share of each network's tolerance to tilt and pan, beside the paper's."
labelled_bars(table[["label", "design", "mean", "paper", "runs"]], text, colours.LEARNED)

# %% tags=["remove-input"]
study.reading(
    f"""
Small stand-ins for the paper's six networks owe
[{span(designs.fraction, ".0%")} of their tolerance](perspective/fig2_innate_and_learned.ipynb) to
training on warped pictures. The diamonds are the paper's {span(authors.NETWORKS.fraction, ".0%")}.
Those also count shifted pictures, which we can't compare, as it doesn't say how far it shifts them.
We set tilt and pan apart after seeing the data.
""",
    given=dataset is None and 0.17 < designs.fraction.mean() < 0.25,
)

# %% tags=["remove-input"]
six.footnote()

# %% [markdown]
# ## Details of design outweigh convolution against attention

# %% tags=["remove-input"]
larger = PairedStudy(eighteen)
conditions = tolerance.decompose(larger.table())
mild = conditions[conditions.severity.isin(verdicts.PROTOCOL_SEVERITIES)]
innate = tolerance.means(mild, ["design"]).innate
kinds = {"Stem, patch size, pooling and reach": 1, "Convolution, attention or MLP": 0}
explained = {
    label: innate.groupby(innate.index.str.split(".").str[part]).transform("mean").var()
    / innate.var()
    for label, part in kinds.items()
}
table = pd.DataFrame(explained.items(), columns=["label", "mean"])
text = "The share of the variance in innate tolerance that each choice explains."
labelled_bars(larger.with_runs(table), text, colours.INNATE)

# %% tags=["remove-input"]
study.reading(
    f"""
The paper credits built-in tolerance to a network's family. The bars show how much of its variance
each kind of choice explains, among [{len(innate)}
designs](beyond/stability_in_place_of_sigma.ipynb) of one size. We made this comparison after the
runs.
""",
    given=table["mean"][0] > 2 * table["mean"][1],
)

# %% [markdown]
# ## A slanted picture is not a new viewpoint

# %% tags=["remove-input"]
paired, gains = PairedStudy(solids), {}
for label, solid in ("The picture is slanted", False), ("The airplane itself turns", True):
    turns = paired.table(solid).query("severity > 0 and distortion in ['tilt', 'pan']")
    gains[label] = (turns.diverse - turns.restricted).mean()
table = pd.DataFrame(gains.items(), columns=["label", "mean"])
text = "The accuracy that training on slanted pictures adds, under both tests."
labelled_bars(paired.with_runs(table), text, colours.LEARNED, "+.2f")

# %% tags=["remove-input"]
study.reading(
    """
Here the two papers meet. The bars show how much accuracy training on slanted pictures of airplanes
adds. A warp can't bring a hidden side into view, and it
[helps far less](beyond/turning_flat_and_solid.ipynb) when the object turns by the same angle.
""",
    given=table["mean"][0] > 2 * table["mean"][1],
)

# %% [markdown]
# ## Check it yourself
#
# Every number is computed from our runs, unless it is marked as a paper's. The chapters follow each
# paper figure by figure, from [the first's experiment](orientation/fig1_paradigm.ipynb) and
# [the second's distortions](perspective/table1_architectures.ipynb). [Every claim](claims.md) has a
# verdict, and the [deviations](deviations.ipynb) say where we depart from the papers.

# %% tags=["remove-input"]
summary.Verdicts("repository")

# %% [markdown]
# Each page is a Python file under `book/`, with its parameters at the top. In a clone:
#
# ```bash
# ./run         # rebuild this site
# ./run verify  # check each figure against the stored runs
# ./run --only orientation/fig3 -p seed=gamma  # one chapter, with another parameter
# ```
#
# The [manual](../docs/commands.md) has the rest, and you can
# [score a method of your own](../docs/how-to/benchmark.md).
