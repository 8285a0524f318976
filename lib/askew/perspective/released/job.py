"""Making the record of a released network's answers."""

import numpy as np
import torch

from askew.errors import AskewError, Changed, OutOfTime
from askew.perspective.data import decoding, depth
from askew.perspective.data.splitting import file_digest
from askew.perspective.released import Released
from askew.renderers.geometry import fixed_poses
from askew.renderers.warp import Warped
from askew.runs.job import Job
from askew.runs.record import Outcome
from askew.trainers import devices, inference
from askew.trainers.images import Batches, Images
from askew.trainers.networks import models, ready

_DECODED, _BATCH = 100, 20  # images at once


def make(spec: Released, job: Job) -> Outcome:
    """`predicted` has a row for each of the spec's severities, and a column for each image."""
    device, photographs = devices.claim(job.options.device), spec.images.all
    model = models.place(ready.load(spec.model, spec.image_size), device)
    files = [each.file for each in photographs]
    predicted, whites = np.empty((len(spec.severities), len(files)), np.int32), depth.whites(files)
    moves = None if spec.distortion == "none" else fixed_poses(spec.distortion, 1, len(files))
    for start in range(0, len(files), _DECODED):
        some = slice(start, start + _DECODED)
        plain = Images([decoding.decode(files[some], spec.image_size, whites)], [0], device)
        for row, severity in enumerate(spec.severities):
            if job.options.is_out_of_time:
                raise OutOfTime
            job.report(start * len(spec.severities) + row * len(plain), "testing")
            images: Batches = plain
            if moves is not None:
                images = Warped(plain, spec.camera.homographies(severity * moves[some]))
            scores = inference.logits(model, images, _BATCH)
            if torch.isnan(scores).any():
                raise AskewError(f"{spec.model} gives scores that are not numbers.")
            predicted[row, some] = scores.argmax(dim=1)
    for each in photographs:
        if file_digest(each.file) != each.sha256:
            raise Changed(each.file)
    arrays = {
        "predicted": predicted,
        "labels": np.array([each.label for each in photographs], np.int32),
    }
    values = {"files": spec.images.names} if spec.distortion == "none" else {}
    return Outcome(values, arrays, provenance=devices.provenance(device))
