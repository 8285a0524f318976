# %% [markdown]
# # Figure S8: Do the orientations fall into two kinds?
#
# The paper splits the OoD orientations with its [predictive model](fig4_predictive_model.ipynb).
# Those where the model, fitted at $N = 40$, passes a tenth of its range are *generalizable*: the
# set $G$. It claims that accuracy is always well above chance in $G$, and at or below chance
# outside it.
#
# $G$ is fitted to the very accuracy that it then splits. So we score only the half of the cubelets
# that the fit did not see.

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
settings = fully_seen, whole_grid, silhouette_axis, cutoff
objects = grid.Study(setup, grid.CATEGORIES + grid.TRANSFERS, *settings)
networks = grid.Study(setup, grid.ARCHITECTURES + grid.CONTROLS, *settings)
runs = objects.with_partitions() + networks.with_partitions()

# %% tags=["remove-input"]
from askew.claims.claim import Claim
from askew.orientation import evidence, readings, statistics, tables
from askew.orientation.charts import bars
from askew.page import Prose

readings.scale_note("orientation/figS8", objects, networks)

# %% [markdown]
# ## (a) Objects and seeds
#
# Dashes mark chance: 1 in 50, or 1 in 10 where the tested instances are a category of their own.
# Bars are means over repeats. Where there are several, a line shows one standard deviation and
# $n$ is their number.

# %%
by_object = tables.split_accuracies(objects)
bars.by_set(by_object)

# %% tags=["remove-input"]
Prose(readings.split(by_object))

# %% [markdown]
# ## (b) Architectures and controls

# %%
by_network = tables.split_accuracies(networks)
bars.by_set(by_network)

# %% tags=["remove-input"]
Prose(readings.split(by_network))

# %% [markdown]
# ## The paper's claims

# %% tags=["hide-input"]
both = [objects, networks]
evidence.claims(*both)(
    Claim(
        "O35",
        "Figure S8",
        "Accuracy is always higher in G than outside it.",
        statistics.split("accuracy in G less that outside", both, "G - other", "min").above(0),
    ),
    Claim(
        "O36",
        "Figure S8",
        "In G it is always well above chance.",
        statistics.split("accuracy in G over chance", both, "G / chance", "min").above(2),
    ),
    Claim(
        "O37",
        "Figure S8",
        "Outside G it is at or below chance.",
        statistics.split("accuracy outside G less chance", both, "other - chance", "max").below(
            0.01
        ),
    ),
)

# %% [markdown]
# ## Provenance
#
# **The paper's figure** ([arXiv](https://arxiv.org/abs/2109.13445)) shows bars of accuracy in $G$
# and outside it, for every experiment.
#
# **Deviations** that bear on this page:
# [objects and images](../deviations.ipynb#objects-and-images),
# [training and testing](../deviations.ipynb#training-and-testing),
# [the predictive model](../deviations.ipynb#the-predictive-model).
