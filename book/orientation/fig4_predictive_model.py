# %% [markdown]
# # Figure 4: Can a simple rule predict the pattern?
#
# The heatmaps of [Figure 3](fig3_accuracy_heatmaps.ipynb) suggest two rules: a network recognises
# an object in orientations *near* a seen one, and in those that are a seen one *turned in the
# image plane*. The paper makes a model of them. It claims that the model correlates with accuracy
# above 0.8 in every condition, and that the in-plane part is what grows with $N$.

# %% tags=["parameters", "hide-input"]
from askew import parameters as allowed

scale: allowed.Scale = "small"
fully_seen: list[allowed.FullySeen] = [10, 20, 30, 40]  # N
random_seed: allowed.Index = 0
repeats: allowed.Count | None = None
epochs: allowed.Count | None = None
cubelets: allowed.Cubelets | None = None  # along each side of the cube
silhouette_axis: allowed.SilhouetteAxis = "z"  # z: the authors' code; x: their text
whole_grid: bool = False  # also train the cells that the scale leaves out

# %% tags=["runs", "hide-input"]
from askew.orientation import grid
from askew.orientation.setup import Setup

setup = Setup(scale, random_seed, repeats, epochs=epochs, cubelets=cubelets)
study = grid.Study(setup, grid.CATEGORIES + grid.TRANSFERS, fully_seen, whole_grid, silhouette_axis)
runs = study.with_fits()

# %% tags=["remove-input"]
from askew.claims.claim import Claim
from askew.claims.findings import every, under_readings
from askew.orientation import evidence, readings, statistics, tables
from askew.orientation.charts import bars
from askew.page import Prose

readings.scale_note("orientation/fig4", study)

# %% [markdown]
# ## (a) Accuracy outside the seed
#
# A row is a category of objects, and a column a seed. In a row with an arrow, the ten tested
# instances come from the second category and all others from the first.
#
# Bars are means over repeats. Where there are several, a line shows one standard deviation and
# $n$ is their number. Diamonds are the authors' 2021 results, from full-size networks on
# ShapeNet objects and with seeds that were wider in $\beta$.

# %%
accuracies = tables.ood_accuracies(study)
bars.by_fully_seen(accuracies, "OoD accuracy")

# %% tags=["remove-input"]
Prose(readings.growth(accuracies, "OoD accuracy"))

# %% [markdown]
# ## (b) The model
#
# Between an orientation $\theta$ and a seen one $\theta_s$ lies one turn, by an angle $\phi$ about
# an axis $\hat{e}$. With $\mathbf{c}$ the camera's axis, the *small-angle* and the *in-plane*
# component are the paper's Eqs. 1 and 2:
#
# $$
# A(\theta) = \max_{\theta_s} \, (1 - \phi / \pi)
# \qquad E(\theta) = \max_{\theta_s} \, | \mathbf{c} \cdot \hat{e} |
# $$
#
# Two *silhouette* components, $S_A$ and $S_E$, are the same for the seed seen from behind, where
# the outline is the same. Each component $x$ passes through a logistic function with weights of
# its own, and the model is their sum (Eqs. 3 and 4):
#
# $$
# f(\theta) = \sum_{x} \frac{1}{1 + e^{b (a - x^c)}}
# $$
#
# We fit the weights to maximise Pearson's r with the accuracy in a random half of the cubelets,
# and report r on the other half.

# %% tags=["remove-input"]
Prose(f"""
A cubelet holds {setup.sizes.test_views / setup.sizes.cubelets**3:.1f} test images on average.
Here is r at N = {max(fully_seen)} for three nulls, three parts of the model, and all of it.
""")

# %%
fits = tables.correlations(study)
at_largest = fits[fits["N"] == max(fully_seen)]
bars.by_model(at_largest)

