"""Saving a training's state as it goes, so that it can resume."""

import time
import warnings
from pathlib import Path
from typing import Any

import torch

from askew.files import replacing

EVERY = 120  # seconds


class Checkpoint:
    def __init__(self, file: Path | None) -> None:
        self._file, self._saved = file, time.monotonic()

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
        return self._file is not None and time.monotonic() >= self._saved + EVERY

    def save(self, state: dict[str, Any]) -> None:
        assert self._file is not None
        with replacing(self._file) as draft, open(draft, "wb") as file:
            torch.save(state, file)
        self._saved = time.monotonic()
