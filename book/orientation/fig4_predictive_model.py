# %% [markdown]
# # Figure 4: Can a simple rule predict the pattern?
#
# The heatmaps of [Figure 3](fig3_accuracy_heatmaps.ipynb) suggest two rules: a network recognises
# an object in orientations *near* a seen one, and in those that are a seen one *turned in the
# image plane*. The paper makes a model of them. It claims that the model correlates with accuracy
# above 0.8 in every condition, and that the in-plane part is what grows with $N$.

# %% tags=["parameters", "hide-input"]
from askew import parameters as allowed

scale: allowed.Scale = "small"
category: allowed.Objects | None = None  # only these objects, such as a folder of meshes
up: allowed.Axis = "+y"  # in a folder's mesh files
forward: allowed.Axis = "-z"  # likewise
instances: allowed.Instances | None = None  # how many of a folder's meshes to take
seed: allowed.Seed | None = None  # only these seen orientations
architecture: allowed.AnyNetwork | None = None
pretrained: bool = False  # start from its ImageNet weights
probe: allowed.Probe = "none"  # linear: keep those weights frozen, and train only a readout
fully_seen: list[allowed.FullySeen] = [10, 20, 30, 40]  # N
random_seed: allowed.Index = 0
repeats: allowed.Count | None = None
epochs: allowed.Count | None = None
image_size: allowed.ImageSize | None = None  # in pixels
views_per_instance: allowed.Count | None = None  # training images
test_views: allowed.TestViews | None = None  # of all tested instances; over 50000 retrains
cubelets: allowed.Cubelets | None = None  # along each side of the cube
silhouette_axis: allowed.SilhouetteAxis = "z"  # z: the authors' code; x: their text
whole_grid: bool = False  # also train the experiments that the scale leaves out

# %% tags=["runs", "hide-input"]
from askew.orientation.setup import Setup
from askew.orientation.study import CATEGORIES, TRANSFERS, Study, narrowed

setup = Setup(
    scale=scale, random_seed=random_seed, repeats=repeats, epochs=epochs, cubelets=cubelets,
    architecture=architecture, pretrained=pretrained, up=up, forward=forward, instances=instances,
    probe=probe, image_size=image_size, views_per_instance=views_per_instance,
    test_views=test_views,
)  # fmt: skip
conditions = narrowed(CATEGORIES + TRANSFERS, category, seed)
whole_grid |= bool(category or seed)
study = Study(setup, conditions, fully_seen, whole_grid=whole_grid, silhouette_axis=silhouette_axis)
runs = study.fits()

# %% tags=["remove-input"]
from askew.claims.claim import Claim
from askew.claims.findings import every, under_readings
from askew.orientation import tables, wording
from askew.orientation.charts import layers
from askew.orientation.verdicts import Judge
from askew.page import Prose

# %%
# A row for each network, and in `fits` for each network and model.
networks, fits = tables.networks(study), tables.fits(study)
at_largest = fits[fits["N"] == study.counts[-1]]

# %% tags=["remove-input"]
full = at_largest[(at_largest.model == "all") & ~at_largest.lent]
full = full.groupby(["Experiment", "Seed"])[["r", "r_coarse"]].mean().dropna() > 0.8
Prose(f"""
{wording.everywhere(full.r_coarse, "Yes.", "In some conditions.", "Not as well as the paper says.")}
At N = {study.counts[-1]}, the rule's correlation with accuracy is above the paper's 0.8 in
{wording.share(full.r_coarse)} when we pool orientations coarsely, and in {full.r.sum()} on the
finer grid of the figures, where accuracies are noisier. These are means; the claims add intervals.
""")

# %% tags=["remove-input"]
wording.study_note("orientation/fig4", study)

# %% [markdown]
# ## (a) Accuracy outside the seed
#
# A row is a category of objects, and a column a seed. In a row with an arrow, the ten tested
# instances come from the second category and all others from the first. An empty panel is not run.
#
# Bars are means, and dots are runs. The dashed line is chance, which is higher in the rows with an
# arrow, where a network need only tell the ten apart. Diamonds are the authors' 2021 results, from
# full-size networks on ShapeNet objects and with seeds that were wider in $\beta$.

# %%
bars = layers.bars(layers.ALONG_N, "accuracy", "OoD accuracy", layers.BY_N, "authors")
text = "Bars of OoD accuracy by N, for each condition."
layers.panels(networks, text, *bars, layers.line("chance"))

