# %% [markdown]
# # Figure S9: Would a t-SNE map have shown the same?
#
# t-SNE lays out images so that those with like activity in the penultimate layer are neighbours.
# The paper argues that such a map shows how well instances are told apart, but not what they
# share, and that this is why it needs an invariance score.
#
# We map views over all orientations, of the fully-seen and the tested instances. The network is
# that of [Figure 5a](fig5_neurons.ipynb): airplanes, seed $\hat{\alpha}$, $N = 40$.

# %% tags=["parameters", "hide-input"]
from askew import parameters as allowed

scale: allowed.Scale = "small"
points_per_instance: allowed.PointCount = 60
random_seed: allowed.Index = 0
repeats: allowed.Count = 1  # the last one is drawn
epochs: allowed.Count | None = None
cubelets: allowed.Cubelets | None = None  # along each side of the cube
silhouette_axis: allowed.SilhouetteAxis = "z"  # z: the authors' code; x: their text

# %% tags=["runs", "hide-input"]
from askew.orientation import grid
from askew.orientation.setup import Condition, Setup
from askew.orientation.specs.analyses import Embedding

setup = Setup(scale, random_seed, repeats, epochs=epochs, cubelets=cubelets)
study = grid.Study(setup, [Condition()], [40], silhouette_axis=silhouette_axis)
network = study.predictions[0]
embedding = Embedding(predictions=network, points_per_instance=points_per_instance)
runs = [embedding, study.fit(network)]

# %% tags=["remove-input"]
from askew.claims.claim import Claim
from askew.orientation import evidence, readings, statistics
from askew.orientation.charts import neurons
from askew.page import Prose

readings.scale_note("orientation/figS9", study)

# %% [markdown]
# The four panels are one map, coloured in four ways. Panel c shows the
# [predictive model](fig4_predictive_model.ipynb). In panel a several instances share each colour:
# click a point there to see its instance alone in all four panels, and a gap to see them all again.

# %%
views = neurons.embedded_views(embedding, study.fit(network))
neurons.embedding(views)

# %% tags=["remove-input"]
Prose(readings.neighbours(views))

# %% [markdown]
# ## The paper's claims

# %% tags=["hide-input"]
clustered = statistics.clustering(study, views)
apart = statistics.clustering(study, views, only_tested=True)
evidence.claims(study)(
    Claim(
        "O38",
        "Figure S9a",
        "For the most part, each instance forms its own cluster.",
        clustered.above(0.5),
    ),
    Claim(
        "O39",
        "Figure S9b",
        "Partially-seen instances keep apart from the other clusters.",
        apart.above(0.5),
    ),
    Claim(
        "O40",
        "Figure S9c",
        "Within a cluster, points are ordered by how generalizable they are.",
        statistics.ordering(study, views).above(0),
    ),
)

# %% [markdown]
# ## Provenance
#
# **The paper's figure** ([arXiv](https://arxiv.org/abs/2109.13445)) shows one t-SNE map coloured
# by instance, by experience, by the model and by accuracy.
#
# **Deviations** that bear on this page:
# [objects and images](../deviations.ipynb#objects-and-images),
# [training and testing](../deviations.ipynb#training-and-testing),
# [the predictive model](../deviations.ipynb#the-predictive-model).
