"""One colour has one meaning throughout. The hues are Okabe and Ito's, for colour-blind readers."""

from typing import Final

import altair as alt

from askew.orientation import names

SEED = "#d55e00"  # the outline of the orientations that training showed
SEEN, UNSEEN = "#cc79a7", "#f0e442"  # in and out of distribution
SEEDS = {"alpha": SEED, "beta": "#0072b2", "gamma": "#009e73", "alpha_prime": "#e69f00"}
ACCURACY: Final = "viridis"
ACTIVITY: Final = "magma"
FULLY_SEEN = alt.Scale(scheme=alt.SchemeParams("blues", extent=[0.3, 1.0]))  # N
SETS = alt.Scale(domain=["G", "not G"], range=["#009e73", "#785ef0"])
MODELS = alt.Scale(
    domain=list(names.MODELS.values()),
    range=["#dddddd", "#bbbbbb", "#999999", "#e69f00", "#56b4e9", "#cc79a7", "#444444"],
)
