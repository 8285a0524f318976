# %% [markdown]
# # Recognising things seen askew
#
# Show a network an object from a few sides only. From which other sides will it know the object
# again? This book reproduces a paper that asks just that: *Emergent Neural Network Mechanisms
# for Generalization to Objects in Novel Orientations*
# ([Cooper et al., 2025](https://arxiv.org/abs/2109.13445)).
#
# We generate the objects, render the images and train the networks ourselves. Every number in
# the book is computed from those runs, unless it is marked as the paper's or its authors'.

# %% tags=["parameters", "hide-input"]
from askew import parameters as allowed

scale: allowed.Scale = "small"
random_seed: allowed.Index = 0
repeats: allowed.Count = 1  # networks pooled in each heatmap
epochs: allowed.Count | None = None

# %% tags=["runs", "hide-input"]
from askew.orientation.setup import Condition, Setup

setup = Setup(scale, random_seed, repeats, epochs=epochs)
runs = setup.predictions(Condition(), [10, 40])

# %% tags=["remove-input"]
from askew.orientation import prose, results
from askew.orientation.charts import heatmaps
from askew.orientation.cube import Cube
from askew.page import Prose

prose.scale_note(setup, [spec.run for spec in runs])

# %% [markdown]
# ## The central figure
#
# Each square holds all orientations of an airplane; hover over a cell to see one. The airplanes
# that are tested were trained inside the orange box only, while $N$ others were trained
# everywhere. Outside the box, an image is *out of distribution* (OoD).

# %% tags=["hide-input"]
trend = results.load(runs)
heatmaps.by_fully_seen(trend, Cube(setup.sizes.cubelets))

# %% tags=["remove-input"]
Prose(prose.trend(trend))

# %% [markdown]
# [Figure 1](orientation/fig1_paradigm.ipynb) explains the experiment, and
# [Figure 3](orientation/fig3_accuracy_heatmaps.ipynb) reads these heatmaps. Chapters carry the
# paper's numbering. Where we depart from the paper, the [deviations](deviations.ipynb) say how
# and why.
#
# ## Three scales
#
# The same code runs at three sizes, and each page says which one it shows.
#
# | Scale | For | What it is |
# |---|---|---|
# | `smoke` | testing the code | A few images and steps. It proves nothing about the paper. |
# | `small` | laptops | As many images as the paper has, but small ones, and narrow networks. |
# | `paper` | GPUs | The paper's networks, image size and training. |
#
# ## Run it yourself
#
# Each page is a Python file under `book/`, with its parameters at the top. In a clone:
#
# ```bash
# ./run                                        # rebuild this site
# ./run --list                                 # what can be set
# ./run --only orientation/fig3 -p seed=gamma  # one chapter, with another parameter
# ```
#
# A run is trained only if its results are stored neither in the repository nor in your cache.
