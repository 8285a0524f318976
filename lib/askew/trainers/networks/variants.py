"""Networks of one size, on one skeleton, that differ only in what they assume about space.

A stem cuts the image into a grid of tokens. Each of four blocks mixes the tokens, and then each
token's channels. The *family* is how tokens are mixed. The mean token is classified.

Stored runs name a network as `askew.trainers.networks.variants:attention.plain`, so these names and
what they build must stay as they are.
"""

from functools import partial
from types import SimpleNamespace

import torch
from timm.layers import Attention, Mlp
from torch import nn

from askew.trainers.networks.priors import PARAMETERS, VARIANTS, Priors

WIDTH, DEPTH, HEADS = 40, 4, 2


def _neighbours(side: int, local: bool) -> torch.Tensor:
    """`(tokens, tokens)`: whether one may draw on the other."""
    places = torch.cartesian_prod(torch.arange(side), torch.arange(side))
    return (places[:, None] - places).abs().amax(dim=2) <= (1 if local else side)


class Convolution(nn.Module):
    """Each channel by itself, with the same weights everywhere, as in ConvNeXt."""

    def __init__(self, side: int, local: bool) -> None:
        super().__init__()
        self.side = side
        self.kernel = nn.Conv2d(WIDTH, WIDTH, 3 if local else 7, padding="same", groups=WIDTH)

    def forward(self, tokens: torch.Tensor) -> torch.Tensor:
        return _tokens(self.kernel(_grid(tokens, self.side)))


class SelfAttention(nn.Module):
    """With weights that depend on the tokens, as in ViT."""

    barred: torch.Tensor

    def __init__(self, side: int, local: bool) -> None:
        super().__init__()
        self.attention = Attention(WIDTH, HEADS, qkv_bias=True)
        barred = torch.zeros(side**2, side**2).masked_fill(~_neighbours(side, local), -torch.inf)
        self.register_buffer("barred", barred, persistent=False)

    def forward(self, tokens: torch.Tensor) -> torch.Tensor:
        return self.attention(tokens, attn_mask=self.barred)  # type: ignore[no-any-return]


class TokenLayer(nn.Module):
    """With a weight of its own for each pair of places, as in ResMLP."""

    allowed: torch.Tensor

    def __init__(self, side: int, local: bool) -> None:
        super().__init__()
        self.register_buffer("allowed", _neighbours(side, local), persistent=False)
        count = int(self.allowed.sum())
        bound = (count / side**2) ** -0.5  # as for a linear layer with so many inputs
        self.weights = nn.Parameter(torch.empty(count).uniform_(-bound, bound))

    def forward(self, tokens: torch.Tensor) -> torch.Tensor:
        matrix = self.weights.new_zeros(self.allowed.shape)
        return matrix.masked_scatter(self.allowed, self.weights) @ tokens


def _grid(tokens: torch.Tensor, side: int) -> torch.Tensor:
    return tokens.unflatten(1, (side, side)).permute(0, 3, 1, 2)


def _tokens(grid: torch.Tensor) -> torch.Tensor:
    return grid.permute(0, 2, 3, 1).flatten(1, 2)


def _stem(priors: Priors, channels: int) -> nn.Module:
    if not priors.overlapping:
        return nn.Conv2d(channels, WIDTH, priors.patch, priors.patch)
    layers: list[nn.Module] = []
    for width in {4: [16], 8: [16, 24]}[priors.patch]:
        layers += [nn.Conv2d(channels, width, 3, 2, 1), nn.GroupNorm(1, width), nn.GELU()]
        channels = width
    return nn.Sequential(*layers, nn.Conv2d(channels, WIDTH, 3, 2, 1))


class Variant(nn.Module):
    def __init__(
        self, mixer: type[nn.Module], priors: Priors, num_classes: int, in_chans: int, img_size: int
    ) -> None:
        super().__init__()
        side = img_size // priors.patch
        self.sides = [side] * (DEPTH // 2) + [side // 2 if priors.pooling else side] * (DEPTH // 2)
        self.stem = _stem(priors, in_chans)
        # Attention alone would not know where a token lies.
        places = torch.randn(side**2, WIDTH) * 0.02
        self.places = nn.Parameter(places) if mixer is SelfAttention else None
        self.across_tokens = nn.ModuleList(
            nn.Sequential(nn.LayerNorm(WIDTH), mixer(each, priors.local)) for each in self.sides
        )
        # The layers across channels get the parameters that are left.
        left = PARAMETERS - sum(each.numel() for each in self.parameters())
        hidden = max(WIDTH, round((left / DEPTH - 3 * WIDTH) / (2 * WIDTH + 1)))
        self.across_channels = nn.ModuleList(
            nn.Sequential(nn.LayerNorm(WIDTH), Mlp(WIDTH, hidden)) for _ in self.sides
        )
        self.norm, self.head = nn.LayerNorm(WIDTH), nn.Linear(WIDTH, num_classes)

    def forward(self, images: torch.Tensor) -> torch.Tensor:
        tokens = _tokens(self.stem(images))
        if self.places is not None:
            tokens = tokens + self.places
        for block, side in enumerate(self.sides):
            if tokens.shape[1] > side**2:
                tokens = _tokens(nn.functional.max_pool2d(_grid(tokens, 2 * side), 3, 2, 1))
            tokens = tokens + self.across_tokens[block](tokens)
            tokens = tokens + self.across_channels[block](tokens)
        return self.head(self.norm(tokens).mean(dim=1))  # type: ignore[no-any-return]


def _family(mixer: type[nn.Module]) -> SimpleNamespace:
    return SimpleNamespace(**{key: partial(Variant, mixer, each) for key, each in VARIANTS.items()})


convolutional, attention, mlp = map(_family, [Convolution, SelfAttention, TokenLayer])
