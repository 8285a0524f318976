# %% [markdown]
# # Is it the other objects that teach a turn?
#
# A network that saw an airplane only nose down also recognises it when the picture is turned. The
# orientation paper says that it learns this from the *fully-seen* airplanes, and has correlations
# as evidence. Here is an experiment. We show those other airplanes turned one way only, and ask
# whether the tested ones are then recognised that way only.

# %% tags=["parameters", "hide-input"]
from __future__ import annotations

from askew.parameters import Category, Count, Index, Optional, Scale, check

scale: Scale = "small"
category: Category = "airplane"
random_seed: Index = 0
repeats: Optional[Count] = None
epochs: Optional[Count] = None
unfinished: bool = False  # also train the study's runs that are not published yet

# %% tags=["runs", "hide-input"]
from askew.orientation.setup import Condition, Setup
from askew.orientation.study import Study

setup = Setup.of(check(globals()))
is_usual = (setup, category) == (Setup("small"), "airplane")
controls = "none", "right_turns", "left_turns", "enrolled"
conditions = [Condition(category=category, control=each) for each in controls]
study = Study(setup, conditions, [40], beyond=True, unfinished=unfinished, whole_grid=not is_usual)
runs = study.specs("turns", "enrolment")

# %% tags=["remove-input"]
from askew.claims.claim import Claim
from askew.page import Prose

Prose("**We don't know yet.** The study's runs are not published.")

# %% tags=["remove-input"]
study.note("beyond/withheld")

# %% [markdown]
# ## Our claims
#
# [The protocol](../orientation/protocol.ipynb#withheld-turns) fixed these tests before the runs.

# %% tags=["hide-input"]
rows = study.judged("turns")
right, left = (rows[rows.turn == each].accuracy_among_tested for each in (75, -75))
shows_right = right.index.get_level_values("control") == "right_turns"
taught, withheld = right.where(shows_right, left), left.where(shows_right, right)
lost = (study.twins(left) - left).where(shows_right, study.twins(right) - right)
windows = {"control": ["right_turns", "left_turns"]}
what = "accuracy among the tested instances at turns of 60° to 90°"

rows = study.judged("enrolment")
band = {name: rows[rows.features == name].band for name in ("trained", "untrained", "pixels")}
enrolled = "the band's accuracy after enrolment minus that of templates from"
study.claims(
    Claim(
        "Q11",
        "",
        "The tested instances are recognised better at turns that the others were shown at.",
        study.measure(
            f"{what}, the taught way minus the other,", taught - withheld, **windows
        ).above(0),
    ),
    Claim(
        "Q12",
        "",
        "Withholding a turn from the other instances costs the tested ones accuracy at that turn.",
        study.measure(f"what the window takes from {what}", lost, **windows).above(0),
    ),
    Claim(
        "Q13",
        "",
        "With no turn withheld, neither way of turning is easier.",
        study.measure(f"{what}, right minus left,", right - left, control="none").within(0.05),
    ),
    Claim(
        "Q14",
        "",
        "Turned pictures are recognised even of instances that training never showed.",
        [
            study.measure(f"{enrolled} {words}", band["trained"] - band[name]).above(0)
            for name, words in (("untrained", "the untrained network"), ("pixels", "raw pixels"))
        ],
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
