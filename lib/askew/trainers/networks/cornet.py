"""CORnet-S (Kubilius et al., 2018): four areas named after the ventral stream, three recurrent."""

import torch
from torch import nn

PASSES = 2, 4, 2  # through V2, V4 and IT


class Area(nn.Module):
    """A bottleneck that is fed its own output.

    All passes share the convolutions, and each has its own normalisation. The first pass
    halves the resolution.
    """

    def __init__(self, given: int, width: int, passes: int, expansion: int) -> None:
        super().__init__()
        inner = width * expansion
        self.entry = nn.Conv2d(given, width, 1, bias=False)
        self.first_shortcut = nn.Sequential(
            nn.Conv2d(width, width, 1, stride=2, bias=False), nn.BatchNorm2d(width)
        )
        self.expand = nn.Conv2d(width, inner, 1, bias=False)
        self.mix = nn.Conv2d(inner, inner, 3, bias=False)
        self.reduce = nn.Conv2d(inner, width, 1, bias=False)
        self.expand_norms = nn.ModuleList(nn.BatchNorm2d(inner) for _ in range(passes))
        self.mix_norms = nn.ModuleList(nn.BatchNorm2d(inner) for _ in range(passes))
        self.reduce_norms = nn.ModuleList(nn.BatchNorm2d(width) for _ in range(passes))

    def forward(self, features: torch.Tensor) -> torch.Tensor:
        state: torch.Tensor = self.entry(features)
        for time in range(len(self.mix_norms)):
            shortcut, stride = (state, 1) if time else (self.first_shortcut(state), 2)
            branch = self.expand_norms[time](self.expand(state)).relu_()
            branch = nn.functional.conv2d(branch, self.mix.weight, stride=stride, padding=1)
            branch = self.mix_norms[time](branch).relu_()
            state = torch.relu_(self.reduce_norms[time](self.reduce(branch)) + shortcut)
        return state


def cornet_s(
    num_classes: int,
    in_chans: int,
    widths: tuple[int, ...] = (64, 128, 256, 512),
    expansion: int = 4,
) -> nn.Module:
    v1 = widths[0]
    areas = zip(widths[:-1], widths[1:], PASSES, strict=True)
    model = nn.Sequential(
        nn.Conv2d(in_chans, v1, 7, stride=2, padding=3, bias=False),
        nn.BatchNorm2d(v1),
        nn.ReLU(inplace=True),
        nn.MaxPool2d(3, stride=2, padding=1),
        nn.Conv2d(v1, v1, 3, padding=1, bias=False),
        nn.BatchNorm2d(v1),
        nn.ReLU(inplace=True),
        *(Area(given, width, passes, expansion) for given, width, passes in areas),
        nn.AdaptiveAvgPool2d(1),
        nn.Flatten(),
        nn.Linear(widths[-1], num_classes),
    )
    for layer in model.modules():
        if isinstance(layer, nn.Conv2d):
            nn.init.kaiming_normal_(layer.weight, mode="fan_out", nonlinearity="relu")
    return model
