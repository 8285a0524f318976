"""Our own 50 objects of a category, each seen from about one direction."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from askew import renderers
from askew.perspective.data.dataset import VALIDATION_SHARE, Dataset, Labelled
from askew.renderers import rotations, shapes
from askew.renderers.scene import FIELD_OF_VIEW
from askew.runs.options import Options
from askew.settings import Count
from askew.streams import Stream
from askew.trainers import Split

FOCAL_LENGTH = round(float(0.5 / np.tan(FIELD_OF_VIEW / 2)), 6)  # the renderer's, in image widths
WOBBLE = 5  # degrees either way, about each axis

# The view as (α, β, γ). An airplane faces the camera with its wings. Seen along an axis, a
# Shepard-Metzler object would hide whole arms, so the others are seen from a corner.
_VIEWS: dict[shapes.Category, tuple[float, float, float]] = {
    "airplane": (0.0, 0.0, 0.0),
    "car": (0.0, 0.8, -1.05),
    "shepard_metzler": (0.6, 0.0, 0.45),
}
_mesh = cache(shapes.instance)
_TITLES = {"airplane": "airplanes", "car": "cars", "shepard_metzler": "Shepard-Metzler objects"}


@dataclass(frozen=True, kw_only=True)
class Renders(Dataset):
    classes, channels = shapes.INSTANCES, 1

    category: shapes.Category
    views_per_instance: Count  # for training. A quarter as many are for testing.
    shapes_revision: int = 1
    render_revision: int = 1

    @property
    def title(self) -> str:
        return f"rendered {_TITLES[self.category]}"

    @property
    def training_images(self) -> int:
        return self.classes * self.views_per_instance

    def checks(self) -> tuple[str, ...]:
        return "data:renders", f"shapes:{self.category}", "renderer:batched"

    def load(self, split: Split, options: Options) -> Labelled:
        share = {"training": 1, "validation": VALIDATION_SHARE, "test": 4}[split]
        count = self.classes * max(1, self.views_per_instance // share)
        return self.turned(split, np.tile(np.eye(3), (count, 1, 1)))

    def turned(self, split: Split, turns: NDArray[np.float64]) -> Labelled:
        """The split's first images, with the object in each really turned by a rotation."""
        numbers = Stream("wobble", self.category, split).array(len(turns), 3)
        wobbles = rotations(np.radians(WOBBLE) * (2 * numbers - 1))
        poses = turns @ wobbles @ rotations(np.array(_VIEWS[self.category]))
        labels = np.arange(len(poses), dtype=np.int64) % self.classes
        images = np.empty((len(poses), self.image_size, self.image_size), np.uint8)
        for label in range(self.classes):
            mesh, rows = _mesh(self.category, label), labels == label
            images[rows] = renderers.render(mesh, poses[rows], self.image_size)
        return Labelled([images], [labels])
