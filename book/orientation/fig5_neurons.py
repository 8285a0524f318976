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
from askew.orientation.setup import Condition, Setup
from askew.orientation.specs.analyses import Portraits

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
from askew.claims.claim import Claim
from askew.claims.findings import every
from askew.orientation import evidence, readings, statistics, tables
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

# %% [markdown]
# ## The paper's claims

# %% tags=["hide-input"]
higher = [statistics.invariance_is_higher_in_g(study, each) for each in tables.INSTANCE_GROUPS]
evidence.claims(study)(
    Claim(
        "O18",
        "Figure 5a",
        "A neuron responds in a like pattern to a fully-seen and a partially-seen instance.",
        statistics.neuron_likeness(baseline, gallery).above(0),
    ),
    Claim(
        "O19",
        "Figure 5b, §3.3",
        "Higher invariance clearly goes with higher OoD accuracy.",
        statistics.invariance_tracks_accuracy(study, 0.5),
    ),
    Claim(
        "O20",
        "§3.3",
        "Invariance is higher in G than outside it, for both kinds of instance.",
        every(*higher),
    ),
    Claim(
        "O21",
        "§3.3, Figure S9d",
        "Fully-seen instances are recognised almost always, in G and outside it.",
        statistics.fully_seen_accuracy(study).above(0.97),
    ),
    Claim(
        "O22",
        "Figure 5b",
        "A ViT's invariance scores are higher than a convolutional network's.",
        statistics.vit_is_more_invariant(study),
    ),
    Claim(
        "O23",
        "Figure 5c, §3.3",
        "Partially-seen invariance correlates tightly with fully-seen invariance.",
        statistics.instances_go_together(study, 0.8),
    ),
    Claim(
        "O24",
        "§3.3",
        "Mostly, the two scores are within about 0.1 of each other.",
        statistics.instances_are_near_parity(study, 0.1),
        "0.1",
    ),
)

# %% [markdown]
# ## Provenance
#
# **The paper's figure** ([arXiv](https://arxiv.org/abs/2109.13445)) shows the top images and
# heatmaps of several neurons, and two scatter plots: accuracy against invariance, and
# partially-seen against fully-seen invariance.
#
# **Deviations** that bear on this page:
# [objects and images](../deviations.ipynb#objects-and-images),
# [training and testing](../deviations.ipynb#training-and-testing),
# [the predictive model](../deviations.ipynb#the-predictive-model),
# [invariance](../deviations.ipynb#invariance).
