"""Table 1: the networks, built and counted."""

import pandas as pd
import torch
from torch import nn

from askew.compat.perspective import names, printed
from askew.perspective.setup import Setup
from askew.trainers.networks import models
from askew.trainers.networks.architectures import TITLES

_BLOCKS = "Bottleneck", "ConvNeXtBlock", "Block", "SwinTransformerBlock", "MixerBlock"  # timm's


def _built(network: str, classes: int, image_size: int, channels: int) -> nn.Module:
    with torch.device("meta" if network in TITLES else "cpu"):
        return models.build(network, classes=classes, image_size=image_size, channels=channels)


def _blocks(model: nn.Module) -> int:
    return sum(type(module).__name__ in _BLOCKS for module in model.modules())


def full_size() -> pd.DataFrame:
    """For ImageNet's images and classes."""
    rows = []
    for design, name in names.FULL_SIZE.items():
        model, paper = _built(design, 1000, 224, 3), printed.ARCHITECTURES.loc[design]
        rows.append(
            {
                "Network": name,
                "Family": names.FAMILIES[design],
                "Paper's σ": paper.sigma,
                "Blocks": _blocks(model),
                "Paper's depth": int(paper.depth),
                "Millions": models.parameter_count(model) / 1e6,
                "Paper's millions": f"{paper.millions:g}",
            }
        )
    return pd.DataFrame(rows)


def trained(setup: Setup) -> pd.DataFrame:
    """As this setup trains them."""
    rows, data = [], setup.data
    for run in (setup.run(design, "diverse") for design in setup.designs):
        model = _built(run.recipe.architecture, data.classes, data.image_size, data.channels)
        rows.append(
            {
                "Network": names.network(run),
                "Blocks": _blocks(model) if run.recipe.architecture in TITLES else "–",
                "Parameters": f"{models.parameter_count(model):,}",
                "Peak learning rate": f"{run.recipe.learning_rate:g}",
                "Batch size": run.recipe.batch_size,
                "Epochs": run.recipe.epochs,
            }
        )
    return pd.DataFrame(rows)
