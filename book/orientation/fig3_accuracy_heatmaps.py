# %% [markdown]
# # Figure 3: Where does recognition reach?
#
# A network learns to tell 50 objects apart. It sees $N$ of them in every orientation, and
# the rest only in a thin slice of orientations, the *seed*. In which other orientations does
# it recognise those, and does that depend on $N$?
#
# The paper reports that recognition spreads as $N$ grows, and not evenly: it follows the
# orientations that look like a seen picture turned in the image plane. For the seed
# $\hat{\alpha}$ these draw a figure 8 around two dark holes.

# %% tags=["parameters", "hide-input"]
from askew import parameters as allowed

scale: allowed.Scale = "small"
category: allowed.Objects = "airplane"
up: allowed.Axis = "+y"  # in a folder's mesh files
forward: allowed.Axis = "-z"  # likewise
instances: allowed.Instances | None = None  # how many of a folder's meshes to take
seed: allowed.Seed = "alpha"  # the seen orientations in panel b
fully_seen: list[allowed.FullySeen] = [10, 20, 30, 40]  # N
other_seed: allowed.Seed = "gamma"  # for panel c; if it equals seed, another is taken
random_seed: allowed.Index = 0
repeats: allowed.Count = 1  # networks pooled in each heatmap
architecture: allowed.AnyNetwork | None = None
pretrained: bool = False  # start from its ImageNet weights
epochs: allowed.Count | None = None
learning_rate: allowed.LearningRate | None = None
batch_size: allowed.BatchSize | None = None
image_size: allowed.ImageSize | None = None  # in pixels
views_per_instance: allowed.Count | None = None  # training images
test_views: allowed.TestViews | None = None  # of the ten tested instances together
cubelets: allowed.Cubelets | None = None  # cells along a heatmap's side
renderer: allowed.Renderer = "batched"
jitter: bool = False  # shift and zoom the training images at random

# %% tags=["runs", "hide-input"]
from askew.orientation.setup import Condition, Setup

setup = Setup.of(globals())
fully_seen = setup.fitted(category, fully_seen)
panel_b = setup.predictions(Condition(seed, category), sorted(fully_seen))
contrast = next(each for each in (other_seed, "alpha", "gamma") if each != seed)
panel_c = setup.predictions(Condition(contrast, category), [max(fully_seen)])
runs = panel_b + panel_c

# %% tags=["remove-input"]
from askew.claims.claim import Claim
from askew.claims.findings import every
from askew.metrics.cube import Cube
from askew.orientation import evidence, grid, pattern, prose, results, statistics
from askew.orientation.charts import heatmaps
from askew.orientation.charts.cube import cube_with_seeds
from askew.page import Prose, Table

prose.scale_note(setup, [spec.run for spec in runs])

# %% [markdown]
# ## (a) The cube of orientations
#
# Three angles give an orientation, so all orientations fill a cube. Each seed is a bar
# through it: one angle is free, and the other two stay in a narrow range
# ([Table 1](table1_seeds.ipynb)).

# %%
cube_with_seeds()

# %% [markdown]
# ## (b) More fully-seen instances
#
# We test ten of the partially-seen instances over the whole cube, and look through the cube
# along the seed's bar. Each cell is the share of its images that the network names correctly.
# The orange box is the seed; everything outside it is *out of distribution* (OoD).
#
# **Hover over a cell** to see one of the ten at that orientation, with the free angle at 0.

# %%
cube = Cube(setup.sizes.cubelets)
trend = results.load(panel_b)
heatmaps.by_fully_seen(trend, cube)

# %% tags=["remove-input"]
Prose(f"""
{prose.trend(trend)}

To read the pattern in numbers, we pick three zones of OoD orientations by geometry alone.

- *Near* the seed: a turn of at most {pattern.NEAR}° leads back into it.
- The *band*: further away, but the object shows a side that training showed, to within
  {pattern.BAND}°. The picture is a seen one, turned in the image plane.
- The *holes*: the object shows a side over {pattern.HOLE}° from every seen side, and from its
  opposite.

We say that the band stands out if it scores {pattern.MARGIN} times as well as both chance and
the holes. {prose.pattern(trend)}
""")

# %% [markdown]
# ## (c) Another seed
#
# If the pattern follows from what was seen, and not from the objects, it should move when the
# seed does.

# %%
other = results.load(panel_c)
heatmaps.by_fully_seen(other, cube)

# %% tags=["remove-input"]
Prose(f"{prose.trend(other)} {prose.pattern(other)}")

# %% [markdown]
# ## Did the networks learn their task?
#
# A failure outside the seed means something only if the network succeeds where it was trained.
# All three accuracies are on views that training never showed.

# %%
Table(results.accuracies(trend + other))

# %% tags=["remove-input"]
Prose(prose.convergence(trend + other))

# %% [markdown]
# ## The paper's claims

# %% tags=["hide-input"]
b = grid.Study(setup, [Condition(seed, category)], fully_seen, whole_grid=True)
c = grid.Study(setup, [Condition(contrast, category)], [max(fully_seen)], whole_grid=True)
nearest = every(
    statistics.accuracy("accuracy near the seed less that in the band", b, "near - band").above(0),
    statistics.accuracy("that less accuracy in the holes", b, "near - holes").above(0),
)
contrasted = "accuracy in the band less that in the holes", "band - holes"
evidence.claims(b, c)(
    Claim("O4", "§3.1", "OoD accuracy is highest next to the seed.", nearest),
    Claim(
        "O5",
        "§3.1, Figure 3b",
        "In-plane turns of the seed score better than the holes between them.",
        statistics.accuracy(contrasted[0], b, contrasted[1]).above(0),
    ),
    Claim(
        "O6",
        "§3.1, Figure 3b",
        "More fully-seen instances raise accuracy at those in-plane turns.",
        statistics.accuracy_growth("the band's accuracy", b, "band").above(0),
    ),
    Claim(
        "O7",
        "Abstract, §4",
        "They don't raise it in the holes.",
        statistics.accuracy_growth("the holes' accuracy", b, "holes").below(0.02),
    ),
    Claim(
        "O8",
        "Figure 3c",
        "With another seed, the pattern follows that seed.",
        statistics.accuracy(contrasted[0], c, contrasted[1]).above(0),
    ),
)

# %% [markdown]
# ## Provenance
#
# **The paper's figure** ([arXiv](https://arxiv.org/abs/2109.13445)) shows the cube, heatmaps for
# the seed $\hat{\alpha}$ as $N$ grows, and one for $\hat{\gamma}$, each from a single run of
# ResNet-18.
#
# **Deviations** that bear on this page:
# [objects and images](../deviations.ipynb#objects-and-images),
# [training and testing](../deviations.ipynb#training-and-testing).
