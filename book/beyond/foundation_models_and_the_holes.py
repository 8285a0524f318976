# %% [markdown]
# # Do foundation models have the holes?
#
# The orientation paper's networks learn everything from pictures of 50 objects, and then fail
# where an object shows a side that they never saw: the *holes* of
# [Figure 3](../orientation/fig3_accuracy_heatmaps.ipynb). A network that was trained on millions of
# photographs might not. So we freeze three such *backbones*, and train only a linear *readout* that
# names the airplane from a backbone's features.
#
# DINOv2-S learned without labels. DeiT-S is a transformer of the same size, and ResNet-18 is the
# paper's own convolutional network; both learned ImageNet's classes.

# %% tags=["parameters", "hide-input"]
from askew import parameters as allowed

scale: allowed.Scale = "small"
backbones: list[allowed.AnyNetwork] = [
    "vit_small_patch14_dinov2.lvd142m",
    "deit_small_patch16_224.fb_in1k",
    "resnet18.tv_in1k",
]
fully_seen: list[allowed.FullySeen] = [10, 20, 30, 40]  # N
random_seed: allowed.Index = 0
repeats: allowed.Count | None = None  # of the readouts
epochs: allowed.Count | None = None  # of the readouts
image_size: allowed.ImageSize | None = None  # in pixels, for the backbones
views_per_instance: allowed.Count | None = None  # the readouts' training images
test_views: allowed.TestViews | None = None  # of the ten tested instances together
train_readouts: bool = False  # also make the runs that are not published, which downloads weights

# %% tags=["runs", "hide-input"]
from askew.orientation import backbones as frozen
from askew.orientation.setup import Setup
from askew.orientation.study import AIRPLANES, Study

setup = frozen.setup(
    scale, random_seed=random_seed, repeats=repeats, epochs=epochs, image_size=image_size,
    views_per_instance=views_per_instance, test_views=test_views,
)  # fmt: skip
studies = frozen.studies(setup, backbones, fully_seen, train_readouts)
reference = Study(Setup(scale), [AIRPLANES], fully_seen)  # Figure 3's networks
runs = [spec for each in [*studies.values(), reference] for spec in each.predictions]

# %% tags=["remove-input"]
import pandas as pd

from askew.claims.claim import Claim, Claims
from askew.claims.measure import measure
from askew.metrics.cube import Cube
from askew.metrics.zones import MARGIN
from askew.orientation import tables, wording
from askew.orientation.charts import heatmaps, layers
from askew.orientation.specs import CONVERGED
from askew.page import Prose, Table
from askew.prose import listed, scale_heading
from askew.trainers.networks.architectures import title

missing, sizes = [title(each) for each in backbones if each not in studies], setup.sizes

# %% tags=["hide-input"]
# A row for each readout, and for each of Figure 3's networks.
named = {f"Frozen {title(name)}": study for name, study in studies.items()}
named["Figure 3's network"] = reference
networks = pd.concat(
    tables.networks(study, zones=True).query("not lent").assign(Experiment=name)
    for name, study in named.items()
)
readouts = networks[networks.Experiment != "Figure 3's network"]
readouts = readouts.set_index(["Experiment", "undertrained", "repeat"])
few, many = (readouts[count == readouts.N] for count in (min(fully_seen), max(fully_seen)))

# No claim is judged until every backbone is in.
judged = many[: 0 if missing else None]
blind = measure(
    "accuracy in the holes, as a share of that on the fully-seen instances,",
    (judged.holes / judged.fully_seen_accuracy).droplevel("undertrained"),
).below(0.1)
figure_8 = measure(
    f"accuracy in the band, less {MARGIN} times that in the holes or {MARGIN} times chance,",
    judged.band - MARGIN * judged[["holes", "chance"]].max(axis=1),
).above(0)
gain = judged.accuracy - few.accuracy.reindex(judged.index)
rises = measure(
    "the gain in OoD accuracy, from the smallest N to the largest,",
    gain[: None if len(fully_seen) > 1 else 0],
).above(0)

# %% tags=["remove-input"]
opening = blind.answer("Yes, under a linear readout.", "Not all of them.")
if missing:
    opening = f"**Not known yet.** We have no runs of {listed(missing)}."
