"""The architectures' names. `models` builds them; this module needs no torch."""

from typing import Literal

Architecture = Literal[
    "resnet18",
    "densenet121",
    "cornet_s",
    "vit_base",
    "narrow_resnet18",
    "narrow_densenet121",
    "narrow_cornet_s",
    "narrow_vit_base",
]

TITLES: dict[str, str] = {
    "resnet18": "ResNet-18",
    "densenet121": "DenseNet-121",
    "cornet_s": "CORnet-S",
    "vit_base": "ViT-Base",
    "narrow_resnet18": "narrow ResNet",
    "narrow_densenet121": "narrow DenseNet",
    "narrow_cornet_s": "narrow CORnet",
    "narrow_vit_base": "narrow ViT",
}

# A ViT cuts the image into squares of this many pixels.
PATCH_SIZES: dict[Architecture, int] = {"vit_base": 16, "narrow_vit_base": 8}

NARROW: dict[Architecture, Architecture] = {
    "resnet18": "narrow_resnet18",
    "densenet121": "narrow_densenet121",
    "cornet_s": "narrow_cornet_s",
    "vit_base": "narrow_vit_base",
}
FULL_SIZE = {name: full for full, narrow in NARROW.items() for name in (full, narrow)}
