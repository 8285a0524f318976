"""From a chapter's parameters to specs."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

from askew.orientation import scales
from askew.orientation.seeds import Seed
from askew.orientation.specs import Predictions, Training
from askew.orientation.views import Imaging
from askew.render import Renderer
from askew.runs.spec import overridden
from askew.scales import Scale
from askew.shapes import Category
from askew.training.architectures import NARROW, Architecture
from askew.training.recipe import Recipe

# The first three are the paper's controls. The last two check our own recipe.
Control = Literal["none", "pretrained", "rotated", "half_data", "plain_adam", "from_scratch"]


@dataclass(frozen=True)
class Condition:
    """One of the paper's experiments, apart from N and the repeat."""

    seed: Seed = "alpha"
    category: Category = "airplane"
    tested_category: Category | None = None  # for transfer
    family: Architecture = "resnet18"  # the full-size network, which a scale may narrow
    control: Control = "none"


@dataclass(frozen=True)
class Setup:
    """A scale, and the values that a chapter puts in place of its defaults. None keeps one."""

    scale: Scale
    random_seed: int = 0
    repeats: int | None = None
    architecture: Architecture | None = None
    epochs: int | None = None
    learning_rate: float | None = None
    batch_size: int | None = None
    image_size: int | None = None
    views_per_instance: int | None = None
    test_views: int | None = None
    cubelets: int | None = None
    renderer: Renderer = "batched"
    jitter: bool = False

    @property
    def sizes(self) -> scales.Sizes:
        return overridden(scales.SIZES[self.scale], self)

    @property
    def imaging(self) -> Imaging:
        return Imaging(image_size=self.sizes.image_size, renderer=self.renderer)

    def recipe(self, condition: Condition) -> Recipe:
        full = self.scale == "paper" or condition.control in ("pretrained", "from_scratch")
        architecture = self.architecture or (condition.family if full else NARROW[condition.family])
        recipe = scales.recipe(self.scale, architecture, condition.category)
        if condition.control == "plain_adam" and recipe.weight_decay:
            recipe = replace(recipe, weight_decay=0.0, learning_rate=3e-3)
        recipe = overridden(recipe, self)
        if condition.control == "half_data":
            recipe = replace(recipe, epochs=2 * recipe.epochs, patience=2 * recipe.patience)
        return replace(recipe, pretrained=condition.control == "pretrained")

    def run(self, condition: Condition, fully_seen: int, repeat: int = 0) -> Training:
        views = self.sizes.views_per_instance
        return Training(
            scale=self.scale,
            category=condition.category,
            tested_category=condition.tested_category,
            seed=condition.seed,
            fully_seen=fully_seen,
            views_per_instance=(views + 1) // 2 if condition.control == "half_data" else views,
            imaging=self.imaging,
            recipe=self.recipe(condition),
            rotate=condition.control == "rotated",
            jitter=self.jitter,
            random_seed=self.random_seed,
            repeat=repeat,
        )

    def predictions(self, condition: Condition, fully_seen: Iterable[int]) -> list[Predictions]:
        """A run for each N and repeat, evaluated on its test views."""
        return [
            Predictions(run=self.run(condition, count, repeat), test_views=self.sizes.test_views)
            for count in fully_seen
            for repeat in range(self.repeats or 1)
        ]
