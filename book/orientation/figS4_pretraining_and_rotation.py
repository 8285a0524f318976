# %% [markdown]
# # Figure S4: Do pretraining or rotated images help?
#
# Two controls, on airplanes. The first starts from a full ResNet-18 that was trained on ImageNet;
# the paper reports little change. The second turns every training image by a random angle, which
# hands the network the in-plane turns that it otherwise has to infer. The paper reports that these
# then score highly.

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
conditions = [Condition(seed, control="pretrained"), Condition(seed, control="rotated")]
study = grid.Study(setup, conditions, fully_seen, whole_grid)
runs = study.predictions

# %% tags=["remove-input"]
from askew.claims.claim import Claim
from askew.orientation import evidence, readings, statistics
from askew.orientation.charts import heatmaps

readings.scale_note("orientation/figS4", study)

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
pretrained, rotated = (f"Experiment.str.contains('{each}')" for each in ("pretrained", "rotated"))
evidence.claims(study)(
    Claim(
        "O28",
        "Figure S4a",
        "Pretraining on ImageNet leaves the pattern as it is.",
        statistics.same_pattern(study, pretrained),
    ),
    Claim(
        "O29",
        "Figure S4b",
        "With rotated training images, in-plane turns score highly.",
        statistics.accuracy("accuracy in the band", study, "band", rotated).above(0.8),
    ),
)

# %% [markdown]
# ## Provenance
#
# **The paper's figure** ([arXiv](https://arxiv.org/abs/2109.13445)) shows heatmaps for a
# pretrained ResNet-18, and for one trained on rotated images.
#
# **Deviations** that bear on this page:
# [objects and images](../deviations.ipynb#objects-and-images),
# [training and testing](../deviations.ipynb#training-and-testing).
