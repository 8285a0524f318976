"""What each scale sets for the perspective paper, which itself gives no data and no recipe."""

from dataclasses import dataclass, replace

from askew.scales import Scale
from askew.trainers.recipe import Recipe


@dataclass(frozen=True)
class Sizes:
    dataset: str | None  # None: ImageNet, which the user has to supply
    narrow: bool
    image_size: int
    test_images: int
    repeats: int
    views_per_instance: int  # where the data are our renders


SIZES: dict[Scale, Sizes] = {
    "smoke": Sizes(
        "renders", True, image_size=32, test_images=100, repeats=1, views_per_instance=8
    ),
    "small": Sizes(
        "fashion_mnist", True, image_size=32, test_images=4000, repeats=3, views_per_instance=400
    ),
    "paper": Sizes(
        None, False, image_size=224, test_images=50_000, repeats=5, views_per_instance=4000
    ),
}

# Peak learning rates at `small`. docs/recipes.md says how they were chosen.
_RATES: dict[str, float] = {
    "narrow_resnet50": 1e-2,
    "narrow_convnext_tiny": 5e-3,
    "narrow_vit_base": 3e-3,
    "narrow_deit_small": 5e-3,
    "narrow_swin_tiny": 5e-3,
    "narrow_mixer_base": 5e-3,
}
# All others have ten. The smallest network needs more to learn the task with a margin.
_EPOCHS: dict[str, int] = {"narrow_deit_small": 16}


def recipe(scale: Scale, network: str) -> Recipe:
    small = Recipe(
        architecture=network,
        learning_rate=_RATES.get(network, 1e-3),
        batch_size=128,
        epochs=_EPOCHS.get(network, 10),
        weight_decay=0.03,
        schedule="one_cycle",
    )
    if scale == "paper":
        return replace(small, batch_size=256, epochs=90, weight_decay=0.05)
    return small if scale == "small" else replace(small, epochs=2, batch_size=32)
