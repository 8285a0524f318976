# %% [markdown]
# # Is the heatmaps' pattern due to our training recipe?
#
# To fit a laptop, the `small` scale trains a narrow ResNet with weight decay, where the paper
# trains a full ResNet-18 with plain Adam. Three checks ask whether that matters: the narrow network
# with plain Adam (no weight decay and a lower rate, but still one cycle), the narrow network with
# the paper's optimiser for many more epochs, and the full one from scratch. The last has the budget
# of the pretrained control of [Figure S4](../orientation/figS4_pretraining_and_rotation.ipynb), so
# it also shows what pretraining itself adds. All are on airplanes at seed $\hat{\alpha}$.

# %% tags=["parameters", "hide-input"]
from askew import parameters as allowed

scale: allowed.Scale = "small"
fully_seen: list[allowed.FullySeen] = [10, 40]  # N
random_seed: allowed.Index = 0
repeats: allowed.Count | None = None
epochs: allowed.Count | None = None
cubelets: allowed.Cubelets | None = None  # along each side of the cube
whole_grid: bool = False  # also train the experiments that the scale leaves out

# %% tags=["runs", "hide-input"]
from askew.orientation.setup import Condition, Setup
from askew.orientation.study import Study

setup = Setup(
    scale=scale, random_seed=random_seed, repeats=repeats, epochs=epochs, cubelets=cubelets,
)  # fmt: skip
controls = "none", "plain_adam", "long", "from_scratch", "pretrained"
conditions = [Condition(control=each) for each in controls]
study = Study(setup, conditions, fully_seen, whole_grid=whole_grid)
runs = study.fits()

# %% tags=["remove-input"]
from askew.metrics.intervals import Estimate
from askew.orientation import tables, wording
from askew.orientation.charts import layers
from askew.page import Prose

# %%
# A row for each network.
networks = tables.networks(study, zones=True)
checks = networks[networks.control.isin(["plain_adam", "long", "from_scratch"])]
stands_out, numbers = wording.spread_of_the_pattern(checks)

# %% tags=["remove-input"]
answers = (
    "No: each other recipe that we ran shows the pattern too.",
    "Some other recipes show the pattern too.",
    "It may.",
)
answer = f"{wording.everywhere(stands_out, *answers)} {numbers}"
Prose("**No other recipe is run here.**" if checks.empty else answer)

# %% tags=["remove-input"]
wording.study_note("beyond/recipe", study)

# %% [markdown]
# ## Accuracy outside the seed
#
# The first panel is the scale's usual recipe. Bars are means, dots are runs, and the dashed line is
# chance. Diamonds are the authors' 2021 results.

# %%
bars = layers.bars(layers.ALONG_N, "accuracy", "OoD accuracy", layers.BY_N, "authors")
layers.panels(networks, "Bars of OoD accuracy by N.", *bars, layers.line("chance"))

# %% tags=["remove-input"]
wording.patterns(networks)

# %% [markdown]
# ## Does our short training mislead?
#
# Each long run has a twin with the usual recipe: the same tested instances and initial weights. The
# two differ in the optimiser as well as in the epochs. We chose this comparison after the runs.

# %%
own = networks[(networks["N"] == max(fully_seen)) & ~networks.lent]
twins = own.pivot(index=["stage", "repeat"], columns="control", values="accuracy")
twins = twins.reindex(columns=["none", "long"]).dropna()
gains = twins["long"] - twins["none"]

# %% tags=["remove-input"]
answer = "**These runs can't say:** that takes two pairs of twins."
if len(gains) > 1:
    gain = Estimate.of(list(gains))
    side = "higher" if gain.value > 0 else "lower"
    differs = abs(gain.value) > gain.margin
    shown = f"Long training ends {side}." if differs else "No difference shows."
    answer = f"""**{shown}** At N = {max(fully_seen)}, OoD accuracy is {twins["long"].mean():.3f}
after the long runs, and {twins["none"].mean():.3f} in their {len(twins)} twins. Long training
changes it by {gain} (95% interval).
[Table 2](../orientation/table2_training.ipynb) asks whether accuracy was still rising."""
Prose(answer)

# %% [markdown]
# ## The predictive model
#
# A recipe might keep the accuracy and still change where it lies. So here is the model of
# [Figure 4](../orientation/fig4_predictive_model.ipynb) for each, at the largest $N$ and with the
# same markers.

# %%
fits = tables.fits(study)
at_largest = fits[fits["N"] == max(fully_seen)]
bars = layers.bars(layers.ALONG_MODELS, "r", "r", layers.BY_MODEL, "authors", "r_masked", "ceiling")
layers.panels(at_largest, "Bars of each model's r, for each condition.", *bars, layers.line(0.8))

# %% tags=["remove-input"]
Prose(wording.model_fit(at_largest))

# %% [markdown]
# ## Provenance
#
# **The orientation paper** has no such figure. It trains the full ResNet-18 with plain Adam.
#
# **Deviations** that bear on this page:
# [training and testing](../deviations.ipynb#training-and-testing),
# [the predictive model](../deviations.ipynb#the-predictive-model).
