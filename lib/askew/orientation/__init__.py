"""The orientation paper. `Task` is its experiment, for a model or a training loop of your own."""

from typing import Any


def __getattr__(name: str) -> Any:
    if name != "Task":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from askew.orientation.task import Task  # here, as the rest of the package needs no torch

    return Task
