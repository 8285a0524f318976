# %% [markdown]
# # Figure S2: Is it only airplanes?
#
# An airplane is nearly flat and has a mirror symmetry, and either might shape the pattern. Cars
# are bulky, and Shepard-Metzler objects have no such symmetry to lean on.

# %% tags=["parameters", "hide-input"]
from askew import parameters as allowed

scale: allowed.Scale = "small"
seed: allowed.Seed = "alpha"  # the seen orientations
categories: list[allowed.Objects] = ["shepard_metzler", "car"]
up: allowed.Axis = "+y"  # in a folder's mesh files
forward: allowed.Axis = "-z"  # likewise
instances: allowed.Instances | None = None  # how many of a folder's meshes to take
fully_seen: list[allowed.FullySeen] = [10, 20, 30, 40]  # N
random_seed: allowed.Index = 0
repeats: allowed.Count | None = None
epochs: allowed.Count | None = None
cubelets: allowed.Cubelets | None = None  # along each side of the cube
whole_grid: bool = False  # also train the cells that the scale leaves out

# %% tags=["runs", "hide-input"]
from askew.orientation import grid
from askew.orientation.setup import Condition, Setup

setup = Setup.of(globals())
conditions = [Condition(seed, category) for category in categories]
study = grid.Study(setup, conditions, fully_seen, whole_grid)
runs = study.predictions

# %% tags=["remove-input"]
from askew.claims.claim import Claim
from askew.orientation import evidence, readings, statistics
from askew.orientation.charts import heatmaps

readings.scale_note("orientation/figS2", study)

# %% [markdown]
# The heatmaps and the zones in the text below them are as in
# [Figure 3](fig3_accuracy_heatmaps.ipynb). Hover over a cell to see an object at that orientation.

# %%
heatmaps.of_study(study)

# %% tags=["remove-input"]
readings.patterns(study)

# %% [markdown]
# ## The paper's claims

# %% tags=["hide-input"]
evidence.claims(study)(
    Claim(
        "O26",
        "§3.1, Figure S2",
        "Cars and Shepard-Metzler objects show the airplanes' pattern.",
        statistics.same_pattern(study),
    ),
)

# %% [markdown]
# ## Provenance
#
# **The paper's figure** ([arXiv](https://arxiv.org/abs/2109.13445)) shows heatmaps for
# Shepard-Metzler objects and cars as $N$ grows.
#
# **Deviations** that bear on this page:
# [objects and images](../deviations.ipynb#objects-and-images),
# [training and testing](../deviations.ipynb#training-and-testing).
