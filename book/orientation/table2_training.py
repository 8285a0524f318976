# %% [markdown]
# # Table 2: How are the networks trained?
#
# The paper trains four architectures with Adam, for at least 100 epochs and then until seven
# in a row bring no better validation accuracy. That takes a GPU for hours, for each of hundreds
# of runs. What do we train in their place, and is it enough?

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
repeats: allowed.Count = 1
architecture: allowed.AnyNetwork | None = None
pretrained: bool = False  # start from its ImageNet weights
epochs: allowed.Count | None = None
learning_rate: allowed.LearningRate | None = None
batch_size: allowed.BatchSize | None = None
views_per_instance: allowed.Count | None = None  # training images
test_views: allowed.TestViews | None = None  # of the ten tested instances together

# %% tags=["runs", "hide-input"]
from askew.orientation.setup import Condition, Setup

setup = Setup.of(globals())
fully_seen = setup.fitted(category, fully_seen)
runs = setup.predictions(Condition(seed, category), sorted(fully_seen))

# %% tags=["remove-input"]
from askew.claims.claim import Claim
from askew.claims.findings import Finding
from askew.orientation import evidence, grid, prose, recipes, results, statistics
from askew.orientation.charts.curves import learning_curves
from askew.orientation.scales import TABLE_2
from askew.page import Prose, Table

prose.scale_note(setup, [spec.run for spec in runs])

# %% [markdown]
# ## The paper's settings
#
# The learning rates and batch sizes are the paper's, and the `paper` scale uses them. We counted
# the parameters, for grey images and 50 classes.

# %%
paper = Setup("paper")
Table(recipes.table([paper.run(Condition(family=family), 40) for family in TABLE_2]))

# %% [markdown]
# ## This page's settings
#
# The narrow ResNet keeps ResNet-18's stem and its four stages of residual blocks, with one block
# a stage and fewer channels. *One cycle* means that the learning rate climbs to the given value
# and falls to 0, which converges in far fewer epochs than a constant one.

# %%
Table(recipes.table([runs[0].run]))

# %% [markdown]
# After each epoch we measure the error on validation views. These are new views of what training
# covers: fully-seen instances anywhere, and the others inside the seed.

# %%
networks = results.load(runs)
learning_curves(networks)

# %% tags=["remove-input"]
Prose(f"{prose.convergence(networks)} Here is what each run cost.")

# %% tags=["hide-input"]
Table(recipes.costs(networks), digits=1)

# %% [markdown]
# ## The paper's claims

# %% tags=["hide-input"]
study = grid.Study(setup, [Condition(seed, category)], fully_seen, whole_grid=True)
learned = statistics.accuracy("accuracy on the fully-seen instances", study, "fully_seen")
unrecorded = Finding("not run", "none, as we measure OoD accuracy only after the last epoch")
evidence.claims(study)(
    Claim(
        "O2",
        "§2.2",
        "Training ends with in-distribution accuracy at 100%, to the nearest percent.",
        learned.above(0.995),
        "100%",
    ),
    Claim("O3", "§2.2", "By then, OoD accuracy has stopped rising.", unrecorded),
)

# %% [markdown]
# ## Provenance
#
# **The paper's table** ([arXiv](https://arxiv.org/abs/2109.13445)) lists a learning rate and a
# batch size for each architecture.
#
# **Deviations** that bear on this page:
# [training and testing](../deviations.ipynb#training-and-testing).
