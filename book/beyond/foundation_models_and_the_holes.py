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
from __future__ import annotations

from askew.parameters import (  # isort: skip
    AnyNetwork, Count, FullySeen, ImageSize, Index, Optional, Scale, TestViews, check,
)  # fmt: skip

scale: Scale = "small"
backbones: list[AnyNetwork] = [
    "vit_small_patch14_dinov2.lvd142m",
    "deit_small_patch16_224.fb_in1k",
    "resnet18.tv_in1k",
]
fully_seen: list[FullySeen] = [10, 20, 30, 40]  # N
random_seed: Index = 0
repeats: Optional[Count] = None  # of the readouts
epochs: Optional[Count] = None  # of the readouts
image_size: Optional[ImageSize] = None  # in pixels, for the backbones
views_per_instance: Optional[Count] = None  # the readouts' training images
test_views: Optional[TestViews] = None  # of the ten tested instances together
train_readouts: bool = False  # also make the runs that are not published, which downloads weights

# %% tags=["runs", "hide-input"]
from dataclasses import replace

from askew.orientation.setup import Condition, Setup
from askew.orientation.study import Study
from askew.runs import store

check(globals())
usual = {"repeats": 2 if scale == "smoke" else 5}
if scale == "small":
    usual |= {"image_size": 112, "views_per_instance": 1000, "test_views": 5000}
given = {
    "repeats": repeats,
    "image_size": image_size,
    "views_per_instance": views_per_instance,
    "test_views": test_views,
}
sizes = {name: value or usual.get(name) for name, value in given.items()}
setup = Setup(scale, random_seed, epochs=epochs, probe="linear", **sizes)

studies = {}
for backbone in backbones:
    study = Study(replace(setup, architecture=backbone), [Condition()], fully_seen, whole_grid=True)
    planned = [each.whole for each in study.runs]
    if store.drawn(planned, train_readouts) == planned:
        studies[backbone] = study
reference = Study(Setup(scale), [Condition()], fully_seen)  # Figure 3's networks
runs = [spec for each in [*studies.values(), reference] for spec in each.specs()]

# %% tags=["remove-input"]
import pandas as pd

from askew.claims.claim import Claim
from askew.claims.measure import Design, measure
from askew.metrics import zones
from askew.orientation import wording
from askew.orientation.charts import heatmaps, layers
from askew.page import Prose, Table, with_runs
from askew.prose import listed, span
from askew.trainers.networks.architectures import title

named = {f"Frozen {title(name)}": study for name, study in studies.items()}
named["Figure 3's network"] = reference
networks = pd.concat(study.table("zones").assign(Experiment=name) for name, study in named.items())
readouts = networks[networks.probe == "linear"].set_index(["Experiment", "undertrained", "repeat"])
few, many = (readouts[readouts.fully_seen == n] for n in (min(fully_seen), max(fully_seen)))
mean = many.mean(numeric_only=True)
is_published = len(studies) == 3 and not (train_readouts or any(given.values()))
reference.reading(
    f"""
**We can't tell: our linear readouts are too weak, and fail at nearly every new pose.** They name a
fully-seen airplane in {mean.fully_seen_accuracy:.0%} of new images, under our bar of 95%. They name
a tested one in {mean.holes:.1%} of the pictures of an unseen side, but also in only {mean.band:.1%}
of the new poses that rotate a seen picture. Both are below chance. They succeed only close to the
poses that they saw, where they score {mean.near:.0%}.
""",
    given=is_published and max(mean.holes, mean.band) < mean.chance < mean.near,
)

# %% tags=["remove-input"]
note = wording.scale_note(
    setup, [each.run for study in studies.values() for each in study.runs]
).text
if missing := [title(each) for each in backbones if each not in studies]:
    note += f" **Not run: {listed(missing)}.** Add `-p train_readouts=true` for that."
Prose(note)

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
means = networks.groupby(["Experiment", "fully_seen"], sort=False)[list(columns)].mean()
shown = means.rename(columns=columns).reset_index(names=["Network", "N"])
numbers = with_runs(means.reset_index(), networks, "Experiment", "fully_seen")
Table(shown, numbers=numbers.rename(columns={"Experiment": "Network"}))

# %% tags=["remove-input"]
learned = many.groupby("Experiment").fully_seen_accuracy.mean()
reference.reading(
    f"""
At N = {max(fully_seen)}, the readouts reach {span(learned)} on their fully-seen airplanes, and our
bar for having learned the task is 0.95. A weak readout may hide a figure 8 and a rise with N. So we
can't conclude that the paper's effect needs features to be learned. The pretrained network of
[Figure S4](../orientation/figS4_pretraining_and_rotation.ipynb), which is trained further, is
better evidence that pretraining leaves the holes.
""",
    given=is_published and learned.max() < 0.95,
)

# %% [markdown]
# ## Where the errors lie
#
# In Figure 3, the band draws a figure 8 around the two holes.

# %%
ends = {min(fully_seen), max(fully_seen)}
rows = {
    name: [each for each in study.networks if each.run.fully_seen in ends]
    for name, study in named.items()
}
heatmaps.by_experiment(rows, reference.cube)

# %% [markdown]
# ## Do more fully-seen airplanes help?
#
# Bars are means, and the dashed line is chance. Dots are runs, which are red where a network of
# that panel is under our bar.

# %%
bars = layers.bars(layers.ALONG_N, "accuracy", "OoD accuracy", layers.BY_N)
layers.panels(networks, "OoD accuracy by N, for each network.", *bars, layers.line("chance"))

# %% tags=["remove-input"]
before, after = (each.groupby("Experiment").accuracy.mean() for each in (few, many))
reference.reading(
    f"""
With these readouts they don't. Accuracy outside the seed falls for every backbone, on average from
{before.mean():.1%} at N = {min(fully_seen)} to {after.mean():.1%} at N = {max(fully_seen)}. The
network that learns its own features moves the other way.
""",
    given=is_published and (after < before).all(),
)

# %% [markdown]
# ## Our claims
#
# We fixed these tests before any readout of this study was trained, knowing one earlier trial of
# DINOv2-S with fewer views. It had holes, no figure 8 and no rise. Intervals are over repeats,
# which draw other airplanes to test and share their images and features. F1 was at first exempt
# from our bar for having learned the task. It no longer is.

# %% tags=["hide-input"]
judged = many[:0] if missing else many  # no claim is judged until every backbone is in
design = Design(sources=lambda keys: named[keys["Experiment"]].sources({}))
blind = measure(
    "accuracy in the holes, as a share of that on the fully-seen instances,",
    judged.holes / judged.fully_seen_accuracy,
    design=design,
).below(0.1)
figure_8 = measure(
    f"accuracy in the band, minus {zones.MARGIN} times the larger of chance and that in the holes,",
    judged.band - zones.MARGIN * judged[["holes", "chance"]].max(axis=1),
    design=design,
).above(0)
gain = judged.accuracy - few.accuracy.reindex(judged.index)
rises = measure(
    "the gain in OoD accuracy, from the smallest N to the largest,",
    gain if len(fully_seen) > 1 else gain[:0],
    design=design,
).above(0)

frozen = listed(map(title, backbones))
reference.claims(
    Claim("F1", "", "A frozen backbone fails where an airplane shows an unseen side.", blind),
    Claim(
        "F2", "", "A frozen backbone succeeds at in-plane turns of the seen orientations.", figure_8
    ),
    Claim(
        "F3", "", "A frozen backbone does better, the more airplanes its readout sees fully.", rises
    ),
    evidence=f"generated airplanes at {setup.sizes.image_size} px, with {frozen} frozen",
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