found = (
    f" With {max(fully_seen)} airplanes seen from every side, the readouts of "
    f"{listed(map(title, studies))} name those in {many.fully_seen_accuracy.mean():.0%} of new "
    f"images. They name the tested airplanes in {many.holes.mean():.1%} where these show an unseen "
    f"side, and in {many.band.mean():.1%} where the picture is a seen one, turned. Made to choose "
    f"among the ten tested airplanes, they are right in {many.holes_among_tested.mean():.0%} of "
    "the images of an unseen side; a guess is right in 10%."
)
Prose(opening + found * bool(studies))

# %% tags=["remove-input"]
Prose(
    f"{scale_heading(scale)}A backbone sees airplanes at seed α̂ and {sizes.image_size} px. Its "
    f"readout trains on {sizes.views_per_instance:,} views of each, in {setup.repeats} repeats."
    + f" **Not run: {listed(missing)}.** Add `-p train_readouts=true` for that."
    * bool(missing)
)

# %% [markdown]
# ## How well does each readout know its airplanes?
#
# A network that can't tell the fully-seen airplanes apart can't show the paper's effect, so read
# that column first. The *band* holds the seen pictures, turned in the image plane. The last column
# lets the network choose among the ten tested airplanes only, where chance is 0.10. All are means
# over repeats.

# %%
columns = {
    "fully_seen_accuracy": "Fully seen",
    "accuracy": "OoD",
    "near": "Near the seed",
    "band": "Band",
    "holes": "Holes",
    "holes_among_tested": "Holes, among the tested",
}
means = networks.groupby(["Experiment", "N"], sort=False)[list(columns)].mean()
Table(means.rename(columns=columns).reset_index(names=["Network", "N"]))

# %% tags=["remove-input"]
weak = readouts.groupby("Experiment", sort=False).fully_seen_accuracy.min()
weak = [
    f"{value:.2f} for the {name[0].lower()}{name[1:]}"
    for name, value in weak[weak < CONVERGED].items()
]
caution = (
    f"Some readouts stay under our bar of {CONVERGED} on the fully-seen airplanes. The lowest "
    f"score is {listed(weak)}. A weak readout may hide a figure 8 and a rise with N. So where it "
    "shows neither, we can't conclude that the paper's effect needs features to be learned."
)
Prose(caution if weak else f"No readout is under our bar of {CONVERGED}." * bool(studies))

# %% [markdown]
# ## Where the errors lie
#
# In Figure 3, the band draws a figure 8 around the two holes.

# %%
ends = {min(fully_seen), max(fully_seen)}
results = {
    name: tables.load([spec for spec in study.predictions if spec.run.fully_seen in ends])
    for name, study in named.items()
}
heatmaps.by_experiment(results, Cube(sizes.cubelets))

# %% [markdown]
# ## Do more fully-seen airplanes help?
#
# Bars are means, and the dashed line is chance. Dots are runs, which are red where a network of
# that panel is under our bar.

# %%
bars = layers.bars(layers.ALONG_N, "accuracy", "OoD accuracy", layers.BY_N)
layers.panels(networks, "OoD accuracy by N, for each network.", *bars, layers.line("chance"))

# %% tags=["remove-input"]
trends = means.accuracy.unstack(0, sort=False).items()
Prose(
    "\n".join(
        f"- *{name}:* OoD accuracy {wording.by_count(each.dropna())}." for name, each in trends
    )
)

# %% [markdown]
# ## Our claims
#
# We fixed these tests before any readout of this study was trained, knowing one earlier trial of
# DINOv2-S with fewer views. It had holes, no figure 8 and no rise. Intervals are over repeats,
# which draw other airplanes to test and share their images and features.

# %% tags=["hide-input"]
Claims(
    scale,
    f"generated airplanes at {sizes.image_size} px, with {listed(map(title, backbones))} frozen",
    Claim("F1", "", "A frozen backbone fails where an airplane shows an unseen side.", blind),
    Claim("F2", "", "It succeeds at in-plane turns of the seen orientations.", figure_8),
    Claim("F3", "", "It does better, the more airplanes its readout sees fully.", rises),
)

# %% [markdown]
# ## Provenance
#
# **The orientation paper** has no such figure; its pretrained ResNet-18 is trained further, in
# [Figure S4](../orientation/figS4_pretraining_and_rotation.ipynb).
# [Abbas and Deny (2023)](https://arxiv.org/abs/2207.08034) measured how much accuracy 38 released
# classifiers lose in unusual poses. We ask in which poses the errors lie. The checkpoints are
# timm's, and each was trained on colour photographs of 224 px or more.
#
# **Deviations** that bear on this page:
# [objects and images](../deviations.ipynb#objects-and-images),
# [training and testing](../deviations.ipynb#training-and-testing).
