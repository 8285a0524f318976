# %% [markdown]
# # Figure S3: Is it only ResNet?
#
# In a DenseNet each layer reads all earlier layers of its block. CORnet-S passes its features
# through the same layers several times. The paper reports that both show the ResNet's pattern on
# airplanes. Their narrow versions keep the dense connections and the recurrence.

# %% tags=["parameters", "hide-input"]
from askew import parameters as allowed

scale: allowed.Scale = "small"
seed: allowed.Seed = "alpha"  # the seen orientations
fully_seen: list[allowed.FullySeen] = [10, 20, 30, 40]  # N
random_seed: allowed.Index = 0
repeats: allowed.Count | None = None
epochs: allowed.Count | None = None
cubelets: allowed.Cubelets | None = None  # along each side of the cube
whole_grid: bool = False  # also train the cells that the scale leaves out

# %% tags=["runs", "hide-input"]
from askew.orientation import grid
from askew.orientation.setup import Condition, Setup

setup = Setup(scale, random_seed, repeats, epochs=epochs, cubelets=cubelets)
conditions = [Condition(seed, family="densenet121"), Condition(seed, family="cornet_s")]
study = grid.Study(setup, conditions, fully_seen, whole_grid)
runs = study.predictions

# %% tags=["remove-input"]
from askew.claims.claim import Claim
from askew.orientation import evidence, readings, statistics
from askew.orientation.charts import heatmaps

readings.scale_note("orientation/figS3", study)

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
        "O27",
        "§2.2, Figure S3",
        "DenseNet and CORnet show the ResNet's pattern.",
        statistics.same_pattern(study),
    ),
)

# %% [markdown]
# ## Provenance
#
# **The paper's figure** ([arXiv](https://arxiv.org/abs/2109.13445)) shows heatmaps for
# DenseNet-121 and CORnet-S.
#
# **Deviations** that bear on this page:
# [objects and images](../deviations.ipynb#objects-and-images),
# [training and testing](../deviations.ipynb#training-and-testing).
