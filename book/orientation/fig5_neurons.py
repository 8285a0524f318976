# %% [markdown]
# # Figure 5: Do neurons carry invariance from one object to another?
#
# The paper's explanation is this. Neurons learn to respond to a feature of the fully-seen
# instances however it is turned in the image. A partially-seen instance that shares the feature
# gets that invariance for free. If so, neurons should respond alike in the seed and in the
# generalizable orientations $G$ ([Figure S8](figS8_generalizable_orientations.ipynb)), for both
# kinds of instance.

# %% tags=["parameters", "hide-input"]
from askew import parameters as allowed

scale: allowed.Scale = "small"
fully_seen: list[allowed.FullySeen] = [10, 20, 30, 40]  # N
neuron_count: allowed.NeuronCount = 5  # drawn at random for panel a
random_seed: allowed.Index = 0
repeats: allowed.Count | None = None
epochs: allowed.Count | None = None
cubelets: allowed.Cubelets | None = None  # along each side of the cube
silhouette_axis: allowed.SilhouetteAxis = "z"  # z: the authors' code; x: their text
cutoff: allowed.Cutoff = "range"  # for G; range: the authors' code; maximum: their text
whole_grid: bool = False  # also train the cells that the scale leaves out

# %% tags=["runs", "hide-input"]
from askew.orientation import grid
from askew.orientation.analyses import Portraits
from askew.orientation.setup import Condition, Setup

setup = Setup(scale, random_seed, repeats, epochs=epochs, cubelets=cubelets)
conditions = grid.CATEGORIES + grid.TRANSFERS + grid.ARCHITECTURES
study = grid.Study(setup, conditions, fully_seen, whole_grid, silhouette_axis, cutoff)
baseline = grid.Study(setup, [Condition()], [40], False, silhouette_axis, cutoff)
gallery = Portraits(
    predictions=baseline.predictions[0], neurons=neuron_count, cubelets=setup.sizes.cubelets
)
runs = [gallery, *study.with_activities()]
runs += baseline.with_activities() + baseline.with_activities(untrained=True)

# %% tags=["remove-input"]
from askew.orientation import readings, tables
from askew.orientation.charts import neurons, scatter
from askew.page import Prose, Table

readings.scale_note("orientation/fig5", study)

# %% [markdown]
# ## (a) Single neurons
#
# Each row is a neuron of the penultimate layer, drawn at random from the network trained on
# airplanes at seed $\hat{\alpha}$ with $N = 40$. We take the fully-seen and the partially-seen
# instance that drive it most on average. For each, here are the eight views that drive it most,
# and its activity over all orientations, as a share of its maximum.

# %%
neurons.portraits(gallery)

# %% [markdown]
# ## (b) Invariance and accuracy
#
# Take a neuron's mean activity for one instance in the seed, $s$, and in a set of OoD
# orientations, $o$. Its invariance is 1 if the two are equal and 0 if it fires for one only (the
# paper's Eq. 6):
#
# $$
# \delta = 1 - \frac{| o - s |}{o + s}
# $$
#
# A network's score is the mean of $\delta$ over the neurons and instances that are active enough
# (Eqs. 7 and 8). The paper's text asks that *both* means pass a threshold, and its authors' code
# that *either* does. The first drops the neurons that fire for one set only, so we show both
# readings. Each run gives four points.

# %%
scores = tables.invariances(study)
scatter.against_accuracy(scores)

# %% [markdown]
# The table gives r between invariance and accuracy for the partially-seen instances. Two separate
# clusters correlate by themselves, so it also gives r within each. A score is undefined where no
# neuron passes the threshold, and r where there are under three points.

# %% tags=["hide-input"]
partial = scores[scores.Instances == "Partially seen"]
Table(tables.within_sets(partial, "value", "accuracy"), digits=2, missing="undefined")

# %% [markdown]
# ## (c) Fully-seen and partially-seen instances
#
# If invariance spreads from the first kind of instance to the second, their scores should go
# together. The dashed line is where they are equal.

# %%
pairs = tables.dissemination(scores)
scatter.dissemination(pairs)

# %% tags=["hide-input"]
Table(tables.within_sets(pairs, "Fully seen", "Partially seen"), digits=2, missing="undefined")

# %% tags=["remove-input"]
Prose(readings.parity(pairs))

# %% [markdown]
# ## A baseline that the paper lacks
#
# How much of a score is learned? Here is the network of panel a again, beside itself before any
# training, on the same images and the same $G$.

# %%
learned = tables.before_and_after(baseline)
Table(learned, digits=2, missing="undefined")

# %% tags=["remove-input"]
Prose(readings.training_effect(learned))
