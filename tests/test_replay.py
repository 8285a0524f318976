"""A step that CUDA replays must train as the plain step does."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest
import torch
from test_training import RECIPE, noisy_bars, train

from askew.errors import OutOfTime
from askew.trainers import gradients
from askew.trainers.networks import models

CUDA = torch.device("cuda")
NARROW = [name for name in models.MODELS if name.startswith("narrow")]


@pytest.fixture(autouse=True)
def repeatable():
    with torch.backends.cudnn.flags(enabled=True, deterministic=True, allow_tf32=False):
        yield


def flat(tensors):
    return torch.cat([each.detach().double().flatten().cpu() for each in tensors])


def apart(ours, plain):
    return float((ours - plain).norm() / plain.norm())


def three_batches(model, static, size=32):
    """Each batch's loss and gradients, and then the buffers. The weights don't move."""
    unscaled = torch.amp.GradScaler("cuda", enabled=False)
    backward = gradients.quickest(model.train(), torch.float32, unscaled, static)
    assert isinstance(backward, gradients.Replayed) == static
    torch.manual_seed(1)
    for images in torch.rand(3, 4, 1, size, size).to(CUDA):
        yield flat([backward(images, (images[:, 0, 0, 0] > 0.5).long())])
        yield flat(each.grad for each in model.parameters())
    yield flat([torch.ones(1), *model.buffers()])


@pytest.mark.cuda
@pytest.mark.parametrize("name", models.MODELS)
def test_each_network_gets_the_plain_steps_gradients_and_running_means(name):
    size = 32 if name in NARROW else 224

    def found(static):
        model = models.place(models.build(name, classes=2, image_size=size), CUDA)
        return list(three_batches(model, static, size))

    assert max(map(apart, found(True), found(False))) < 1e-3


@pytest.mark.cuda
def test_dropout_draws_as_in_the_plain_step():
    def found(static):
        torch.manual_seed(0)
        layers = torch.nn.Flatten(), torch.nn.Dropout(), torch.nn.Linear(32 * 32, 2)
        return list(three_batches(torch.nn.Sequential(*layers).to(CUDA), static))

    assert max(map(apart, found(True), found(False))) < 1e-5


@pytest.mark.cuda
@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16, torch.float16])
def test_a_replayed_training_that_stops_and_resumes_ends_as_a_plain_one(dtype, tmp_path):
    data, recipe = noisy_bars(48, CUDA), replace(RECIPE, epochs=3, schedule="one_cycle")
    plain, plain_curve = train(recipe, data, dtype)
    with suppress(OutOfTime):
        train(recipe, data, dtype, static=True, checkpoint=tmp_path / "state", deadline=0)
    assert (tmp_path / "state").exists()
    ours, curve = train(recipe, data, dtype, static=True, checkpoint=tmp_path / "state")
    assert np.allclose(curve["loss"], plain_curve["loss"], rtol=1e-2)
    assert apart(*(flat(each.state_dict().values()) for each in (ours, plain))) < 1e-3


def test_only_the_books_own_networks_are_taken_to_be_static():
    assert models.is_static("narrow_resnet18") and not models.is_static("mine:network")


def test_a_cpu_replays_nothing():
    data = noisy_bars(16)
    ours, plain = (train(RECIPE, data, static=static)[0] for static in (True, False))
    assert models.save(ours) == models.save(plain)
