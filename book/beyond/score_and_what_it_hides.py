# %% [markdown]
# # What does the paper's score hide?
#
# The orientation paper counts an answer as right if the true instance scores highest of all 50. But
# in training, an unfamiliar pose always meant a fully-seen instance, so networks
# [bet on those](holes_blind_or_betting.ipynb). What is left if we take that bet away? After
# training, we add one constant, the *offset*, to the scores of all partially-seen instances.

# %% tags=["parameters", "hide-input"]
from __future__ import annotations

from askew.parameters import (  # isort: skip
    Axis, Count, FullySeen, Index, Instances, MethodName, Objects, Optional, Scale, Seed, check,
)  # fmt: skip

scale: Scale = "small"
category: Objects = "airplane"
up: Axis = "+y"  # in a folder's mesh files
forward: Axis = "-z"  # likewise
instances: Optional[Instances] = None  # how many of a folder's meshes to take
seed: Seed = "alpha"  # the seen orientations
fully_seen: list[FullySeen] = [10, 20, 30, 40]  # N
random_seed: Index = 0
repeats: Optional[Count] = None
epochs: Optional[Count] = None
method: Optional[MethodName] = None  # your own loss
unfinished: bool = False  # also train the study's runs that are not published yet

# %% tags=["runs", "hide-input"]
from askew.orientation import plan
from askew.orientation.setup import Condition, Setup
from askew.orientation.study import Study

setup, own = Setup.of(check(globals())), Condition(seed, category)
is_usual = (setup, own) == (Setup("small"), Condition())
study = Study(
    setup,
    plan.conditions("score") if is_usual else [own],
    fully_seen,
    beyond=True,
    unfinished=unfinished,
    whole_grid=not is_usual,
)
grid = Study(setup, ["architectures", "controls"] if is_usual else [], fully_seen)
runs = study.specs("offset") + grid.specs("offset")

# %% tags=["remove-input"]
import altair as alt

from askew import colours
from askew.claims.claim import Claim
from askew.orientation import wording
from askew.orientation.charts import heatmaps
from askew.page import Prose, Table, described, rounded, with_runs
from askew.prose import span

# Until the study has runs, the page shows those of the paper's grid that kept their scores.
source, lead = (study, own) if study.runs else (grid, Condition("beta", control="half_data"))
networks = source.table("offset")
factors = networks.accuracy_with_offset / networks.accuracy
plain, rotated = (networks.control == each for each in ("half_data", "rotated"))
costs = networks.fully_seen_accuracy - networks.fully_seen_accuracy_with_offset
study.reading(
    f"""
**In a first look, networks know more than the score shows, and some know far more.** The offset
multiplies accuracy in new poses by {span(factors[plain], ".1f")} in {plain.sum()} networks that had
half the usual data, and by {span(factors[rotated], ".1f")} in {rotated.sum()} that trained on
rotated images. It costs the fully-seen airplanes about one percentage point. These are single runs,
and our study of the usual network is not run yet.
""",
    given=source is grid and factors.max() > 2 and costs.between(0.005, 0.015).all(),
)

# %% tags=["remove-input"]
note = wording.scale_note(setup, [each.run for each in source.having("offset")]).text
planned = Study(setup, study.conditions, fully_seen, beyond=True, unfinished=True)
if is_usual and (lacking := len(planned.runs) - len(study.runs)):
    note += f" **Not run: {lacking} runs of the study.** `-p unfinished=true` trains them."
Prose(note)

# %%
heatmaps.before_and_after(source.scored(lead, source.counts[-1]), source.cube)

# %% tags=["remove-input"]
name = wording.experiment(setup, lead)
Prose(f"""*{name}: accuracy on the tested instances over all poses, with {source.counts[-1]} others
fully seen. Training showed the tested ones only inside the orange box.*""")

# %% [markdown]
# ## The offset trades one accuracy for the other
#
# A larger offset favours the tested instances, until the fully-seen ones are mistaken for them. We
# take the largest that costs the fully-seen validation images one percentage point. No picture of a
# tested instance bears on that choice.

# %% tags=["hide-input"]
curves = source.table("trade_off").query("Experiment == @name and seed == @lead.seed")
means = curves.groupby(["fully_seen", "offset"])[["fully_seen_accuracy", "accuracy"]].mean()
means = rounded(means.reset_index(), 4)
lines = alt.Chart(means, width=300, height=240).encode(
    alt.X("fully_seen_accuracy:Q", title="Accuracy on the fully-seen instances").axis(format="%"),
    alt.Y("accuracy:Q", title="On the tested ones, in new poses").axis(format="%"),
    alt.Color("fully_seen:O", title="Fully seen", scale=colours.FULLY_SEEN).legend(orient="top"),
    order="offset:Q",
    tooltip=["fully_seen", "offset", "fully_seen_accuracy", "accuracy"],
)
starts = lines.mark_circle(size=70, opacity=1).transform_filter("datum.offset == 0")
text = "The two accuracies as the offset grows, for each number of fully-seen instances."
described(lines.mark_line() + starts, text, with_runs(means, curves, "fully_seen"))

