"""A user's method: one function, `module:function`, that gives the loss of a step."""

from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import nn

from askew.errors import InputError, refusing
from askew.metrics.seeds import SEEDS, Region
from askew.trainers.networks import models, origins, outside
from askew.trainers.recipe import Poses, Recipe


@dataclass(frozen=True)
class Batch:
    """All of it is on the network's device."""

    images: torch.Tensor  # (count, channels, size, size), from 0 to 1, after any augmentation
    labels: torch.Tensor  # (count,)
    # For each class, whether training shows it in every pose.
    fully_seen: torch.Tensor
    # In the orientation paper: (count, 3), the α, β and γ at which each image was rendered.
    angles: torch.Tensor | None = None
    # In the perspective paper: (count, 4), the tilt, pan, shift right and shift down, from -1 to 1.
    warp: torch.Tensor | None = None
    # In the orientation paper: the poses in which training shows the other classes.
    seed: Region | None = None


Method = Callable[[nn.Module, Batch], torch.Tensor]


def named(name: str) -> Method:
    return outside.function(name)


def check(recipe: Recipe, classes: int, channels: int, image_size: int, poses: Poses) -> str:
    """Refuse a method that can't train this network. Returns a digest of what it is made from."""
    name, count = recipe.method, min(recipe.batch_size, 16)
    if recipe.is_frozen:
        raise InputError("A frozen network's readout takes no method. Drop method or probe.")
    if ":" not in name:
        raise InputError(f"method must be module:function, not {name!r}.")
    method = named(name)
    model = models.of_recipe(
        recipe, False, classes=classes, image_size=image_size, channels=channels
    )
    # Near the pose at rest, and of fully-seen classes, with each class twice.
    batch = Batch(
        torch.rand(count, channels, image_size, image_size),
        torch.arange(count) // 2 % (classes - 1),
        torch.arange(classes) < classes - 1,
        seed=SEEDS["alpha"] if poses == "angles" else None,
        **{poses: 0.1 * torch.rand(count, 3 if poses == "angles" else 4)},
    )
    with refusing(f"{name} fails on a trial batch"), torch.enable_grad(), origins.watching(name):
        loss = method(models.place(model, torch.device("cpu")), batch)
        is_loss = isinstance(loss, torch.Tensor) and loss.ndim == 0 and loss.requires_grad
        if is_loss:
            torch.autograd.backward(loss)
    if not is_loss:
        given = f"a {type(loss).__name__}"
        if isinstance(loss, torch.Tensor):
            given = f"one of shape {tuple(loss.shape)}" if loss.ndim else "one with no gradient"
        raise InputError(
            f"{name} must return the loss: a tensor with no dimensions that takes a gradient. It "
            f"returns {given}."
        )
    return origins.of_function(name, method).digest
