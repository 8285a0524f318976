"""How fast a network trains on this device, from a few steps on a constant batch."""

import time
from functools import cache

import torch
from torch import nn

from askew.runs import devices
from askew.runs.options import Device
from askew.trainers.networks import models
from askew.trainers.precision import precision

_CPU_PIXELS = 2**17  # in a batch. A CPU gains nothing from more, and would take long.


@cache
def images_per_second(
    architecture: str, image_size: int, channels: int, batch_size: int, wanted: Device
) -> float:
    try:
        return _measured(architecture, image_size, channels, batch_size, devices.claim(wanted))
    finally:
        devices.release()  # or the workers would find that much less


def _measured(
    architecture: str, image_size: int, channels: int, batch_size: int, device: torch.device
) -> float:
    if device.type == "cpu":
        batch_size = max(2, min(batch_size, _CPU_PIXELS // image_size**2))
    model = models.build(architecture, classes=10, image_size=image_size, channels=channels)
    model, dtype = (
        models.place(model, device),
        precision(device, models.is_convolutional(architecture)),
    )
    optimiser = torch.optim.AdamW(model.parameters(), fused=True)
    images = torch.rand(batch_size, channels, image_size, image_size, device=device)
    labels = torch.zeros(batch_size, dtype=torch.long, device=device)
    times: list[float] = []
    # The first step also sets things up, so it is left out.
    while len(times) < 2 or sum(times[1:]) < 0.3:
        start = time.perf_counter()
        with torch.autocast(device.type, dtype, enabled=dtype != torch.float32):
            loss = nn.functional.cross_entropy(model(images), labels)
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        optimiser.step()
        loss.item()  # waits for the device
        times.append(time.perf_counter() - start)
    return batch_size * (len(times) - 1) / sum(times[1:])
