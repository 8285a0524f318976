# %% [markdown]
# # Figure S4: Do pretraining or rotated images help?
#
# Two controls, on airplanes. The first starts from a full ResNet-18 that was trained on ImageNet
# (torchvision's, which timm calls `resnet18.tv_in1k`), and we set the same network from scratch
# beside it. The paper reports little change. The second turns every training image by a random
# angle, which hands the network the in-plane turns that it otherwise has to infer. The paper
# reports that these then score highly.

# %% tags=["parameters", "hide-input"]
from askew import parameters as allowed

scale: allowed.Scale = "small"
seed: allowed.Seed = "alpha"  # the seen orientations
fully_seen: list[allowed.FullySeen] = [10, 20, 30, 40]  # N
random_seed: allowed.Index = 0
repeats: allowed.Count | None = None
epochs: allowed.Count | None = None
cubelets: allowed.Cubelets | None = None  # along each side of the cube
whole_grid: bool = False  # also train the experiments that the scale leaves out

# %% tags=["runs", "hide-input"]
from askew.orientation.setup import Condition, Setup
from askew.orientation.study import Study

setup = Setup(
    scale=scale, random_seed=random_seed, repeats=repeats, epochs=epochs, cubelets=cubelets,
)  # fmt: skip
conditions = [Condition(seed, control=each) for each in ("pretrained", "from_scratch", "rotated")]
study = Study(setup, conditions, fully_seen, whole_grid=whole_grid)
runs = study.predictions

# %% tags=["remove-input"]
from askew.claims.claim import Claim
from askew.metrics.cube import Cube
from askew.orientation import tables, wording
from askew.orientation.charts import heatmaps
from askew.orientation.verdicts import Judge
from askew.page import Prose

# %%
# A row for each network, with its accuracy near the seed, in the band and in the holes.
networks = tables.networks(study, zones=True)

# %% tags=["hide-input"]
judge = Judge(study)
last = judge.largest(networks)
what = "the pretrained network's accuracy in the band less that of the same network from scratch"
change = judge.measure(what, last.band, control="pretrained").less(control="from_scratch")
unchanged = change.within(0.02)
# An accuracy near 1 varies far less than the others, so it shares no spread with them.
rotated = {"control": "rotated"}
high = judge.measure("accuracy in the band", last.band, apart=rotated, **rotated).above(0.8)

# %% tags=["remove-input"]
own = networks[~networks.lent & ~networks.undertrained]
band = own[max(fully_seen) == own.N].groupby("control").band.mean().dropna()
turns = f" At N = {max(fully_seen)}, accuracy at in-plane turns is"
rotation = high.answer(
    "Rotated images do, as in the paper.",
    "Rotated images do less than in the paper.",
    "These runs can't say for rotated images, which the paper finds to help.",
)
if "rotated" in band:
    rotation += f"{turns} {band.rotated:.1%} with them."
gains = any(case.estimate.value > 0 for case in unchanged.final.cases)
pretraining = unchanged.answer(
    "Pretraining changes little, as in the paper.",
    f"Pretraining {'helps' if gains else 'hurts'}, unlike in the paper.",
    "These runs can't say for pretraining, which the paper finds to change little.",
)
if {"pretrained", "from_scratch"} <= set(band.index):
    pretraining += (
        f"{turns} {band.pretrained:.1%} with it, and {band.from_scratch:.1%} without. These are "
        "means; the claim adds an interval."
    )
Prose(f"{rotation}\n\n{pretraining}")

# %% tags=["remove-input"]
wording.study_note("orientation/figS4", study)

# %% [markdown]
# Each heatmap shows accuracy over orientations, and the orange box is the seed. Hover over or tap a
# square to see an object there. [Figure 3](fig3_accuracy_heatmaps.ipynb) defines the zones that the
# text below them names: near the seed, the band and the holes.

# %%
heatmaps.by_experiment(tables.by_condition(study), Cube(setup.sizes.cubelets))

# %% tags=["remove-input"]
wording.patterns(networks)

# %% [markdown]
# ## The paper's claims

# %% tags=["hide-input"]
judge.claims(
    Claim(
        "O28",
        "Figure S4a",
        "Pretraining on ImageNet leaves the pattern as it is.",
        unchanged,
    ),
    Claim(
        "O29",
        "Figure S4b",
        "With rotated training images, in-plane turns score highly.",
        high,
    ),
)

# %% [markdown]
# ## Provenance
#
# **The paper's figure** ([arXiv](https://arxiv.org/abs/2109.13445)) shows heatmaps for a
# pretrained ResNet-18, and for one trained on rotated images.
#
# **Deviations** that bear on this page:
# [objects and images](../deviations.ipynb#objects-and-images),
# [training and testing](../deviations.ipynb#training-and-testing).
