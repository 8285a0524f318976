"""What each scale sets for the orientation paper."""

from dataclasses import dataclass, replace

from askew.scales import Scale
from askew.trainers.networks.architectures import FULL_SIZE, Architecture
from askew.trainers.recipe import Recipe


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


def recipe(scale: Scale, architecture: str, category: str = "airplane") -> Recipe:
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
