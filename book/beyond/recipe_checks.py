# %% [markdown]
# # Does our recipe make the effect?
#
# To fit a laptop, the `small` scale trains a narrow ResNet with weight decay, where the paper
# trains a full ResNet-18 with plain Adam. Two checks ask whether that matters: the narrow network
# with plain Adam (no weight decay and a lower rate, but still one cycle), and the full one from
# scratch. The second has the budget of the pretrained control of
# [Figure S4](../orientation/figS4_pretraining_and_rotation.ipynb), so it also shows what
# pretraining itself adds.

# %% tags=["parameters", "hide-input"]
from askew import parameters as allowed

scale: allowed.Scale = "small"
fully_seen: list[allowed.FullySeen] = [10, 40]  # N
random_seed: allowed.Index = 0
repeats: allowed.Count | None = None
epochs: allowed.Count | None = None
cubelets: allowed.Cubelets | None = None  # along each side of the cube
whole_grid: bool = False  # also train the cells that the scale leaves out

# %% tags=["runs", "hide-input"]
from askew.orientation import grid
from askew.orientation.setup import Condition, Setup

setup = Setup(scale, random_seed, repeats, epochs=epochs, cubelets=cubelets)
conditions = [
    Condition(control=control) for control in ("none", "plain_adam", "from_scratch", "pretrained")
]
study = grid.Study(setup, conditions, fully_seen, whole_grid)
runs = study.with_fits()

# %% tags=["remove-input"]
from askew.orientation import readings, tables
from askew.orientation.charts import bars
from askew.page import Prose

readings.scale_note("beyond/recipe", study)

# %% [markdown]
# ## Accuracy outside the seed
#
# All are on airplanes at seed $\hat{\alpha}$, and the first row is the scale's usual recipe.
# Diamonds are the authors' 2021 results.

# %%
bars.by_fully_seen(tables.ood_accuracies(study), "OoD accuracy")

# %% tags=["remove-input"]
readings.patterns(study)

# %% [markdown]
# ## The predictive model
#
# A recipe might keep the accuracy and still change where it lies. So here is the model of
# [Figure 4](../orientation/fig4_predictive_model.ipynb) for each, at the largest $N$ and with the
# same markers.

# %%
fits = tables.correlations(study)
at_largest = fits[fits["N"] == max(fully_seen)]
bars.by_model(at_largest)

# %% tags=["remove-input"]
Prose(readings.model_fit(at_largest))

# %% [markdown]
# ## Provenance
#
# **The orientation paper** has no such figure. It trains the full ResNet-18 with plain Adam.
#
# **Deviations** that bear on this page:
# [training and testing](../deviations.ipynb#training-and-testing),
# [the predictive model](../deviations.ipynb#the-predictive-model).
