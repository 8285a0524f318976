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

wording.study_note("beyond/aircraft", study)

# %% [markdown]
# The effect has two parts: OoD accuracy rises with $N$, and the band of in-plane turns stands out,
# by the rule of Figure 3.

# %%
networks = tables.networks(study, zones=True)
modelled = networks[networks.category == "flightgear"]
trend = modelled.groupby("N").accuracy.mean()
stands_out, _ = wording.spread_of_the_pattern(modelled)
parts = pd.Series(
    [trend.iloc[-1] > trend.iloc[0], *stands_out] if len(trend) > 1 else [], dtype=bool
)

# %% tags=["remove-input"]
answers = (
    "No: the effect is there without them.",
    "They may: part of the effect is missing without them.",
    "They may: the effect is missing without them.",
)
in_doubt = modelled.undertrained.any() and not parts.all()
answer = wording.everywhere(parts[:0] if in_doubt else parts, *answers)
Prose(
    f"{answer} On the modelled aircraft, OoD accuracy {wording.by_count(trend)}."
    if len(trend)
    else answer
)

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
wording.patterns(networks)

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