# %% [markdown]
# Circles are our r without the seed's own cubelets. Compare these, not the bars, with the
# diamonds: the authors' 2021 results, from full-size networks, which also leave out their seed's
# cubelets. Dashes estimate the most that any model could reach, given the noise in the accuracies:
# the square root of their split-half reliability. The estimate is noisy too, so a bar can pass it.

# %% tags=["remove-input"]
Prose(readings.model_fit(at_largest))

# %% [markdown]
# If in-plane turns are what the fully-seen instances teach, that component alone should predict
# better as $N$ grows.

# %%
in_plane = fits[fits.model == "in_plane"]
bars.by_fully_seen(in_plane, "r, in-plane")

# %% tags=["remove-input"]
Prose(readings.growth(in_plane, "the in-plane component's r"))

# %% [markdown]
# ## The paper's claims

# %% tags=["hide-input"]
transfer, symmetric = "Experiment.str.contains('→')", "Experiment in ['Airplanes', 'Cars']"
nulls = {
    "the fully-seen accuracy": statistics.fit(
        "the in-distribution null's r", study, "fully_seen_accuracy"
    ).within(0.2),
    "an indicator of the seed": statistics.fit(
        "the in-distribution null's r", study, "seed_indicator"
    ).within(0.2),
}
random = statistics.fit("the random null's r", study, "random_uniform").within(0.2)
ablations = [
    statistics.fit(f"the full model's r less that of {name}", study, f"all - {model}").above(0)
    for model, name in [
        ("small_angle", "A alone"),
        ("in_plane", "E alone"),
        ("small_angle_in_plane", "both"),
    ]
]
lead = "the small-angle component's r less the in-plane one's", study, "small_angle - in_plane"
silhouette = statistics.fit(
    "what the silhouette components add to r", study, "all - small_angle_in_plane"
)
evidence.claims(study)(
    Claim(
        "O9",
        "Figure 4a, §3.1",
        "OoD accuracy rises with N, for every seed and category.",
        statistics.ood_growth(study, f"not {transfer}").above(0),
    ),
    Claim(
        "O10",
        "Figure 4a",
        "It also rises when the tested instances are of another category.",
        statistics.ood_growth(study, transfer).above(0),
    ),
    Claim(
        "O11",
        "Figure 4b, §3.2",
        "The model correlates with accuracy above 0.8 in every condition.",
        statistics.fit("the full model's r", study, "all").above(0.8),
        "r > 0.8",
    ),
    Claim(
        "O12",
        "Figure 4b",
        "The null models hardly correlate with accuracy.",
        every(random, under_readings(nulls)),
    ),
    Claim(
        "O13",
        "Figure 4b",
        "Each part of the model predicts worse than the whole.",
        every(*ablations),
    ),
    Claim(
        "O14",
        "§3.2",
        "For Shepard-Metzler objects, small turns are the better predictor.",
        statistics.fit(*lead, "Experiment == 'Shepard-Metzler'").above(0),
    ),
    Claim(
        "O15",
        "§3.2",
        "For airplanes and cars, in-plane turns are the better predictor.",
        statistics.fit(*lead, symmetric).below(0),
    ),
    Claim(
        "O16", "§3.2", "The silhouette components make little difference.", silhouette.within(0.05)
    ),
    Claim(
        "O17",
        "Figure 4b, §3.2",
        "The in-plane component predicts better as N grows.",
        statistics.fit_growth("its r", study, "in_plane").above(0),
    ),
)

# %% [markdown]
# ## Provenance
#
# **The paper's figure** ([arXiv](https://arxiv.org/abs/2109.13445)) shows bars of OoD accuracy by
# $N$, of each model's r, and of the in-plane component's r by $N$, for four seeds and five
# choices of objects, with five repeats.
#
# **Deviations** that bear on this page:
# [objects and images](../deviations.ipynb#objects-and-images),
# [training and testing](../deviations.ipynb#training-and-testing),
# [the predictive model](../deviations.ipynb#the-predictive-model).
