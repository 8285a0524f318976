"""Convolutions on feature maps of 2×2 or less, as matrix products.

Networks made for 224 px end in such maps when they are given 32 px. Most of a 3×3 kernel then lies
on padding, and a CPU spends two thirds of ResNet-18's step there. The sums are the same, in
another order.
"""

import torch
from torch import nn

_SIDE = 2
_CHANNELS = 128  # with fewer there is little to gain


class SmallMapConv2d(nn.Conv2d):
    def forward(self, input: torch.Tensor) -> torch.Tensor:
        if input.ndim != 4 or max(input.shape[2:]) > _SIDE or input.device.type != "cpu":
            return super().forward(input)
        rows, columns = (self._overlaps(axis, input.shape[2 + axis]) for axis in (0, 1))
        pixels, kernel = input.permute(0, 2, 3, 1), self.weight.permute(0, 2, 3, 1)
        outputs = [
            nn.functional.linear(
                pixels[:, y, x].flatten(1), kernel[:, tap_y, tap_x].flatten(1), self.bias
            )
            for y, tap_y in rows
            for x, tap_x in columns
        ]
        return torch.stack(outputs, 1).unflatten(1, (len(rows), -1)).permute(0, 3, 1, 2)

    def _overlaps(self, axis: int, side: int) -> list[tuple[slice, slice]]:
        """For each output along an axis: the pixels under the kernel, and the taps on them."""
        return [
            (slice(max(start, 0), start + 3), slice(max(-start, 0), side - start))
            for start in range(-1, side - 1, self.stride[axis])
        ]


def adopt(model: nn.Module) -> None:
    """Switch over the wide, ordinary 3×3 convolutions. Their weights keep their names."""
    for layer in model.modules():
        if type(layer) is nn.Conv2d and layer.in_channels >= _CHANNELS:
            form = layer.kernel_size, layer.padding, layer.dilation, layer.groups
            if form == ((3, 3), (1, 1), (1, 1), 1) and layer.padding_mode == "zeros":
                layer.__class__ = SmallMapConv2d
