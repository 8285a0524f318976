# %% [markdown]
# # Figure S7: How do the other components change with N?
#
# [Figure 4](fig4_predictive_model.ipynb) follows the in-plane component as $N$ grows. The paper
# reports that the small-angle component predicts worse meanwhile, and that the full model, which
# can trade one for the other, stays level.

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
from askew.orientation import evidence, readings, statistics, tables
from askew.orientation.charts import bars
from askew.page import Prose

readings.scale_note("orientation/figS7", study)

# %% [markdown]
# ## The small-angle component
#
# Circles are our r without the seed's own cubelets. Compare these, not the bars, with the
# diamonds: the authors' 2021 results, from full-size networks, which also leave out their seed's
# cubelets. Dashes estimate the most that any model could reach, given the noise in the accuracies:
# the square root of their split-half reliability. The estimate is noisy too, so a bar can pass it.

# %%
fits = tables.correlations(study)
small_angle = fits[fits.model == "small_angle"]
bars.by_fully_seen(small_angle, "r, small angle")

# %% tags=["remove-input"]
Prose(readings.growth(small_angle, "the small-angle component's r"))

# %% [markdown]
# ## All components

# %%
full = fits[fits.model == "all"]
bars.by_fully_seen(full, "r, all")

# %% tags=["remove-input"]
Prose(readings.growth(full, "the full model's r"))

# %% [markdown]
# ## The paper's claims

# %% tags=["hide-input"]
evidence.claims(study)(
    Claim(
        "O33",
        "§3.2, Figure S7",
        "The small-angle component predicts worse as N grows.",
        statistics.fit_growth("its r", study, "small_angle").below(0),
    ),
    Claim(
        "O34",
        "§3.2, Figure S7",
        "The full model predicts equally well at every N.",
        statistics.fit_growth("its r", study, "all").within(0.05),
    ),
)

# %% [markdown]
# ## Provenance
#
# **The paper's figure** ([arXiv](https://arxiv.org/abs/2109.13445)) shows r by $N$ for the
# small-angle component and for the full model.
#
# **Deviations** that bear on this page:
# [objects and images](../deviations.ipynb#objects-and-images),
# [training and testing](../deviations.ipynb#training-and-testing),
# [the predictive model](../deviations.ipynb#the-predictive-model).
