# %% [markdown]
# # Figure S6: Does invariance behave the same under the controls?
#
# These are panels b and c of [Figure 5](fig5_neurons.ipynb), which explains the score and its two
# readings, for three controls on airplanes: ImageNet pretraining, randomly rotated images, and
# half the images.

# %% tags=["parameters", "hide-input"]
from askew import parameters as allowed

scale: allowed.Scale = "small"
fully_seen: list[allowed.FullySeen] = [10, 20, 30, 40]  # N
random_seed: allowed.Index = 0
repeats: allowed.Count | None = None
epochs: allowed.Count | None = None
cubelets: allowed.Cubelets | None = None  # along each side of the cube
silhouette_axis: allowed.SilhouetteAxis = "z"  # z: the authors' code; x: their text
cutoff: allowed.Cutoff = "range"  # for G; range: the authors' code; maximum: their text
whole_grid: bool = False  # also train the cells that the scale leaves out

# %% tags=["runs", "hide-input"]
from askew.orientation import grid
from askew.orientation.setup import Setup

setup = Setup(scale, random_seed, repeats, epochs=epochs, cubelets=cubelets)
study = grid.Study(setup, grid.CONTROLS, fully_seen, whole_grid, silhouette_axis, cutoff)
runs = study.with_activities()

# %% tags=["remove-input"]
from askew.claims.claim import Claim
from askew.claims.findings import every
from askew.orientation import evidence, readings, statistics, tables
from askew.orientation.charts import scatter
from askew.page import Prose, Table

readings.scale_note("orientation/figS6", study)

# %% [markdown]
# ## Invariance and accuracy

# %%
scores = tables.invariances(study)
scatter.against_accuracy(scores)

# %% [markdown]
# The table gives r between invariance and accuracy for the partially-seen instances. Two separate
# clusters correlate by themselves, so it also gives r within each. A score is undefined where no
# neuron passes the threshold, and r where there are under three points.

# %% tags=["hide-input"]
partial = scores[scores.Instances == "Partially seen"]
Table(tables.within_sets(partial, "value", "accuracy"), digits=2, missing="undefined")

# %% [markdown]
# ## Fully-seen and partially-seen instances

# %%
pairs = tables.dissemination(scores)
scatter.dissemination(pairs)

# %% tags=["hide-input"]
Table(tables.within_sets(pairs, "Fully seen", "Partially seen"), digits=2, missing="undefined")

# %% tags=["remove-input"]
Prose(readings.parity(pairs))

# %% [markdown]
# ## The paper's claims

# %% tags=["hide-input"]
both = every(
    statistics.invariance_tracks_accuracy(study, 0.5), statistics.instances_go_together(study, 0.8)
)
evidence.claims(study)(
    Claim(
        "O32",
        "§3.3, Figure S6",
        "Both correlations of Figure 5 also hold under the controls.",
        both,
    ),
)

# %% [markdown]
# ## Provenance
#
# **The paper's figure** ([arXiv](https://arxiv.org/abs/2109.13445)) repeats its Figures 5b and 5c
# for the controls.
#
# **Deviations** that bear on this page:
# [objects and images](../deviations.ipynb#objects-and-images),
# [training and testing](../deviations.ipynb#training-and-testing),
# [the predictive model](../deviations.ipynb#the-predictive-model),
# [invariance](../deviations.ipynb#invariance).
