"""Teaching a network new classes from a few images of each, with no training."""

import torch
from torch import nn
from torch.nn import functional


@torch.no_grad()
def enrol(head: nn.Linear, features: torch.Tensor, labels: torch.Tensor) -> None:
    """Make the layer name the class whose template is nearest in angle.

    Features are centred on the mean of these. A class's template is the mean of its features, each
    scaled to length 1. The length of an image's features scales all of its scores alike, so a
    linear layer ranks the classes as the cosine does.
    """
    centre = features.mean(dim=0)
    directions = functional.normalize(features - centre)
    means = [directions[labels == each].mean(dim=0) for each in range(head.out_features)]
    templates = functional.normalize(torch.stack(means))
    head.weight.copy_(templates)
    head.bias.copy_(-templates @ centre)
