# %% [markdown]
# # Is the heatmaps' pattern due to our generated shapes?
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
whole_grid: bool = False  # also train the experiments that the scale leaves out

# %% tags=["runs", "hide-input"]
from askew.orientation.setup import Condition, Setup
from askew.orientation.study import Study

setup = Setup(
    scale=scale, random_seed=random_seed, repeats=repeats, epochs=epochs, cubelets=cubelets,
)  # fmt: skip
conditions = [Condition(category="flightgear"), Condition(category="airplane")]
study = Study(setup, conditions, fully_seen, whole_grid=whole_grid)
runs = study.predictions

# %% tags=["remove-input"]
import pandas as pd

from askew.metrics.cube import Cube
from askew.orientation import tables, wording
from askew.orientation.charts import heatmaps, layers, pictures
from askew.page import Prose
from askew.prose import listed

# %% tags=["hide-input"]
# The pattern has two parts: accuracy outside the seed rises with N, and in-plane turns stand out.
networks = tables.networks(study, zones=True)
modelled = networks[networks.category == "flightgear"]
trend = modelled.groupby("N").accuracy.mean()
stands_out, _ = wording.spread_of_the_pattern(modelled)
parts = pd.Series(
    [trend.iloc[-1] > trend.iloc[0], *stands_out] if len(trend) > 1 else [], dtype=bool
)

# %% tags=["remove-input"]
answers = (
    "No: it is there with aircraft that people modelled.",
    "It may be: part of it is missing with aircraft that people modelled.",
    "It may be: it is missing with aircraft that people modelled.",
)
in_doubt = modelled.undertrained.any() and not parts.all()
answer = wording.everywhere(parts[:0] if in_doubt else parts, *answers)
scores = listed(f"{value:.0%} after seeing {count}" for count, value in trend.items())
Prose(
    f"{answer} Accuracy in unseen orientations is {scores} others fully."
    if len(trend)
    else "**The modelled aircraft are not run here.**"
)

# %% tags=["remove-input"]
wording.study_note("beyond/aircraft", study)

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
heatmaps.by_experiment(tables.by_condition(study), Cube(setup.sizes.cubelets))

# %% tags=["remove-input"]
Prose(f"{wording.patterns(networks).text} {wording.beside_the_authors(networks)}")

# %% [markdown]
# Bars are means, dots are runs, and the dashed line is chance. Diamonds are the authors' 2021
# results on ShapeNet.

# %%
bars = layers.bars(layers.ALONG_N, "accuracy", "OoD accuracy", layers.BY_N, "authors")
layers.panels(networks, "Bars of OoD accuracy by N.", *bars, layers.line("chance"))

# %% [markdown]
# ## Provenance
#
# **The orientation paper** has no such figure. Its airplanes were modelled by people too.
#
# **Deviations** that bear on this page:
# [objects and images](../deviations.ipynb#objects-and-images),
# [training and testing](../deviations.ipynb#training-and-testing).