# %% tags=["remove-input"]
means = (
    networks[~networks.lent]
    .groupby(["Experiment", "Seed", "N"])[["accuracy", "authors", "chance"]]
    .mean()
)
quoted = means.dropna()
Prose(f"""
{wording.growth(networks, "accuracy", "OoD accuracy")}
We are below the authors in
{wording.share(quoted.accuracy < quoted.authors, "bars that have a diamond")},
and below chance in {wording.share(means.accuracy < means.chance, "bars")}.
""")

# %% [markdown]
# The *gain* is the effect of $N$ in one number: accuracy at the largest $N$ less that at the
# smallest, within a repeat. Lines are 95% intervals of its mean; a single run borrows the spread of
# the repeated ones.

# %%
judge = Judge(study)
few, many = judge.ends(networks)
gains = many.assign(gain=many.accuracy - few.accuracy, authors=many.authors - few.authors)
layers.forest(gains.reset_index(), "gain", "Gain in OoD accuracy")

# %% [markdown]
# ## (b) The model
#
# We cut the cube of orientations into small boxes of equal volume, the *cubelets*, and the model
# gives each a value. A *null* is a model that should fail, and sets the baseline.
#
# Between an orientation $\theta$ and a seen one $\theta_s$ lies one turn, by an angle $\phi$ about
# an axis $\hat{e}$. With $\mathbf{c}$ the camera's axis, the *small-angle* and the *in-plane*
# component are the paper's Eqs. 1 and 2:
#
# $$
# A(\theta) = \max_{\theta_s} \, (1 - \phi / \pi)
# \qquad E(\theta) = \max_{\theta_s} \, | \mathbf{c} \cdot \hat{e} |
# $$
#
# Two *silhouette* components, $S_A$ and $S_E$, are the same for the seed seen from behind, where
# the outline is the same. Each component $x$ passes through a logistic function with weights of
# its own, and the model is their sum (Eqs. 3 and 4):
#
# $$
# f(\theta) = \sum_{x} \frac{1}{1 + e^{b (a - x^c)}}
# $$
#
# We fit the weights to maximise Pearson's r with the accuracy in a random half of the cubelets,
# and report r on the other half.

# %% tags=["remove-input"]
Prose(f"""
A cubelet holds {setup.sizes.test_views / setup.sizes.cubelets**3:.1f} test images on average.
Here is r at N = {study.counts[-1]} for three nulls, three parts of the model, and all of it.
""")

# %%
bars = layers.bars(layers.ALONG_MODELS, "r", "r", layers.BY_MODEL, "authors", "r_masked", "ceiling")
layers.panels(at_largest, "Bars of each model's r, for each condition.", *bars, layers.line(0.8))

# %% [markdown]
# Bars are means and dots are runs. Compare the white circles, not the bars, with the diamonds:
# both leave out the seed's own cubelets, and the diamonds are the authors' 2021 results, from
# full-size networks. The dashed line is the paper's 0.8. Short strokes estimate the most that any
# model could reach, given the noise in the accuracies: the square root of their split-half
# reliability. The estimate is noisy too, so a bar can pass it.

# %% tags=["remove-input"]
Prose(f"""
{wording.model_fit(at_largest)}

{wording.small_angle_lead(at_largest)}

{wording.r_beside_the_authors(at_largest)}
""")

# %% [markdown]
# If in-plane turns are what the fully-seen instances teach, that component alone should predict
# better as $N$ grows.

# %%
in_plane = fits[fits.model == "in_plane"]
bars = layers.bars(layers.ALONG_N, "r", "r, in-plane", layers.BY_N, "authors", "r_masked")
layers.panels(in_plane, "Bars of the in-plane component's r by N, for each condition.", *bars)

# %% tags=["remove-input"]
Prose(wording.growth(in_plane, "r", "the in-plane component's r"))

# %% [markdown]
# ## The paper's claims
#
# A claim whose id ends in *a* is the weaker form of the one before it: it asks about the mean over
# conditions, not about each. The confirmation judges r on cubelets twice as wide as the figures'.

# %% tags=["hide-input"]
what = "the gain in OoD accuracy"
gain = judge.contrast(what, many.accuracy, few.accuracy, transfer=False)
transferred = judge.contrast(what, many.accuracy, few.accuracy, transfer=True)

