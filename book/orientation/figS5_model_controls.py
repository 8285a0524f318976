# %% [markdown]
# # Figure S5: Does the model hold for other networks and controls?
#
# This is panel b of [Figure 4](fig4_predictive_model.ipynb), which explains the model, for the
# other architectures and for three controls: ImageNet pretraining, randomly rotated images, and
# half the images for the same number of steps. All are on airplanes.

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
conditions = grid.ARCHITECTURES + grid.CONTROLS
study = grid.Study(setup, conditions, fully_seen, whole_grid, silhouette_axis)
runs = study.with_fits()

# %% tags=["remove-input"]
from askew.claims.claim import Claim
from askew.orientation import evidence, readings, statistics, tables
from askew.orientation.charts import bars
from askew.page import Prose

readings.scale_note("orientation/figS5", study)

# %% [markdown]
# First, each model at the largest $N$.
#
# Circles are our r without the seed's own cubelets. Compare these, not the bars, with the
# diamonds: the authors' 2021 results, from full-size networks, which also leave out their seed's
# cubelets. Dashes estimate the most that any model could reach, given the noise in the accuracies:
# the square root of their split-half reliability. The estimate is noisy too, so a bar can pass it.

# %%
fits = tables.correlations(study)
at_largest = fits[fits["N"] == max(fully_seen)]
bars.by_model(at_largest)

# %% tags=["remove-input"]
Prose(readings.model_fit(at_largest))

# %% [markdown]
# Then the in-plane component alone, as $N$ grows.

# %%
in_plane = fits[fits.model == "in_plane"]
bars.by_fully_seen(in_plane, "r, in-plane")

# %% tags=["remove-input"]
Prose(readings.growth(in_plane, "the in-plane component's r"))

# %% [markdown]
# ## The paper's claims

# %% tags=["hide-input"]
half = "Experiment.str.contains('half')"
evidence.claims(study)(
    Claim(
        "O30",
        "§3.2, Figure S5",
        "The model also predicts well for the other architectures and for the controls.",
        statistics.fit("the full model's r", study, "all").above(0.8),
        "r > 0.8",
    ),
    Claim(
        "O31",
        "§2.1",
        "With half the data, OoD accuracy still rises with N.",
        statistics.ood_growth(study, half).above(0),
    ),
)

# %% [markdown]
# ## Provenance
#
# **The paper's figure** ([arXiv](https://arxiv.org/abs/2109.13445)) repeats its Figure 4b for the
# other architectures and the controls.
#
# **Deviations** that bear on this page:
# [objects and images](../deviations.ipynb#objects-and-images),
# [training and testing](../deviations.ipynb#training-and-testing),
# [the predictive model](../deviations.ipynb#the-predictive-model).
