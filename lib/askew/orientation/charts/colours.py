"""One colour has one meaning throughout. The hues are Okabe and Ito's, safe for colour-blind readers."""

import altair as alt

SEED = "#d55e00"  # the outline of the orientations that training showed
SEEN, UNSEEN = "#cc79a7", "#f0e442"  # in and out of distribution
SEEDS = {"alpha": SEED, "beta": "#0072b2", "gamma": "#009e73", "alpha_prime": "#e69f00"}
ACCURACY = "viridis"
FULLY_SEEN = alt.Scale(scheme=alt.SchemeParams("blues", extent=[0.3, 1.1]))  # N
