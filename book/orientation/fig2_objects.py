# %% [markdown]
# # Figure 2: Can the objects be told apart?
#
# The paper takes 50 airplanes and 50 cars from ShapeNet, a library of 3D models, and generates 50
# chains of cubes, called Shepard-Metzler objects. ShapeNet needs an account, so we generate all
# three categories. Do ours still differ in the small images that the networks get?

# %% tags=["parameters", "hide-input"]
from __future__ import annotations

from askew.parameters import Axis, ImageSize, Instances, Objects, Optional, Renderer, Scale, check

scale: Scale = "small"
category: Optional[Objects] = None  # shown at rest, at the end
up: Axis = "+y"  # in a folder's mesh files
forward: Axis = "-z"  # likewise
instances: Optional[Instances] = None  # how many of a folder's meshes to take
image_size: Optional[ImageSize] = None  # in pixels
renderer: Renderer = "batched"

# %% tags=["runs", "hide-input"]
from askew.orientation.setup import Setup

setup = Setup.of(check(globals()))
yours = category and setup.objects(category)

# %% tags=["remove-input"]
from dataclasses import replace
from itertools import combinations

import numpy as np

from askew.orientation import wording
from askew.orientation.charts import pictures
from askew.orientation.stimuli import objects
from askew.page import Prose

# For each category, the fewest pixels by which two of its objects clearly differ in one pose.
fewest = {}
for name in "airplane", "car", "shepard_metzler":
    members = range(objects.count(name))
    images = [setup.imaging.draw(name, each, pictures.THREE_QUARTER) for each in members]
    pairs = combinations(np.array(images, np.int16), 2)
    fewest[name] = min((np.abs(first - second) > 25).sum() for first, second in pairs)

size = setup.imaging.image_size
Prose(
    f"""
**Yes: even at {size} px, no two look the same.** Seen from one oblique angle, the two most alike
airplanes differ in {fewest["airplane"]} of their {size**2:,} pixels, by at least a tenth of the
range from black to white. For cars it is {fewest["car"]} pixels, and for Shepard-Metzler objects
{fewest["shepard_metzler"]}.
""",
    given=min(fewest.values()) > 0,
)

# %% tags=["remove-input"]
wording.scale_note(setup)

# %% [markdown]
# ## (a) Airplanes
#
# An airplane is a fuselage with a random choice of wings, engines and tail. From 1,000 such
# candidates we keep the 50 whose images differ most. The other categories are chosen likewise.

# %%
large = replace(setup.imaging, image_size=96)
pictures.catalogue("airplane", large, pictures.THREE_QUARTER)

# %% [markdown]
# Here are the same airplanes at the size that the networks get, and *at rest*: seen from above,
# nose down.

# %%
pictures.catalogue("airplane", setup.imaging, pictures.REST)

# %% [markdown]
# ## (b) Cars
#
# Saloons, coupés, estates, vans, pickups, lorries, tankers and roadsters: first large, then at
# the networks' size. Like the airplanes, they have a mirror symmetry.

# %%
pictures.catalogue("car", large, pictures.THREE_QUARTER)

# %% tags=["hide-input"]
pictures.catalogue("car", setup.imaging, pictures.THREE_QUARTER)

# %% [markdown]
# ## (c) Shepard-Metzler objects
#
# These are walks on a lattice of cubes, like those in Shepard and Metzler's study of mental
# rotation. None is flat, and no two are the same under rotation or reflection.

# %%
pictures.catalogue("shepard_metzler", large, pictures.THREE_QUARTER)

# %% tags=["hide-input"]
pictures.catalogue("shepard_metzler", setup.imaging, pictures.THREE_QUARTER)

# %% [markdown]
# Every object is scaled to fill one sphere, so no rotation moves it out of the frame.
# [Figure 3](fig3_accuracy_heatmaps.ipynb) reports how well networks tell them apart.

# %% [markdown]
# ## Your own objects
#
# With `-p category=FOLDER`, this page ends with your meshes at rest, and trains nothing. Each
# should be seen from above, nose down. If not, set `up` and `forward`.

# %% tags=["remove-input"]
pictures.catalogue(yours, large, pictures.REST) if yours else None

# %% [markdown]
# ## Provenance
#
# **The paper's figure** ([arXiv](https://arxiv.org/abs/2109.13445)) shows examples of its
# airplanes and cars, from ShapeNet, and of its Shepard-Metzler objects.
#
# **Deviations** that bear on this page:
# [objects and images](../deviations.ipynb#objects-and-images).
