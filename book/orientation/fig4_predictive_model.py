# %% [markdown]
# # Figure 4: Can a simple rule predict the pattern?
#
# The heatmaps of [Figure 3](fig3_accuracy_heatmaps.ipynb) suggest two rules: a network recognises
# an object in orientations *near* a seen one, and in those that are a seen one *turned in the
# image plane*. The paper makes a model of them. It claims that the model correlates with accuracy
# above 0.8 in every condition, and that the in-plane part is what grows with $N$.

# %% tags=["parameters", "hide-input"]
from __future__ import annotations

from askew.parameters import (  # isort: skip
    AnyNetwork, Axis, Count, Cubelets, FullySeen, ImageSize, Index, Instances, MethodName, Objects,
    Optional, Probe, Scale, Seed, SilhouetteAxis, TestViews, check,
)  # fmt: skip

scale: Scale = "small"
category: Optional[Objects] = None  # only these objects, such as a folder of meshes
up: Axis = "+y"  # in a folder's mesh files
forward: Axis = "-z"  # likewise
instances: Optional[Instances] = None  # how many of a folder's meshes to take
seed: Optional[Seed] = None  # only these seen orientations
architecture: Optional[AnyNetwork] = None
pretrained: bool = False  # start from its ImageNet weights
probe: Probe = "none"  # linear: keep those weights frozen, and train only a readout
fully_seen: list[FullySeen] = [10, 20, 30, 40]  # N
random_seed: Index = 0
repeats: Optional[Count] = None
epochs: Optional[Count] = None
method: Optional[MethodName] = None  # your own loss
image_size: Optional[ImageSize] = None  # in pixels
views_per_instance: Optional[Count] = None  # training images
test_views: Optional[TestViews] = None  # of all tested instances; over 50000 retrains
cubelets: Optional[Cubelets] = None  # along each side of the cube
silhouette_axis: SilhouetteAxis = "z"  # z: the authors' code; x: their text
whole_grid: bool = False  # also train the experiments that the scale leaves out

# %% tags=["runs", "hide-input"]
from askew.orientation.setup import Setup
from askew.orientation.study import Study

setup = Setup.of(check(globals()))
study = Study(
    setup, ["categories", "transfers"], fully_seen, category=category, seed=seed,
    whole_grid=whole_grid, silhouette_axis=silhouette_axis,
)  # fmt: skip
runs = study.specs("fit")

# %% tags=["remove-input"]
import altair as alt

from askew import colours
from askew.claims.claim import Claim
from askew.claims.findings import under_readings
from askew.metrics.intervals import Estimate, Spread
from askew.orientation.charts import layers
from askew.page import described, labelled_bars, rounded, with_runs
from askew.prose import span

networks, fits = study.table(), study.table("fit")
at_largest = fits[fits.fully_seen == study.counts[-1]]
means = at_largest.groupby(["model", "Experiment", "Seed"]).mean(numeric_only=True)
full, indicator = means.query("model == 'all'"), means.query("model == 'seed_indicator'")
is_whole = not (category or seed) and study.counts == [10, 20, 30, 40]
study.reading(
    f"""
**Yes, though not always as well as the paper says.** Outside the seed, the rule correlates
{span(full.r_masked)} with accuracy over the paper's {len(full)} conditions. Part of what it misses
is noise. With orientations pooled more coarsely and the seed left in, which is how we test the
paper's bar of 0.8, it reaches {span(full.r_coarse)}.
""",
    given=is_whole and full.r_masked.min() > 0.7 and full.r_coarse.min() > 0.8,
)

# %% tags=["remove-input"]
study.note("orientation/fig4")

# %% [markdown]
# ## (a) Accuracy outside the seed
#
# A row is a category of objects, and a column a seed. In a row with an arrow, the ten tested
# instances come from the second category and all others from the first.
#
# Bars are means, and dots are runs. The dashed line is chance, which is higher in the rows with an
# arrow, where a network need only tell the ten apart. Diamonds are the authors' 2021 results, from
# full-size networks on ShapeNet objects and with seeds that were wider in $\beta$.

# %%
bars = layers.bars(layers.ALONG_N, "accuracy", "OoD accuracy", layers.BY_N, "authors")
text = "Bars of OoD accuracy by N, for each condition."
layers.panels(networks, text, *bars, layers.line("chance"))

# %% [markdown]
# The *gain* is the effect of $N$ in one number: accuracy at the largest $N$ minus that at the
# smallest, within a repeat. Lines are 95% intervals of its mean over all runs, and a single run
# borrows the spread of the repeated ones. The claims below count only the confirmation's runs.

