# %% [markdown]
# # Recognising things seen askew
#
# Show a network an object from a few sides only. From which other sides will it know it again?
# This book reproduces [two papers](bibliography.md) on that question, figure by figure, with
# networks that we trained ourselves, and gives a verdict on each of their claims.

# %% tags=["parameters", "hide-input"]
from askew import parameters as allowed

scale: allowed.Scale = "small"
random_seed: allowed.Index = 0
repeats: allowed.Count | None = None
epochs: allowed.Count | None = None
dataset: str | None = None  # the perspective paper's images

# %% tags=["runs", "hide-input"]
from askew.orientation.setup import Condition, Setup
from askew.orientation.study import Study
from askew.perspective import setup as perspective

setup = Setup(scale, random_seed, repeats, epochs=epochs)
turned = Study(setup, [Condition()], [10, 40]).predictions
warped = perspective.Setup(scale, dataset, random_seed=random_seed, repeats=repeats, epochs=epochs)
runs = turned + warped.answers()

# %% tags=["remove-input"]
from askew import summary
from askew.metrics.cube import Cube
from askew.orientation import tables, wording
from askew.orientation.charts import heatmaps

trend = tables.load(turned)
heatmaps.by_fully_seen(trend, Cube(setup.sizes.cubelets))

# %% [markdown]
# *The central figure.* Each heatmap holds all orientations of an airplane; hover over a square to
# see one. The tested airplanes were trained inside the orange box only, while $N$ others were
# trained everywhere. [Figure 3](orientation/fig3_accuracy_heatmaps.ipynb) reads it in full.
#
# ## What we found

# %% tags=["remove-input"]
summary.in_three_sentences(trend, warped)

# %% tags=["remove-input"]
wording.scale_note(setup, [spec.run for spec in turned])

# %% [markdown]
# ## Every claim, with its verdict
#
# Open a claim for the numbers, or follow its link to the test and the figure. A verdict speaks
# only for the data and the networks that it names. [How to read a verdict](verdicts.md) explains
# the five kinds.

# %% tags=["remove-input"]
summary.Verdicts()

# %% [markdown]
# ## Where to start
#
# Chapters carry their paper's numbering. The orientation paper begins with
# [its experiment](orientation/fig1_paradigm.ipynb), and the perspective paper with
# [its distortions](perspective/table1_architectures.ipynb). Every number is computed from our
# runs, unless it is marked as a paper's or its authors'. The [deviations](deviations.ipynb) say
# where we depart from the papers, and the [glossary](glossary.md) has the terms.
#
# The same code runs at three scales, and each page says which one it shows.
#
# | Scale | For | What it is |
# |---|---|---|
# | `smoke` | testing the code | A few images and steps. It gives no verdicts. |
# | `small` | laptops | Full-size datasets of small images, and narrow networks. |
# | `paper` | GPUs | The papers' networks and image size. |
#
# ## Check it yourself
#
# Each page is a Python file under `book/`, with its parameters at the top. In a clone:
#
# ```bash
# ./run                                        # rebuild this site
# ./run verify                                 # check each figure against the stored runs
# ./run --only orientation/fig3 -p seed=gamma  # one chapter, with another parameter
# ```
#
# A run is trained only if its results are stored neither in the repository nor in your cache.
