"""Making a frozen network's run: its features, from the cache where possible, and its readout."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache, partial

import numpy as np
import torch
from numpy.typing import NDArray

from askew.errors import OutOfTime
from askew.orientation.specs import Training
from askew.orientation.stimuli import blocks
from askew.orientation.stimuli.blocks import Block
from askew.orientation.stimuli.views import Views
from askew.runs.job import Job
from askew.runs.memos import cached_array
from askew.runs.record import Outcome
from askew.runs.training import outcome
from askew.trainers import frozen
from askew.trainers.networks import models


def features(
    run: Training, sets: Sequence[Views], job: Job, device: torch.device
) -> frozen.Features:
    backbone = cache(partial(frozen.Backbone, run.recipe, run.imaging.image_size, device))

    def compute(block: Block) -> NDArray[np.float32]:
        if job.options.is_out_of_time:
            raise OutOfTime
        network, views = backbone(), block.views
        angles = views.angles()[block.start :]
        return network.features(views.imaging.draw(views.category, views.instance, angles))

    of_sets = [blocks.of_set(each, run.recipe) for each in sets]
    every = list(dict.fromkeys(block for own in of_sets for block in own))
    found: dict[Block, NDArray[np.float32]] = {}
    # At first a block that another run is computing is passed over, so that runs share the work.
    for wait in False, True:
        for block in (each for each in every if each not in found):
            job.report(0, f"features {len(found) + 1}/{len(every)}")
            with suppress(BlockingIOError):
                # A copy, as each mapped file would stay open.
                make = partial(compute, block)
                found[block] = cached_array(job.options, block.file, make, wait).copy()
    parts = [
        np.concatenate([found[block] for block in own])[: each.count]
        for each, own in zip(sets, of_sets, strict=True)
    ]
    return frozen.Features(parts, [each.instance for each in sets], device)


def train(run: Training, job: Job, device: torch.device) -> Outcome:
    training = features(run, run.training_views(), job, device)
    validation = features(run, run.validation_views(), job, device)
    whitening = frozen.Whitening(training)
    whitening.apply(training)
    whitening.apply(validation)
    readout = frozen.readout(training.rows.shape[1], run.instances, device)
    made = outcome(readout, run.recipe, training, validation, run.key, None, job)
    whitening.fold_into(readout)
    made.weights = models.save(readout)
    return made
