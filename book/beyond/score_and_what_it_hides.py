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
    plan.SCORED if is_usual else [own],
    fully_seen,
    of_score=True,
    unfinished=unfinished,
    whole_grid=not is_usual,
)
grid = Study(setup, ["architectures", "controls"] if is_usual else [])
runs = study.specs("offset") + grid.specs("offset")

# %% tags=["remove-input"]

from askew.claims.claim import Claim
from askew.orientation import wording
from askew.page import Prose

networks = study.table("offset")
name = wording.experiment(setup, own)
study.reading("**ANSWER**", given=is_usual)

# %% tags=["remove-input"]
Prose("NOTE")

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
