# %% [markdown]
# # Is the network blind in the holes, or only betting?
#
# In the holes of the paper's [Figure 3](../orientation/fig3_accuracy_heatmaps.ipynb), its networks
# hardly ever name the right instance. One reading is that they see nothing familiar there.
#
# There is another. In training, every image at such an orientation showed a fully-seen instance.
# A network that learns this will never name a partially-seen one there, whatever it sees. To tell
# the two apart, we take that bet away. We use the same networks and images, and ask which of the
# *ten tested instances* scores highest. All ten had the same training, and chance is 0.10.

# %% tags=["parameters", "hide-input"]
from askew import parameters as allowed

scale: allowed.Scale = "small"
category: allowed.Objects = "airplane"
up: allowed.Axis = "+y"  # in a folder's mesh files
forward: allowed.Axis = "-z"  # likewise
instances: allowed.Instances | None = None  # how many of a folder's meshes to take
seed: allowed.Seed = "alpha"  # the seen orientations
fully_seen: list[allowed.FullySeen] = [10, 20, 30, 40]  # N
random_seed: allowed.Index = 0
repeats: allowed.Count | None = None
epochs: allowed.Count | None = None
cubelets: allowed.Cubelets | None = None  # along each side of the cube

# %% tags=["runs", "hide-input"]
from askew.orientation import grid
from askew.orientation.setup import Condition, Setup

setup = Setup.of(globals())
study = grid.Study(setup, [Condition(seed, category)], fully_seen, whole_grid=True)
runs = study.predictions

# %% tags=["remove-input"]
from askew.orientation import choice, prose, readings, results
from askew.orientation.charts import bars, heatmaps
from askew.page import Prose, Table

readings.scale_note("beyond/holes", study)

# %% [markdown]
# ## The heatmaps again
#
# First with the choice among all 50 instances, as in the paper.

# %%
heatmaps.of_study(study)

# %% [markdown]
# And now among the ten.

# %%
heatmaps.of_study(study, "correct_among_tested")

# %% [markdown]
# Here is the accuracy in the zones of Figure 3 at the largest $N$, and how often a wrong answer
# among all 50 names a fully-seen instance.

# %%
largest = results.load(study.cells[-1].predictions)
zones = choice.by_zone(largest)
Table(zones, missing="undefined")

# %% tags=["remove-input"]
Prose(choice.verdict(zones, largest))

# %% [markdown]
# ## The trend in N again
#
# A larger $N$ gives the network more examples of turning, and also more rivals to bet on. Among
# the ten, the rivals are the same at every $N$.

# %%
trends = choice.trends(study)
bars.by_fully_seen(trends, "OoD accuracy")

# %% tags=["remove-input"]
among_ten = trends[trends.Experiment == choice.CHOICES["correct_among_tested"]]
means = among_ten.groupby("N").value.mean()
chance = 1 / largest[0].run.tested
Prose(f"Among the tested, OoD accuracy {prose.by_count(means)}. Chance is {chance:.2f}.")

# %% [markdown]
# ## Provenance
#
# **The orientation paper** has no such figure. Its Figure 3 lets the network choose among all 50
# instances.
#
# **Deviations** that bear on this page:
# [objects and images](../deviations.ipynb#objects-and-images),
# [training and testing](../deviations.ipynb#training-and-testing).
