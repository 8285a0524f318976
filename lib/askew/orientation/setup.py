"""From a scale and a chapter's parameters to specs."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from askew.metrics.seeds import Seed
from askew.metrics.turns import Window
from askew.orientation.specs import OWN_METHODS, Predictions, Training, tested_count
from askew.orientation.stimuli.objects import Objects, count, named
from askew.orientation.stimuli.views import Imaging
from askew.renderers import Renderer
from askew.renderers.shapes import INSTANCES, Category
from askew.renderers.shapes.files import Axis
from askew.runs.networks import completed, with_method
from askew.runs.scales import Scale, Scaled
from askew.runs.store import is_published
from askew.settings import overridden
from askew.trainers.networks.architectures import FULL_SIZE, NARROW, Architecture, is_function
from askew.trainers.recipe import Probe, Recipe

FULLY_SEEN = 10, 20, 30, 40

Control = Literal[
    "none",
    "pretrained", "rotated", "half_data",  # the paper's controls
    "plain_adam", "from_scratch", "long", "smoothed",  # checks of our own recipe
    "right_turns", "left_turns",  # the fully-seen instances are shown at some turns only
    "enrolled", "poses", "tied_1", "tied_4", "squashed_50", "squashed_70",  # other methods
]  # fmt: skip
_WINDOWS: dict[Control, Window] = {"right_turns": "right", "left_turns": "left"}
# The controls that have a loss of their own, with its name in `askew.orientation.methods`.
LOSSES: dict[Control, str] = {
    "enrolled": "cosine",
    "poses": "poses",
    "tied_1": "tied_1",
    "tied_4": "tied_4",
    "squashed_50": "squashed_50",
    "squashed_70": "squashed_70",
}


@dataclass(frozen=True)
class Sizes:
    image_size: int
    views_per_instance: int
    test_views: int
    cubelets: int  # along each side of the cube


SIZES: dict[Scale, Sizes] = {
    "smoke": Sizes(image_size=32, views_per_instance=16, test_views=1000, cubelets=6),
    "small": Sizes(image_size=32, views_per_instance=4000, test_views=50_000, cubelets=20),
    "paper": Sizes(image_size=224, views_per_instance=4000, test_views=50_000, cubelets=20),
}

# The paper's Table 2: learning rate and batch size.
TABLE_2: dict[Architecture, tuple[float, int]] = {
    "resnet18": (1e-3, 230),
    "densenet121": (1e-3, 64),
    "cornet_s": (1e-4, 128),
    "vit_base": (1e-4, 256),
}

# Ours: peak learning rate and epochs. docs/recipes.md says how they were chosen.
_SMALL: dict[str, tuple[float, int]] = {
    "narrow_resnet18": (1e-2, 4),
    "narrow_densenet121": (1e-2, 5),
    "narrow_cornet_s": (1e-2, 5),
    "narrow_vit_base": (3e-3, 16),
    "resnet18": (2e-3, 2),
    "densenet121": (2e-3, 2),
    "cornet_s": (1e-3, 2),
    "vit_base": (3e-4, 2),
}


# These objects are harder to tell apart, and get this many times the epochs above.
_LONGER: dict[str, int] = {"shepard_metzler": 2, "flightgear": 2}


def usual_recipe(scale: Scale, architecture: str, category: str = "airplane") -> Recipe:
    """A network from outside trains as ResNet-18 does."""
    if scale == "paper":
        rate, batch_size = TABLE_2[FULL_SIZE.get(architecture, "resnet18")]
        return Recipe(
            architecture=architecture,
            learning_rate=rate,
            batch_size=batch_size,
            epochs=100,
            patience=7,
        )
    rate, epochs = _SMALL.get(architecture, _SMALL["resnet18"])
    small = Recipe(
        architecture=architecture,
        learning_rate=rate,
        batch_size=128,
        epochs=epochs * _LONGER.get(category, 1),
        weight_decay=0.03,
        schedule="one_cycle",
    )
    return small if scale == "small" else replace(small, epochs=2, batch_size=32)


# For a frozen network's readout, at every scale. The deviations say how it was chosen.
_READOUT = Recipe(
    architecture="resnet18",
    learning_rate=1e-2,
    batch_size=256,
    epochs=20,
    weight_decay=0.03,
    schedule="one_cycle",
)

# Of the runs with the paper's optimiser and the control "long".
_LONG_EPOCHS: dict[Scale, int] = {"smoke": 3, "small": 30, "paper": 100}


@dataclass(frozen=True)
class Condition:
    """One of the paper's experiments, apart from N and the repeat."""

    seed: Seed = "alpha"
    category: str = "airplane"  # or the path of a folder of meshes
    tested_category: Category | None = None  # for transfer
    family: Architecture = "resnet18"  # the full-size network, which a scale may narrow
    control: Control = "none"