# %% tags=["hide-input"]
drawn = layers.drawn(networks).assign(condition=networks.Experiment + " at " + networks.Seed)
drawn = drawn.set_index(["condition", "stage", "repeat"])
few, many = (drawn[count == drawn.fully_seen] for count in (study.counts[0], study.counts[-1]))
few = few.reindex(many.index)
gains = many.assign(gain=many.accuracy - few.accuracy, smallest_run=few.run, largest_run=many.run)
gains = gains.assign(authors=many.authors - few.authors).dropna(subset="gain")

data = rounded(gains.reset_index(), 3)
by_condition = data.groupby("condition", sort=False).gain.agg(list)
ends = by_condition.map(lambda each: Estimate.of(each, Spread.pooled(by_condition)).ends)
data["low"], data["high"] = (rounded(data.condition.map(ends.str[end]), 3) for end in (0, 1))
about = ["condition", "stage", "repeat", "smallest_run", "largest_run"]
data = data[[*about, "gain", "low", "high", "authors"]]

y = alt.Y("condition:N", sort=list(by_condition.index), title=None).axis(labelLimit=240)
base = alt.Chart(data, width=260, height=alt.Step(19)).encode(y)
chart = alt.layer(
    alt.Chart(data[:1]).mark_rule(color="grey").encode(x=alt.datum(0)),
    base.mark_rule(strokeWidth=2, color=colours.IN_PLANE).encode(
        x=alt.X("mean(low):Q", title="Gain in OoD accuracy"), x2="mean(high):Q"
    ),
    base.mark_tick(thickness=2, color=colours.IN_PLANE).encode(x="mean(gain):Q"),
    layers.staged(base)
    .mark_circle(size=14, color="black")
    .encode(layers.BY_STAGE, x="gain:Q", tooltip=["condition", "stage", "repeat", "gain:Q"]),
    layers.marks(base, "authors", along="x"),
).configure_legend(orient="bottom", direction="vertical")
described(chart, "The gain in OoD accuracy, with its interval, for each condition.", data)

# %% tags=["remove-input"]
own = gains[gains.category == gains.tested_category].groupby(["seed", "category"]).gain.mean()
at = own.groupby("seed").mean().reindex(["alpha", "gamma", "beta", "alpha_prime"])
study.reading(
    f"""
More fully-seen objects help where the seed leaves in-plane turns to learn. Over the three
categories, the gain is {at.alpha:.2f} at α̂ and {at.gamma:.2f} at γ̂. The other two seeds already
turn in the image plane, and gain {at.beta:.2f} at β̂ and {at.alpha_prime:z.2f} at α̂′. We grouped
the seeds in this way after seeing the runs.
""",
    given=is_whole and min(at.alpha, at.gamma) > 1.5 * max(at.beta, at.alpha_prime),
)

# %% [markdown]
# ## (b) The model
#
# We cut the cube of orientations into small boxes of equal volume, the *cubelets*, and the model
# gives each a value. A *null* is a model that should fail, and sets the baseline. Ours are random
# numbers, the fully-seen instances' accuracy, and a map that is 1 in the seed and 0 elsewhere.
#
# Between an orientation $\theta$ and a seen one $\theta_s$ lies one turn, by an angle $\phi$ about
# an axis $\hat{e}$. With $\mathbf{c}$ the camera's axis, the *small-angle* and the *in-plane*
# component are the paper's [Eqs. 1 and 2](#askew.metrics.components.closeness):
#
# $$
# A(\theta) = \max_{\theta_s} \, (1 - \phi / \pi)
# \qquad E(\theta) = \max_{\theta_s} \, | \mathbf{c} \cdot \hat{e} |
# $$
#
# Two *silhouette* components, $S_A$ and $S_E$, are the same for the seed seen from behind, where
# the outline is the same. Each component $x$ passes through a logistic function with weights $a$,
# $b$ and $c$ of its own, and the model is their sum ([Eqs. 3 and
# 4](#askew.metrics.predictive.predict)):
#
# $$
# f(\theta) = \sum_{x} \frac{1}{1 + e^{b (a - x^c)}}
# $$
#
# We fit the weights to maximise Pearson's r with the accuracy in a random half of the cubelets,
# and report r on the other half.
# Here it is at the largest $N$, for three nulls, three parts of the model, and all of it.

# %% tags=["hide-input"]
judged = study.largest("fit").query("not lent").reset_index()
by_condition = judged.groupby(["Model", "Experiment", "Seed"], sort=False).r_coarse.mean()
table = (
    by_condition.groupby("Model", sort=False).mean().rename_axis("label").reset_index(name="mean")
)
fills = layers.BY_MODEL["scale"]["range"]
labelled_bars(with_runs(table, judged), "Each model's mean r with accuracy.", fills, ".2f")

