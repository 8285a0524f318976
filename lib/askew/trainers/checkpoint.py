"""Saving a training's state as it goes, so that it can resume."""

import io
import time
import warnings
from pathlib import Path
from typing import Any

import torch

from askew.errors import OutOfTime
from askew.files import replacing

EVERY = 120  # seconds


class Checkpoint:
    """Past the `deadline`, a `time.time()`, one is due at once, and saving it stops training."""

    def __init__(self, file: Path | None, deadline: float | None = None) -> None:
        self._file, self._deadline, self._saved = file, deadline, time.monotonic()

    def load(self) -> dict[str, Any] | None:
        if not (self._file and self._file.exists()):
            return None
        try:
            state: dict[str, Any] = torch.load(self._file, "cpu", weights_only=True)
        except Exception as error:  # PyTorch fails in many ways on a damaged file
            warnings.warn(
                f"{self._file} is damaged ({type(error).__name__}), so its run starts over.",
                stacklevel=2,
            )
            return None
        return state

    @property
    def is_due(self) -> bool:
        return self._file is not None and (time.monotonic() >= self._saved + EVERY or self._is_late)

    @property
    def _is_late(self) -> bool:
        return self._deadline is not None and time.time() >= self._deadline

    def save(self, state: dict[str, Any]) -> None:
        assert self._file is not None
        torch.save(state, content := io.BytesIO())  # its own errors would hide a full disk
        with replacing(self._file) as draft:
            draft.write_bytes(content.getbuffer())
        self._saved = time.monotonic()
        if self._is_late:
            raise OutOfTime


def random_state(device: torch.device) -> dict[str, Any]:
    """Of the generators that dropout draws from."""
    state = {"random": torch.get_rng_state()}
    if device.type != "cpu":
        state[f"random_{device.type}"] = torch.get_device_module(device).get_rng_state()
    return state


def set_random_state(state: dict[str, Any], device: torch.device) -> None:
    """A run may resume on another kind of device than it began on."""
    torch.set_rng_state(state["random"])
    if (key := f"random_{device.type}") in state:
        torch.get_device_module(device).set_rng_state(state[key])
