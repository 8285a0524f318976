# %% [markdown]
# # Can anything fill the holes?
#
# A network that saw an airplane from a few sides recognises those pictures when they are turned:
# that is the *band*. It seldom recognises a side that it never saw: those are the *holes*. We tried
# other losses, other images and other networks, and two ideas of our own.

# %% tags=["parameters", "hide-input"]
from __future__ import annotations

from askew.parameters import Count, Index, MethodName, Optional, Scale, check

scale: Scale = "small"
method: Optional[MethodName] = None  # your own loss, to set beside ours
random_seed: Index = 0
repeats: Optional[Count] = None
epochs: Optional[Count] = None
unfinished: bool = False  # also train the study's runs that are not published yet

# %% tags=["runs", "hide-input"]
from dataclasses import replace

from askew.orientation import plan
from askew.orientation.setup import Condition, Setup
from askew.orientation.study import Study

yours = Setup.of(check(globals()))
setup = replace(yours, method=None, repeats=None if method else repeats)
is_usual = setup == Setup("small")
# A rerun trains the paper's loss and our two ideas.
conditions = [Condition(control=each) for each in ("none", "tied_4", "squashed_70")]
if is_usual:
    conditions = [Condition(), Condition(control="from_scratch"), Condition(control="enrolled")]
    conditions += [*plan.conditions("methods", "tuning"), Condition(category="car")]
study = Study(setup, conditions, [40], beyond=True, unfinished=unfinished, whole_grid=not is_usual)
entered = Study(yours, [Condition()] if method else [], [40], beyond=True, whole_grid=True)
runs = study.specs("matched") + entered.specs("matched")

# %% tags=["remove-input"]
from askew.claims.claim import Claim
from askew.claims.findings import Finding
from askew.page import Prose

Prose("**We don't know yet.** The study's runs are not published.")

# %% tags=["remove-input"]
study.note("beyond/methods")

# %% [markdown]
# ## Our claims
#
# [The protocol](../orientation/protocol.ipynb#methods) fixed these tests before the runs.

# %% tags=["hide-input"]
rows = study.judged("matched")
gains = {name: rows[name] - study.twins(rows[name]) for name in ("plain_band", "holes")}
gains["among"] = rows.holes_among_tested - study.twins(rows.holes_among_tested)
in_band = "what the method adds in the band, by the paper's score,"
in_holes = "what the method adds in the holes, with the fully-seen instances at 95%,"
among = "what the method adds in the holes, among the tested instances,"


def helps_cars(*settings: str) -> list[Finding]:
    cars = {"category": "car", "control": settings}
    return [
        study.measure(in_holes, gains["holes"], **cars).above(0),
        study.measure(among, gains["among"], **cars).above(0),
    ]


study.claims(
    Claim(
        "Q15",
        "",
        "A loss that knows the poses raises the paper's score on turned pictures.",
        study.measure(in_band, gains["plain_band"], control="poses").above(0),
    ),
    Claim(
        "Q16",
        "",
        "That loss, enrolment and rotated images hardly help to tell unseen sides apart.",
        [
            study.measure(among, gains["among"], control=each).below(0.05)
            for each in ("poses", "enrolled", "rotated")
        ],
    ),
    Claim(
        "Q17",
        "",
        "Tying an instance's views together helps with the unseen sides of cars.",
        helps_cars("tied_1", "tied_4"),
    ),
    Claim(
        "Q18",
        "",
        "Training on squashed pictures helps with the unseen sides of cars.",
        helps_cars("squashed_50", "squashed_70"),
    ),
)

# %% [markdown]
# ## Provenance
#
# **The orientation paper** has no such figure.
#
# **Deviations** that bear on this page:
# [objects and images](../deviations.ipynb#objects-and-images),
# [training and testing](../deviations.ipynb#training-and-testing).
