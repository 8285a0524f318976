"""Tables of how networks are trained, and of what that cost."""

from collections.abc import Sequence

import pandas as pd
import torch

from askew.compat.orientation.results import Result
from askew.orientation.specs import Training
from askew.trainers.networks import models
from askew.trainers.networks.architectures import TITLES, title


def _parameters(run: Training) -> int:
    with torch.device("meta" if run.recipe.architecture in TITLES else "cpu"):
        model = models.build(
            run.recipe.architecture, classes=run.instances, image_size=run.imaging.image_size
        )
    return models.parameter_count(model)


def table(runs: Sequence[Training]) -> pd.DataFrame:
    rows = []
    for run in runs:
        recipe = run.recipe
        rows.append(
            {
                "Network": title(recipe.architecture),
                "Parameters": f"{_parameters(run):,}",
                "Learning rate": f"{recipe.learning_rate:g}",
                "Batch size": recipe.batch_size,
                "Optimiser": f"AdamW, decay {recipe.weight_decay:g}"
                if recipe.weight_decay
                else "Adam",
                "Schedule": recipe.schedule.replace("_", " "),
                "Epochs": f"{recipe.epochs} to {recipe.most_epochs}"
                if recipe.patience
                else recipe.epochs,
            }
        )
    return pd.DataFrame(rows)


def costs(results: Sequence[Result]) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "N": result.run.fully_seen,
            "Repeat": result.run.repeat + 1,
            "Epochs": len(result.training.values["curve"]["loss"]),
            "Minutes": result.training.provenance["seconds"] / 60,
            "CPU minutes": result.training.provenance["cpu_seconds"] / 60,
            **{
                key.title(): result.training.provenance[key]
                for key in ("device", "threads", "precision")
            },
        }
        for result in results
    )
