"""Running a trained network. This is in float32 everywhere, whatever the training used."""

import torch
from torch import nn

from askew.errors import AskewError
from askew.trainers.images import Batches


@torch.no_grad()
def logits(model: nn.Module, images: Batches, batch_size: int) -> torch.Tensor:
    """`(images, classes)`, on the CPU."""
    model.eval()
    return torch.cat([model(batch).cpu() for batch in images.in_order(batch_size)])


def head(model: nn.Module) -> nn.Linear:
    """The last linear layer, which turns the penultimate layer's activity into scores."""
    *_, last = None, *(module for module in model.modules() if isinstance(module, nn.Linear))
    if last is None:
        raise AskewError("This network has no linear layer, so we can't find its features.")
    return last


def penultimate(model: nn.Module, images: Batches, batch_size: int) -> torch.Tensor:
    """What the last linear layer is given: `(images, neurons)`, on the CPU."""
    seen, last = [], head(model)
    with last.register_forward_pre_hook(lambda _, inputs: seen.append(inputs[0].cpu().clone())):
        logits(model, images, batch_size)
    return torch.cat(seen)