@dataclass(frozen=True)
class Setup(Scaled):
    random_seed: int = 0
    repeats: int | None = None
    architecture: str | None = None
    epochs: int | None = None
    learning_rate: float | None = None
    batch_size: int | None = None
    image_size: int | None = None
    views_per_instance: int | None = None
    test_views: int | None = None
    cubelets: int | None = None
    renderer: Renderer = "batched"
    jitter: bool = False
    pretrained: bool = False
    # For a folder of meshes: its axes, and how many of them to take.
    up: Axis = "+y"
    forward: Axis = "-z"
    instances: int | None = None
    probe: Probe = "none"
    rotate: bool = False
    method: str | None = None  # module:function, in place of the loss

    @property
    def sizes(self) -> Sizes:
        return overridden(SIZES[self.scale], self)

    def settled(self) -> dict[str, Any]:
        usual = vars(self.recipe(Condition())) | {"instances": INSTANCES, "repeats": 1}
        return usual | vars(self.sizes)

    @property
    def imaging(self) -> Imaging:
        return Imaging(image_size=self.sizes.image_size, renderer=self.renderer)

    def objects(self, category: str) -> Objects:
        return self.once(named, category, self.up, self.forward, self.instances)

    def fitted(self, category: str, fully_seen: Sequence[int]) -> list[int]:
        """The values of N. The paper's four shrink in proportion, where there are few meshes."""
        instances = count(self.objects(category))
        if instances >= INSTANCES or tuple(fully_seen) != FULLY_SEEN:
            return list(fully_seen)
        most = instances - tested_count(instances)
        return sorted({max(1, round(each * most / max(FULLY_SEEN))) for each in FULLY_SEEN})

    def recipe(self, condition: Condition) -> Recipe:
        frozen = self.probe != "none"
        # A user's own network brings its weights with it.
        fetched = frozen and not is_function(self.architecture or "")
        pretrained = self.pretrained or fetched or condition.control == "pretrained"
        full = self.scale == "paper" or pretrained or condition.control == "from_scratch"
        architecture = self.architecture or (condition.family if full else NARROW[condition.family])
        recipe = usual_recipe(self.scale, architecture, condition.category)
        if condition.control == "plain_adam" and recipe.weight_decay:
            recipe = replace(recipe, weight_decay=0.0, learning_rate=3e-3)
        if condition.control == "smoothed":
            recipe = replace(recipe, label_smoothing=0.1)
        if condition.control == "long":
            papers = usual_recipe("paper", architecture)
            recipe = replace(papers, epochs=_LONG_EPOCHS[self.scale], patience=0)
        recipe = overridden(
            replace(_READOUT, architecture=architecture) if frozen else recipe, self
        )
        if condition.control == "half_data":
            recipe = replace(recipe, epochs=2 * recipe.epochs, patience=2 * recipe.patience)
        recipe = replace(recipe, pretrained=pretrained)
        recipe = self.once(completed, recipe, self.sizes.image_size, 1)
        if condition.control in LOSSES:
            return replace(recipe, method=f"{OWN_METHODS}:{LOSSES[condition.control]}")
        shape = count(self.objects(condition.category)), 1, self.sizes.image_size
        return self.once(with_method, recipe, *shape, "angles")

    def run(self, condition: Condition, fully_seen: int, repeat: int = 0) -> Training:
        views = self.sizes.views_per_instance
        return Training(
            scale=self.scale,
            category=self.objects(condition.category),
            tested_category=condition.tested_category,
            seed=condition.seed,
            fully_seen=fully_seen,
            views_per_instance=(views + 1) // 2 if condition.control == "half_data" else views,
            imaging=self.imaging,
            recipe=self.recipe(condition),
            rotate=self.rotate or condition.control == "rotated",
            jitter=self.jitter,
            window=_WINDOWS.get(condition.control, "all"),
            enrolled=condition.control == "enrolled",
            random_seed=self.random_seed,
            repeat=repeat,
        )

    def predictions(
        self, condition: Condition, fully_seen: Iterable[int], repeats: int | None = None
    ) -> list[Predictions]:
        """A run for each N and repeat, evaluated on its test views."""
        return [
            self._tested(self.run(condition, each, repeat))
            for each in fully_seen
            for repeat in range((self.repeats or 1) if repeats is None else repeats)
        ]

    def _tested(self, run: Training) -> Predictions:
        """Fewer views than are published are taken from those, as the weights are not."""
        views, usual = self.sizes.test_views, SIZES[self.scale].test_views
        if views < usual and is_published(Predictions(run=run, test_views=usual)):
            return Predictions(run=run, test_views=views, first_of=usual)
        return Predictions(run=run, test_views=views)
