# %% [markdown]
# # Which moves tolerance more, the architecture or the recipe?
#
# The perspective paper credits a network's tolerance to its architecture. Our other chapters test
# that on narrow stand-ins. Here we take the networks that it names, as their makers released them,
# and show them ImageNet photographs at 224 px under the same four distortions. ResNet-50 comes
# twice: trained with crops and flips only, and with a modern *recipe* of stronger augmentation.
# *Tolerance* is the accuracy under distortion, as a share of that without it.

# %% tags=["parameters", "hide-input"]
from askew import parameters as allowed

scale: allowed.Scale = "small"
images: str | None = None  # a folder of photographs, with a subfolder for each WordNet id
evaluate: bool = False  # also test the checkpoints that are not published, which needs images

# %% tags=["runs", "hide-input"]
from askew.perspective import released
from askew.runs.store import is_published

photographs = released.photographs(images)
every = {name: released.tests(name, photographs, scale=scale) for name in released.CHECKPOINTS}
runs = [
    run
    for own in every.values()
    for run in own
    if evaluate or images or (scale != "smoke" and is_published(run))
]
tested = {name: own for name, own in every.items() if set(own) <= set(runs)}

# %% tags=["remove-input"]
import numpy as np

from askew.claims.claim import Claim, Claims
from askew.claims.findings import Measure
from askew.metrics.intervals import Estimate
from askew.page import Prose, Table
from askew.perspective.released import CHECKPOINTS, charts, tables
from askew.prose import listed, scale_heading
from askew.runs import local

# %% tags=["hide-input"]
records = local.load(runs)
right = {name: tables.correct(own, records) for name, own in tested.items()}
tolerance = {name: tables.tolerance_by_image(each) for name, each in right.items()}
plain, modern, *others, _ = CHECKPOINTS


def change(name: str) -> np.ndarray:
    """How far a network is from the modern ResNet-50. There is a value for each image."""
    difference = tolerance[name] - tolerance[modern]
    return difference * np.sign(difference.mean())


ready = others if {plain, modern, *others} <= set(tested) else []
lead = Measure(
    "the change in tolerance from the recipe, less that from the architecture,",
    {CHECKPOINTS[name]: list(change(plain) - change(name)) for name in ready},
).above(0)

# %% tags=["remove-input"]
answer = "**Not known yet.** We have not run all of the released networks that would tell."
if ready:
    moves = (f"{Estimate.of(list(change(name)))} for {CHECKPOINTS[name]}" for name in ready)
    answer = (
        f"{lead.answer('The recipe.', 'The architecture, at least for one of them.')} Changing "
        f"ResNet-50's recipe moves its tolerance by {Estimate.of(list(change(plain)))}. Changing "
        f"the architecture moves it by {listed(moves)}. These are 95% intervals over images."
    )
Prose(answer)

# %% tags=["remove-input"]
missing = [title for name, title in CHECKPOINTS.items() if name not in tested]
Prose(
    f"{scale_heading(scale)}The networks are full-size, and are tested on {photographs.count:,} "
    "photographs." + f" **Not run: {'; '.join(missing)}.**" * bool(missing)
)

# %% [markdown]
# Each change starts from the modern ResNet-50. The other architectures are the three that learned
# from the same images, with modern recipes of their own. ViT-B/16 saw many more images.
#
# A released network mixes innate and learned tolerance, so this can't replace the study of both
# regimes. But these are what a practitioner chooses from.
#
# ## Tolerance by distortion
#
# Each value is a mean over the five severities above 0. Whiskers are 95% intervals over images.
# They leave out how much another training of the same network would differ.

# %%
named = {CHECKPOINTS[name]: each for name, each in right.items()}
summary = tables.summary(named)
charts.tolerances(summary)

# %%
wide = summary.pivot(index=["network", "a0"], columns="distortion", values="tolerance")
wide = wide.reindex(columns=list(charts.DISTORTIONS)).rename(columns=charts.DISTORTIONS)
wide = wide.sort_values("All four", ascending=False).rename_axis(columns=None)
table = wide.reset_index(names=["Network", "Undistorted accuracy"])
Table(table) if tested else Prose("")

# %% tags=["remove-input"]
reading, overall = "", table.set_index("Network")["All four"].dropna()
if len(overall):
    by_kind = wide.drop(columns="All four").mean()
    reading = (
        f"Over all four distortions, tolerance runs from {overall.min():.2f} ({overall.idxmin()}) "
        f"to {overall.max():.2f} ({overall.idxmax()}). The networks keep the least under the "
        f"{by_kind.idxmin().lower()} distortion, {by_kind.min():.2f} on average, and the most "
        f"under the {by_kind.idxmax().lower()} one, {by_kind.max():.2f}."
    )
Prose(reading)

# %% [markdown]
# ## Accuracy by severity

# %%
curves = tables.curves(named)
charts.by_severity(curves)

# %% tags=["remove-input"]
reading = ""
if tested:
    means = curves.groupby(["distortion", "severity"]).accuracy.mean()
    kind, severity = means.idxmin()
    reading = (
        f"The networks' mean accuracy is {means[kind, 0]:.2f} on undistorted images. It is lowest, "
        f"{means.min():.2f}, at severity {severity:g} of the {charts.DISTORTIONS[kind].lower()} "
        "distortion."
    )
Prose(reading)

# %% [markdown]
# ## Our claim
#
# We fixed this test before these runs, knowing a trial of three conditions on 96 images. There the
# recipe mattered about as much as the architecture.

# %% tags=["hide-input"]
Claims(
    scale,
    f"{photographs.count:,} photographs at 224 px, with released checkpoints",
    Claim("R1", "", "A ResNet-50's recipe moves its tolerance more than its architecture.", lead),
)

# %% [markdown]
# ## Provenance
#
# **The perspective paper** has no such figure. It also names MLP-Mixer-B, whose checkpoint we could
# not download. The nearest earlier work is ImageNet-PD, a benchmark of distorted ImageNet images by
# [Chhipa et al. (2024)](https://arxiv.org/abs/2405.02296).
#
# The photographs and their labels are [ImageNet's](https://www.image-net.org) (ILSVRC 2012), and
# may not be shown here. Ours are a random 500 of the 1,300 validation images in VeriSilicon's
# `acuity-dataset`, which come scaled to 227 px. They are easier than ImageNet as a whole, so
# compare tolerances and not accuracies. Each record of undistorted answers lists their file names.
# To test a network of your own, use `./run tolerance`.
#
# **Deviations** that bear on this page: [the warp](../deviations.ipynb#the-warp).