by_model = fits.pivot(index=[*tables.RUN, "N"], columns="model", values="r_judged").reset_index()
r, (first, last) = judge.largest(by_model), judge.ends(by_model)
nulls = {
    "the fully-seen accuracy as that null": r.fully_seen_accuracy,
    "an indicator of the seed as that null": r.seed_indicator,
}
nulls = {name: judge.measure("the in-distribution null's r", each) for name, each in nulls.items()}

# At this seed the silhouette components equal the other two, so nothing there can vary.
alike = {"seed": "alpha"}
silhouette = judge.measure(
    "what the silhouette components add to r", r["all"] - r.small_angle_in_plane, apart=alike
)
ablations = [
    judge.measure("the full model's r less the small-angle one's", r["all"] - r.small_angle),
    judge.measure("the full model's r less the in-plane one's", r["all"] - r.in_plane),
    silhouette,
]
lead = "the small-angle component's r less the in-plane one's", r.small_angle - r.in_plane
blocks = judge.measure(*lead, category="shepard_metzler", transfer=False)
vehicles = judge.measure(*lead, category=["airplane", "car"], transfer=False)
growth = judge.measure("the gain in the in-plane component's r", last.in_plane - first.in_plane)

judge.claims(
    Claim(
        "O9",
        "Figure 4a, §3.1",
        "OoD accuracy rises with N, for every seed and category.",
        gain.above(0),
    ),
    Claim(
        "O9a",
        "Figure 4a, §3.1",
        "On average, OoD accuracy rises with N.",
        gain.on_average().above(0),
    ),
    Claim(
        "O10",
        "Figure 4a",
        "OoD accuracy also rises with N when the tested instances are of another category.",
        transferred.above(0),
    ),
    Claim(
        "O11",
        "Figure 4b, §3.2",
        "The predictive model correlates with accuracy above 0.8 in every condition.",
        judge.measure("the full model's r", r["all"]).above(0.8),
        "r > 0.8",
    ),
    Claim(
        "O12",
        "Figure 4b",
        "The null models hardly correlate with accuracy.",
        every(
            judge.measure("the random null's r", r.random_uniform).within(0.2),
            under_readings({name: each.within(0.2) for name, each in nulls.items()}),
        ),
    ),
    Claim(
        "O13",
        "Figure 4b",
        "Each part of the predictive model predicts worse than the whole.",
        every(*(each.above(0) for each in ablations)),
    ),
    Claim(
        "O13a",
        "Figure 4b",
        "On average, each part of the predictive model predicts worse than the whole.",
        every(*(each.on_average().above(0) for each in ablations)),
    ),
    Claim(
        "O14",
        "§3.2",
        "For Shepard-Metzler objects, small turns predict accuracy better than in-plane turns.",
        blocks.above(0),
    ),
    Claim(
        "O14a",
        "§3.2",
        "On average over seeds, small turns are the better predictor for Shepard-Metzler objects.",
        blocks.on_average().above(0),
    ),
    Claim(
        "O15",
        "§3.2",
        "For airplanes and cars, in-plane turns predict accuracy better than small turns.",
        vehicles.below(0),
    ),
    Claim(
        "O15a",
        "§3.2",
        "On average, in-plane turns are the better predictor for airplanes and cars.",
        vehicles.on_average().below(0),
    ),
    Claim(
        "O16", "§3.2", "The silhouette components make little difference.", silhouette.within(0.05)
    ),
    Claim(
        "O16a",
        "§3.2",
        "On average, the silhouette components make little difference.",
        silhouette.on_average().within(0.05),
    ),
    Claim(
        "O17",
        "Figure 4b, §3.2",
        "The in-plane component predicts better as N grows.",
        growth.above(0),
    ),
    Claim(
        "O17a",
        "Figure 4b, §3.2",
        "On average, the in-plane component predicts better as N grows.",
        growth.on_average().above(0),
    ),
)

# %% [markdown]
# ## Provenance
#
# **The paper's figure** ([arXiv](https://arxiv.org/abs/2109.13445)) shows bars of OoD accuracy by
# $N$, of each model's r, and of the in-plane component's r by $N$, for four seeds and five
# choices of objects, with five repeats.
#
# **Deviations** that bear on this page:
# [objects and images](../deviations.ipynb#objects-and-images),
# [training and testing](../deviations.ipynb#training-and-testing),
# [the predictive model](../deviations.ipynb#the-predictive-model).
