"""What this machine will use and why, and a short trial of its device."""

import copy
import platform
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import get_args

import numpy as np
import torch

from askew import renderers
from askew.errors import AskewError, OutOfTime
from askew.machine import amount, cores
from askew.perspective.data.public import Name, Public
from askew.renderers import backend, in_torch, shapes
from askew.renderers.shapes import flightgear
from askew.runs.options import Options
from askew.streams import Stream
from askew.trainers import devices, inference, loop, speed
from askew.trainers.images import Images
from askew.trainers.networks import models
from askew.trainers.precision import precision
from askew.trainers.recipe import Recipe

_RECIPE = Recipe(architecture="narrow_resnet18", learning_rate=3e-3, batch_size=32, epochs=4)
_CLASSES, _VIEWS = 5, 128
# How far the device may be from the CPU: in grey levels, and as a share of the largest score.
_PIXELS, _SCORES = 1.0, 1e-3
_TIMED = ("narrow_resnet18", 32, 128), ("resnet18", 224, 64)  # with image size and batch size


def examine(options: Options, trial: bool = False) -> None:
    """The trial is always made on a GPU. What would keep training from working is an error."""
    device = devices.claim(options.device)
    _say("Python", f"{platform.python_version()}, with {cores()} cores")
    _say("PyTorch", f"{torch.__version__}, built {_build()}")
    _say("Device", f"{devices.describe(device)}, as {_why(device, options)}")
    _say("Memory", f"{amount(devices.free_memory(device))} free")
    _say("Precision", _precisions(device))
    _say("Cache", f"{options.cache}, with {amount(options.free_space())} free")
    for name in get_args(Name):
        dataset = Public(name=name, image_size=32)
        folders = {file.parent for file in dataset.files(options).values()}
        _say(dataset.title, f"in {min(folders)}" if folders else "not here; training downloads it")
    _say("FlightGear", flightgear.lacking() or f"in {flightgear.FOLDER}")
    weights = sorted(each.name.split("--")[-1] for each in options.cache.glob("weights/models--*"))
    _say("Pretrained", ", ".join(weights) or "no weights here; training downloads them")
    _say("Renderer", "{}, as {}".format(*backend.current()))
    if trial or device.type != "cpu":
        _try(device, options)


def _say(what: str, answer: str) -> None:
    print(f"{what:15}{answer}", flush=True)


def _build() -> str:
    if torch.backends.cuda.is_built():
        return f"for CUDA {torch.version.cuda}" if torch.version.cuda else "for ROCm"
    return "for Apple's MPS" if torch.backends.mps.is_built() else "for the CPU alone"


def _why(device: torch.device, options: Options) -> str:
    if options.device != "auto":
        return "--device asks for it"
    if device.type != "cpu":
        return "it is the first of cuda, mps and cpu that works"
    if torch.backends.cuda.is_built():
        return "PyTorch finds no GPU with a driver that suits it"
    return "this build of PyTorch can use no GPU here"


def _precisions(device: torch.device) -> str:
    first, second = (str(precision(device, each)).removeprefix("torch.") for each in (True, False))
    reasons = {
        ("cuda", "bfloat16"): "the GPU has it",
        ("cuda", "float16"): "the GPU has no bfloat16",
        ("cpu", "bfloat16"): "the CPU has bfloat16, which pays only for convolutions",
    }
    used = first if first == second else f"{first} for convolutional networks, else {second}"
    return f"{used}, as {reasons.get((device.type, first), 'nothing lower pays on this device')}"


def _try(device: torch.device, options: Options) -> None:
    poses = renderers.rotations(Stream("doctor").array(_VIEWS, 3) - 0.5)
    meshes = [shapes.instance("airplane", number) for number in range(_CLASSES)]
    drawn = backend.current().draw(meshes[0], poses, 64)
    by_cpu = in_torch.draw(meshes[0], poses, 64, torch.device("cpu"))
    gap = np.abs(drawn.astype(int) - by_cpu).mean()
    start = time.perf_counter()
    parts = [renderers.render(mesh, poses, 32) for mesh in meshes]
    rate = _CLASSES * _VIEWS / (time.perf_counter() - start)
    _say("Drawing", f"{rate:,.0f} images a second at 32 px; {gap:.3f} grey levels from the CPU's")

    data, on_cpu = (Images(parts, range(_CLASSES), each) for each in (device, torch.device("cpu")))
    model, accuracy = _trained_in_two_goes(data)
    _say("Training", f"stopped, resumed, and reached an accuracy of {accuracy:.2f}")
    ours = inference.logits(model, data, _VIEWS)
    cpus = inference.logits(copy.deepcopy(model).cpu(), on_cpu, _VIEWS)
    apart = float((ours - cpus).abs().max() / cpus.abs().max())
    _say("Outputs", f"differ from the CPU's by up to {apart:.1e} of the largest score")
    for network, size, batch in _TIMED:
        rate = speed.of_training(network, batch, 1, size, options.device)
        _say("Speed", f"{network} trains on {rate:,.0f} images a second at {size} px")
    checks = {
        "its images differ from the CPU's": gap <= _PIXELS,
        "the network did not learn": accuracy >= 2 / _CLASSES,
        "its outputs differ from the CPU's": apart <= _SCORES,
    }
    if faults := [fault for fault, passed in checks.items() if not passed]:
        raise AskewError(f"The trial on {device.type} failed: {'; '.join(faults)}.")
    print("The trial passed.")


def _trained_in_two_goes(data: Images) -> tuple[torch.nn.Module, float]:
    """The first stops after a step, and the second must go on from its checkpoint."""
    steps: list[int] = []
    with TemporaryDirectory() as scratch:
        for deadline in 0, None:
            model = models.build(_RECIPE.architecture, classes=_CLASSES, image_size=32)
            with suppress(OutOfTime):
                curve = loop.train(
                    models.place(model, data.device),
                    _RECIPE,
                    data,
                    data,
                    key=(0,),
                    precision=precision(data.device, convolutional=True),
                    report=lambda samples, _: steps.append(samples // _RECIPE.batch_size),
                    checkpoint=Path(scratch, "checkpoint.pt"),
                    deadline=deadline,
                )
    if steps[0] != 2:
        raise AskewError(f"The trial on {data.device.type} failed: training did not resume.")
    return model, curve["validation_accuracy"][-1]
