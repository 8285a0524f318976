"""Five networks of one size. Each builds in one more thing about space than the one before.

Each ends in a hidden layer that is as wide as gives it about `PARAMETERS` parameters.
"""

import torch
from torch import nn
from torch.nn import functional

PARAMETERS = 120_000
CHANNELS = 16, 32, 64
SPREAD = 0.4  # of half the image's width. Fashion-MNIST's pictures have about this much.


class Straighten(nn.Module):
    """Moves the centre of brightness to the middle. With `stretch`, gives each axis one spread.

    It learns nothing, and finds the object only if the background is black.
    """

    def __init__(self, stretch: bool) -> None:
        super().__init__()
        self.stretch = stretch

    def forward(self, images: torch.Tensor) -> torch.Tensor:
        side = images.shape[-1]
        places = (2 * torch.arange(side, device=images.device) + 1) / side - 1
        brightness = images.sum(dim=1) + 1e-9
        # (images, axis, place): how the brightness lies from left to right, and from top to bottom.
        profiles = torch.stack([brightness.sum(dim=1), brightness.sum(dim=2)], dim=1)
        profiles = profiles / profiles.sum(dim=2, keepdim=True)
        centre = (profiles * places).sum(dim=2, keepdim=True)
        sources = places.expand_as(profiles)
        if self.stretch:
            spread = (profiles * (places - centre) ** 2).sum(dim=2, keepdim=True).sqrt()
            sources = sources * spread / SPREAD
        across, down = (sources + centre).unbind(dim=1)
        grid = torch.stack(torch.broadcast_tensors(across[:, None, :], down[:, :, None]), dim=3)
        return functional.grid_sample(images, grid, align_corners=False)


def _convolutions(channels: int, pooling: bool) -> list[nn.Module]:
    """Three layers. The image is halved by the first, and twice more by a stride or by pooling."""
    first, second, third = CHANNELS
    stride = 1 if pooling else 2
    convolutions = [
        nn.Conv2d(channels, first, 5, 2, 2, bias=False),
        nn.Conv2d(first, second, 3, stride, 1, bias=False),
        nn.Conv2d(second, third, 3, stride, 1, bias=False),
    ]
    layers: list[nn.Module] = []
    for each in convolutions:
        layers.append(each)
        # Pooling before the normalisation leaves that a quarter of the work.
        if pooling and each is not convolutions[-1]:
            layers.append(nn.MaxPool2d(2))
        layers += [nn.BatchNorm2d(each.out_channels), nn.ReLU(inplace=True)]
    return layers


def _dense(given: int, width: int) -> list[nn.Module]:
    return [nn.Linear(given, width, bias=False), nn.BatchNorm1d(width), nn.ReLU(True)]


def _classifier(body: list[nn.Module], features: int, classes: int) -> nn.Module:
    left = PARAMETERS - sum(each.numel() for each in nn.Sequential(*body).parameters())
    width = max(32, left // (features + classes + 2))
    return nn.Sequential(*body, nn.Flatten(), *_dense(features, width), nn.Linear(width, classes))


def network(step: int, num_classes: int, in_chans: int, img_size: int) -> nn.Module:
    """The steps are 0 an MLP, 1 shared weights, 2 pooling, 3 centring and 4 scaling."""
    if step == 0:
        body = [nn.Flatten(), *_dense(in_chans * img_size**2, 96), *_dense(96, 96)]
        return _classifier(body, 96, num_classes)
    if step == 1:
        features = CHANNELS[-1] * (img_size // 8) ** 2
        return _classifier(_convolutions(in_chans, pooling=False), features, num_classes)
    body = [*_convolutions(in_chans, pooling=True), nn.AdaptiveMaxPool2d(1)]
    if step > 2:
        body.insert(0, Straighten(stretch=step > 3))
    return _classifier(body, CHANNELS[-1], num_classes)