# %% tags=["remove-input"]
ends = networks.query("Experiment == @name and seed == @lead.seed").groupby("fully_seen")
ends = ends[["accuracy", "accuracy_with_offset"]].mean().reindex([20, 40])
before, after = ends.accuracy, ends.accuracy_with_offset
study.reading(
    f"""
Each line starts at a dot, the paper's score, and first climbs almost straight up: those answers
cost next to nothing. The score can also hide what more fully-seen airplanes add. From 20 of them to
40, it goes from {before[20]:.0%} to {before[40]:.0%} here, and with the offset from {after[20]:.0%}
to {after[40]:.0%}.
""",
    given=source is grid and after[40] - after[20] > 2 * (before[40] - before[20]),
)

# %% [markdown]
# ## The holes stay holes
#
# In the *band*, the picture is a seen one, turned. In the *holes*, the object shows an unseen side.
# Each cell gives the accuracy by the paper's score, and then with the offset. The
# *seed* names the poses that training showed. Each experiment is at its largest number N of
# fully-seen instances; the CSV has every N.

# %% tags=["hide-input"]
keys = ["Experiment", "Seed", "fully_seen"]
parts = {"accuracy": "All new poses", "band": "Band", "holes": "Holes"}
both = [part + ending for part in parts for ending in ("", "_with_offset")]
numbers = rounded(networks.groupby(keys, sort=False)[both].mean(), 4).reset_index()
table = numbers[keys].rename(columns={"fully_seen": "N"})
for part, heading in parts.items():
    pairs = numbers[[part, f"{part}_with_offset"]].dropna()
    table[heading] = pairs.agg(lambda pair: "{:.2f} → {:.2f}".format(*pair), axis=1)
Table(table.drop_duplicates(keys[:2], keep="last"), numbers=with_runs(numbers, networks, *keys))

# %% tags=["remove-input"]
most = networks.holes_with_offset.max()
study.reading(
    f"""
With the offset, no network gets more than {most:.0%} of the holes right. Networks that were trained
on rotated images already score {networks.band[rotated].min():.0%} or more in the band, so they have
less to gain there.
""",
    given=source is grid and most < 1 / 3,
)

# %% [markdown]
# ## Our claims
#
# [The protocol](../orientation/protocol.ipynb#the-score) fixed these tests before the runs.

# %% tags=["hide-input"]
last, (few, many) = study.largest("offset"), study.ends("offset")
gain = last.accuracy_with_offset - last.accuracy
cost = last.fully_seen_accuracy - last.fully_seen_accuracy_with_offset
with_n = many.accuracy_with_offset - few.accuracy_with_offset
in_band = (last.band_with_offset - last.band) - (last.holes_with_offset - last.holes)
band = last.query("control == 'none'").droplevel(["undertrained", "control"])
smoothed = last.query("control == 'smoothed'")
twins = band.reindex(smoothed.index.droplevel(["undertrained", "control"])).set_axis(smoothed.index)

usual = {"control": "none", "category": ["airplane"] if is_usual else list(networks.category)}
others = ["car", "shepard_metzler"]
gains = "what the offset adds to OoD accuracy"
survives = "OoD accuracy with the offset, at the largest N minus that at the smallest,"
smoothing = "accuracy in the band with label smoothing minus that without,"
hidden = smoothed.band - twins.band
shown = smoothed.band_with_offset - twins.band_with_offset
study.claims(
    Claim(
        "Q5",
        "",
        "An offset recovers more right answers in new poses than guessing could.",
        study.measure(gains, gain, **usual).above(0.1),
    ),
    Claim(
        "Q6",
        "",
        "It costs the fully-seen instances under two percentage points of accuracy.",
        study.measure("what it takes from fully-seen accuracy", cost, **usual).below(0.02),
    ),
    Claim(
        "Q7",
        "",
        "With the offset, more fully-seen instances still help.",
        study.measure(survives, with_n, **usual).above(0),
    ),
    Claim(
        "Q8",
        "",
        "The offset adds more in the band than in the holes.",
        study.measure("its gain in the band minus that in the holes", in_band, **usual).above(0),
    ),
    Claim(
        "Q9",
        "",
        "For cars and Shepard-Metzler objects too, it beats guessing, and more instances help.",
        [study.measure(gains, gain, category=each).above(0.1) for each in others]
        + [study.measure(survives, with_n, category=each).above(0) for each in others],
    ),
    Claim(
        "Q10",
        "",
        "Label smoothing only hides what carries over to turned pictures.",
        [
            study.measure(f"{smoothing} by the paper's score,", hidden).below(0),
            study.measure(f"{smoothing} with the offset,", shown).above(-0.1),
        ],
    ),
)

# %% [markdown]
# ## Provenance
#
# **The orientation paper** has no such figure, and our versions of its figures keep its score.
# The offset is known in zero-shot learning as *calibrated stacking*
# ([Chao et al., 2016](../bibliography.md)).
#
# **Deviations** that bear on this page:
# [objects and images](../deviations.ipynb#objects-and-images),
# [training and testing](../deviations.ipynb#training-and-testing).