# %% [markdown]
# *The r that the claims test: on coarse cubelets with the seed left in, as a mean over the
# conditions. The paper's own figure follows, with a panel for each condition and finer cubelets.*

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
random = means.query("model == 'random_uniform'").r
study.reading(
    f"""
On these finer cubelets, with the seed left in, the full model reaches {span(full.r)}, close to the
{span(full.ceiling)} that noise allows. Random numbers give {span(random)}. But merely knowing where
the seed is gives {span(indicator.r)}, and on the coarse cubelets {span(indicator.r_coarse)}. So an
r that includes the seed flatters the model.
""",
    given=is_whole and (full.ceiling - full.r).max() < 0.1 and indicator.r_coarse.min() > 0.3,
)

# %% tags=["remove-input"]
vehicles = at_largest.query("category in ['airplane', 'car'] and not transfer")
parts = vehicles.groupby(["model", "category", "seed"]).mean(numeric_only=True)
near, turned = (parts.query("model == @name").droplevel(0) for name in ("small_angle", "in_plane"))
lead = near - turned
elsewhere = lead.query("seed != 'alpha'").r_coarse.mean()
study.reading(
    f"""
For airplanes and cars, the paper ranks the in-plane component above the small-angle one. On our
coarse cubelets the small-angle one leads, by {lead.r_coarse.mean():.2f} in r, so that claim fails
below. The lead comes from one seed: it is {lead.query("seed == 'alpha'").r_coarse.mean():.2f} at α̂
and {elsewhere:z.2f} at the others. On the figure's cubelets and without the seed, it is only
{lead.r_masked.mean():z.2f}, and for the authors it is {lead.authors.mean():z.2f}.
""",
    given=is_whole and lead.r_coarse.mean() > max(0.05, lead.r_masked.mean(), 3 * elsewhere),
)

# %% [markdown]
# If in-plane turns are what the fully-seen instances teach, that component alone should predict
# better as $N$ grows.

# %%
in_plane = fits[fits.model == "in_plane"]
bars = layers.bars(layers.ALONG_N, "r", "r, in-plane", layers.BY_N, "authors", "r_masked")
layers.panels(in_plane, "Bars of the in-plane component's r by N, for each condition.", *bars)

# %% tags=["remove-input"]
by_count = in_plane.groupby("fully_seen").r.mean().reindex([10, 40])
study.reading(
    f"""
On average it does: on these cubelets and over all runs, its r goes from {by_count[10]:.2f} at
N = 10 to {by_count[40]:.2f} at N = 40.
""",
    given=is_whole and by_count[40] > by_count[10] + 0.05,
)

# %% [markdown]
# ## The paper's claims
#
# A claim whose id ends in *a* is the weaker form of the one before it: it asks about the mean over
# conditions, not about each. Claims judge r on the coarse cubelets, which are twice as wide as the
# figures'.

# %% tags=["hide-input"]
few, many = study.ends()
gain = study.contrast("the gain in OoD accuracy", many.accuracy, few.accuracy, transfer=False)
transferred = study.contrast("the gain in OoD accuracy", many.accuracy, few.accuracy, transfer=True)

last = study.largest("fit")
r = {model: last[last.model == model].r_coarse for model in fits.model.unique()}
nulls = {
    "the fully-seen accuracy as that null": r["fully_seen_accuracy"],
    "an indicator of the seed as that null": r["seed_indicator"],
}
nulls = {name: study.measure("the in-distribution null's r", each) for name, each in nulls.items()}

# At the seed α̂ the silhouette components equal the other two, so nothing there can vary.
silhouette = study.measure(
    "what the silhouette components add to r",
    r["all"] - r["small_angle_in_plane"],
    apart={"seed": "alpha"},
)
ablations = [
    study.measure("the full model's r minus the small-angle one's", r["all"] - r["small_angle"]),
    study.measure("the full model's r minus the in-plane one's", r["all"] - r["in_plane"]),
    silhouette,
]
lead = "the small-angle component's r minus the in-plane one's", r["small_angle"] - r["in_plane"]
blocks = study.measure(*lead, category="shepard_metzler", transfer=False)
vehicles = study.measure(*lead, category=["airplane", "car"], transfer=False)
few, many = (each[each.model == "in_plane"] for each in study.ends("fit"))
growth = study.measure("the gain in the in-plane component's r", many.r_coarse - few.r_coarse)

study.claims(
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
        study.measure("the full model's r", r["all"]).above(0.8, papers=True),
        "r > 0.8",
    ),
    Claim(
        "O12",
        "Figure 4b",
        "The null models hardly correlate with accuracy.",
        [
            study.measure("the random null's r", r["random_uniform"]).within(0.2),
            under_readings({name: each.within(0.2) for name, each in nulls.items()}),
        ],
    ),
    Claim(
        "O13",
        "Figure 4b",
        "Each part of the predictive model predicts worse than the whole.",
        [each.above(0) for each in ablations],
    ),
    Claim(
        "O13a",
        "Figure 4b",
        "On average, each part of the predictive model predicts worse than the whole.",
        [each.on_average().above(0) for each in ablations],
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
