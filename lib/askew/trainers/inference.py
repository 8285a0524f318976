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


def penultimate(model: nn.Module, images: Batches, batch_size: int) -> torch.Tensor:
    """What the last linear layer is given: `(images, neurons)`, on the CPU."""
    *_, head = None, *(module for module in model.modules() if isinstance(module, nn.Linear))
    if head is None:
        raise AskewError("This network has no linear layer, so we can't find its features.")
    seen = []
    with head.register_forward_pre_hook(lambda _, inputs: seen.append(inputs[0].cpu().clone())):
        logits(model, images, batch_size)
    return torch.cat(seen)
