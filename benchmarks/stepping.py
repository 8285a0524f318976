"""What each choice in a training step gains on this device, and what our loop keeps of it.

Rows are timed in turns, and each counts with its median. `--compile` adds `torch.compile`.
On CUDA, ResNet-18 is timed at the paper's image and batch size too.
"""

import sys
import time
from collections.abc import Callable
from dataclasses import replace
from statistics import median
from typing import Any, NamedTuple

import numpy as np
import torch

from askew.orientation.setup import usual_recipe
from askew.runs import devices
from askew.trainers import gradients, loop
from askew.trainers.images import Images
from askew.trainers.networks import models
from askew.trainers.precision import precision

TURNS = 5
DEVICE = devices.claim("auto")
OURS = "ours, on a constant batch"

Turn = Callable[[], object]


class Case(NamedTuple):
    name: str
    steps: int  # in a turn of our loop: enough to outweigh a new optimiser and a new recording
    size: int = 32
    batch: int = 128
    constant_steps: int | None = None  # in the other rows' turns, where fewer will do


CASES = [Case("narrow_resnet18", 60), Case("resnet18", 16)]
if DEVICE.type == "cuda":
    CASES = [Case("narrow_resnet18", 1000, constant_steps=60), Case("resnet18", 100, 224, 230, 5)]


def constant(
    case: Case, layout: str, fused: bool, dtype: torch.dtype, how: str = "eager"
) -> tuple[Turn, int]:
    model: Any = models.build(case.name, classes=50, image_size=case.size).to(DEVICE)
    if layout != "plain":
        model.to(memory_format=torch.channels_last)
    if layout == "ours":
        models.place(model, DEVICE)
    if how == "compiled":
        model.compile()
    optimiser = torch.optim.AdamW(model.parameters(), fused=fused)
    unscaled = torch.amp.GradScaler(DEVICE.type, enabled=False)
    backward = gradients.quickest(model, dtype, unscaled, static=how == "replayed")
    images = torch.rand(case.batch, 1, case.size, case.size, device=DEVICE)
    labels = torch.randint(50, (case.batch,), device=DEVICE)
    steps = case.constant_steps or case.steps

    def turn() -> float:
        for _ in range(steps):
            loss = backward(images, labels)
            optimiser.step()
        return loss.item()

    return turn, steps


def our_loop(case: Case, dtype: torch.dtype) -> tuple[Turn, int]:
    """One short epoch, with its validation and a new optimiser."""
    model = models.place(models.build(case.name, classes=50, image_size=case.size), DEVICE)
    shape = case.steps * case.batch, case.size, case.size
    pixels = np.random.default_rng(0).integers(0, 256, shape, np.uint8)
    data = Images(np.array_split(pixels, 50), range(50), DEVICE)
    validation = Images([pixels[::40]], [0], DEVICE)
    short = replace(usual_recipe("small", case.name), epochs=1, batch_size=case.batch)

    def turn() -> object:
        return loop.train(model, short, data, validation, key=(0,), precision=dtype, static=True)

    return turn, case.steps


def main() -> None:
    dtype = precision(DEVICE, convolutional=True)
    print(f"{devices.describe(DEVICE)}, where we use {dtype}")
    for case in CASES:
        rows = {
            "plain fp32": constant(case, "plain", False, torch.float32),
            "+ channels-last": constant(case, "last", False, torch.float32),
            "+ fused optimiser": constant(case, "last", True, torch.float32),
        }
        if DEVICE.type == "cuda":
            rows["+ mixed precision"] = constant(case, "ours", True, dtype)
        rows[OURS] = constant(case, "ours", True, dtype, "replayed")
        rows["our loop"] = our_loop(case, dtype)
        if "--compile" in sys.argv:
            rows["ours, compiled"] = constant(case, "ours", True, dtype, "compiled")
        times: dict[str, list[float]] = {row: [] for row in rows}
        for _ in range(1 + TURNS):
            for row, (turn, _steps) in rows.items():
                start = time.perf_counter()
                turn()
                times[row].append(time.perf_counter() - start)
        speeds = {row: rows[row][1] * case.batch / median(each[1:]) for row, each in times.items()}
        print(f"{case.name} at {case.size} px")
        for row, speed in speeds.items():
            share = speed / speeds[OURS]
            print(f"  {row:28}{speed:8,.0f} images/s{share:7.0%}; first turn {times[row][0]:.0f} s")


if __name__ == "__main__":
    main()
