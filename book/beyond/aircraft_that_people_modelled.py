# %% [markdown]
# # Do our generated shapes make the effect?
#
# The paper's airplanes come from ShapeNet, which needs an account, so ours come from a short
# program. They are simple, and all put together from the same few parts. That might be what lets
# a network carry what it learns from one to the next. Here we repeat
# [Figure 3b](../orientation/fig3_accuracy_heatmaps.ipynb) on 50 aircraft that people modelled for
# the flight simulator [FlightGear](https://www.flightgear.org).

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

setup = Setup.of(globals())
conditions = [Condition(category="flightgear"), Condition(category="airplane")]
study = grid.Study(setup, conditions, fully_seen, whole_grid)
runs = study.predictions

# %% tags=["remove-input"]
from askew.orientation import readings, tables
from askew.orientation.charts import bars, heatmaps, pictures

readings.scale_note("beyond/aircraft", study)

# %% [markdown]
# ## The aircraft
#
# They are the most distinct of 100, by the rule that picks our generated ones, and no two are
# versions of one type. We use their shapes alone, so a propeller's disc is solid. Training on them
# needs Debian's `flightgear-data-ai` and `assimp-utils`; building this page doesn't.

# %%
pictures.aircraft()

# %% [markdown]
# *The models are © Curtis L. Olson and the FlightGear team, under the
# [GNU GPL, version 2 or later](https://www.gnu.org/licenses/old-licenses/gpl-2.0.html). So are our
# pictures of them on this page.*
#
# ## The same experiment on both
#
# The seed is $\hat{\alpha}$, and the network is the same. The short recipe of `small` gets twice
# the epochs on the modelled aircraft, whose thin wings and tails show less in a small image.

# %%
heatmaps.of_study(study)

# %% tags=["remove-input"]
readings.patterns(study)

# %% [markdown]
# ## The answer
#
# The effect has two parts: OoD accuracy rises with $N$, and the band of in-plane turns stands out,
# by the rule of Figure 3. Diamonds are the authors' 2021 results on ShapeNet.

# %%
bars.by_fully_seen(tables.ood_accuracies(study), "OoD accuracy")

# %% tags=["remove-input"]
readings.generated_or_modelled(study)

# %% [markdown]
# ## Provenance
#
# **The orientation paper** has no such figure. Its airplanes were modelled by people too.
#
# **Deviations** that bear on this page:
# [objects and images](../deviations.ipynb#objects-and-images),
# [training and testing](../deviations.ipynb#training-and-testing).
