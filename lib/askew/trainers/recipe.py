"""What is trained, and how."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Annotated, Literal

from askew.allowed import Amount, Count, Index, Range
from askew.errors import Changed
from askew.runs.options import Device, Options
from askew.runs.spec import Input, Settings, optional
from askew.trainers.networks.architectures import (
    BACKBONES,
    CHECKPOINTS,
    FULL_SIZE,
    TITLES,
    AnyNetwork,
    title,
)
from askew.trainers.networks.priors import ARCHITECTURES

# Batch normalisation needs two images.
BatchSize = Annotated[int, Range(2)]
LearningRate = Annotated[float, Range(1e-8, 1)]
Schedule = Literal["constant", "one_cycle"]
# With "linear" the network is frozen, and only a linear readout of its features is trained.
Probe = Literal["none", "linear"]
_READOUT_SPEED = 200_000  # for planning: roughly the rows that a core trains on in a second


@dataclass(frozen=True)
class Pretrained:
    """Fetched before any work starts, since a cluster's nodes may have no network."""

    architecture: str

    def prepare(self, options: Options) -> None:
        from askew.trainers.networks import outside

        outside.fetch(self.architecture, options.cache)


@dataclass(frozen=True, kw_only=True)
class Recipe(Settings):
    architecture: AnyNetwork
    learning_rate: LearningRate
    batch_size: BatchSize
    epochs: Count  # with patience, the fewest
    weight_decay: Amount = optional(0.0)  # decoupled, as in AdamW; 0 gives plain Adam
    schedule: Schedule = optional("constant")
    patience: Index = optional(0)  # see `is_finished`
    pretrained: bool = optional(False)  # start from timm's ImageNet weights
    source_sha256: str = optional("")  # of a user's own network
    origin: str = field(default="", compare=False)  # a digest of the files that it is made from
    # `checked_for` sets these two. Only withdrawn runs lack them where they apply.
    checkpoint: str = optional("")  # the weights' name; their mean and deviation scale the images
    he_normal: bool = optional(False)  # CORnet's convolutions start as the original's do
    probe: Probe = optional("none")
    revision: int = 1

    @property
    def is_frozen(self) -> bool:
        return self.probe != "none"

    @property
    def title(self) -> str:
        return "frozen " * self.is_frozen + title(self.architecture)

    def checked_for(self, image_size: int, channels: int) -> "Recipe":
        """Refuse a network from outside that can't take these images, and complete the recipe."""
        name = self.architecture
        checkpoint = CHECKPOINTS.get(name, name) if self.pretrained else ""
        recipe = replace(self, checkpoint=checkpoint, he_normal=FULL_SIZE.get(name) == "cornet_s")
        # The book's own are known to work, and are spared the import of timm.
        if name in (["resnet18", *BACKBONES] if self.pretrained else TITLES):
            return recipe
        from askew.trainers.networks import outside

        digest, origin = outside.check(name, image_size, channels, self.pretrained, self.is_frozen)
        return replace(recipe, source_sha256=digest, origin=origin)

    def checks(self) -> tuple[str, ...]:
        """The golden checks of the code that builds its network."""
        name = self.architecture
        is_ours = not self.pretrained and (name in TITLES or name in ARCHITECTURES.values())
        network = f"network:{name if is_ours else 'outside'}"
        return (network, "frozen") if self.is_frozen else (network,)

    def check_unchanged(self, image_size: int, channels: int) -> None:
        if self.origin:
            from askew.trainers.networks import outside

            if outside.origin(self.architecture, image_size, channels).digest != self.origin:
                raise Changed(self.architecture)

    def inputs(self) -> tuple[Input, ...]:
        return (Pretrained(self.checkpoint or self.architecture),) if self.pretrained else ()

    def seconds(self, samples: int, image_size: int, channels: int, device: Device) -> float:
        if self.is_frozen:
            return samples / _READOUT_SPEED
        from askew.trainers.speed import images_per_second

        return samples / images_per_second(
            self.architecture, image_size, channels, self.batch_size, device
        )

    def feature_seconds(self, images: int, image_size: int, device: Device) -> float:
        from askew.trainers.frozen import images_per_second

        return images / images_per_second(self, image_size, device)

    def least_memory(self, image_size: int, images: int) -> int:
        """The bytes of one batch's first layers, and of the order in which images are drawn."""
        return 40 * min(self.batch_size, images) * image_size**2 + 50 * images

    @property
    def most_epochs(self) -> int:
        return 2 * self.epochs if self.patience else self.epochs

    def is_finished(self, accuracies: Sequence[float]) -> bool:
        """The stopping rule, given each epoch's validation accuracy so far.

        Train for `epochs` at least, and until the last `patience` epochs brought no
        improvement. A tie is no improvement. Stop at twice `epochs` regardless.
        """
        if len(accuracies) < self.epochs:
            return False
        since_best = len(accuracies) - 1 - list(accuracies).index(max(accuracies))
        return since_best >= self.patience or len(accuracies) >= self.most_epochs
