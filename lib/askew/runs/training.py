"""Training a network for a job, and what the run's record keeps of that."""

import time

import torch
from torch import nn

from askew.runs.job import Job
from askew.runs.record import Outcome
from askew.trainers import loop
from askew.trainers.images import Images
from askew.trainers.networks import models
from askew.trainers.precision import precision
from askew.trainers.recipe import Recipe


def outcome(
    model: nn.Module,
    recipe: Recipe,
    training: Images,
    validation: Images,
    key: tuple[int | str, ...],
    augment: loop.Augment | None,
    job: Job,
    watched: Images | None = None,
    own_loss: loop.Loss | None = None,
) -> Outcome:
    dtype = precision(training.device, models.is_convolutional(recipe.architecture))
    if recipe.is_frozen:  # a readout gains nothing from less
        dtype = torch.float32
    start = time.perf_counter()
    curve = loop.train(
        model,
        recipe,
        training,
        validation,
        key=key,
        precision=dtype,
        augment=augment,
        own_loss=own_loss,
        report=job.report,
        checkpoint=job.checkpoint,
        watched=watched,
        deadline=job.options.deadline,
    )
    seconds = round(time.perf_counter() - start, 1)
    provenance = {"training_seconds": seconds, **training.provenance(dtype)}
    values = {"parameters": models.parameter_count(model), "curve": curve}
    return Outcome(values, weights=models.save(model), provenance=provenance)
