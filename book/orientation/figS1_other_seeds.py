# %% [markdown]
# # Figure S1: What about the other seeds?
#
# The seeds $\hat{\beta}$ and $\hat{\alpha}'$ show one side of an object, turning in the image
# plane ([Table 1](table1_seeds.ipynb)). So training already covers much of what fully-seen
# instances could add. Does $N$ still matter?

# %% tags=["parameters", "hide-input"]
from askew import parameters as allowed

scale: allowed.Scale = "small"
category: allowed.Objects = "airplane"
up: allowed.Axis = "+y"  # in a folder's mesh files
forward: allowed.Axis = "-z"  # likewise
instances: allowed.Instances | None = None  # how many of a folder's meshes to take
seeds: list[allowed.Seed] = ["beta", "alpha_prime"]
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
conditions = [Condition(seed, category) for seed in seeds]
study = grid.Study(setup, conditions, fully_seen, whole_grid)
runs = study.predictions

# %% tags=["remove-input"]
from askew.claims.claim import Claim
from askew.orientation import evidence, readings, statistics
from askew.orientation.charts import heatmaps

readings.scale_note("orientation/figS1", study)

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
# These seeds hold their own in-plane turns, so little or no band lies outside them.
contrast = statistics.accuracy(
    "accuracy near the seed less that in the holes", study, "near - holes"
)
evidence.claims(study)(
    Claim(
        "O25",
        "§3.1, Figure S1",
        "Other seeds split the orientations into good and bad ones too.",
        contrast.above(0),
    ),
)

# %% [markdown]
# ## Provenance
#
# **The paper's figure** ([arXiv](https://arxiv.org/abs/2109.13445)) shows heatmaps for the seeds
# $\hat{\beta}$ and $\hat{\alpha}'$.
#
# **Deviations** that bear on this page:
# [objects and images](../deviations.ipynb#objects-and-images),
# [training and testing](../deviations.ipynb#training-and-testing).
