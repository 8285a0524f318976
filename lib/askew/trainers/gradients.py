"""A training step's forward and backward pass, which CUDA can record once and then replay.

A small network's kernels take less time to run than Python takes to launch them. A replay launches
them all in one call.
"""

from collections.abc import Callable
from functools import cache

import torch
from torch import Tensor, nn

from askew.trainers.checkpoint import random_state, set_random_state

# Takes a batch and its labels, leaves the gradients on the parameters, and returns the loss.
Gradients = Callable[[Tensor, Tensor], Tensor]

_REHEARSALS = 2  # in these the libraries choose their kernels, which they can't while recorded


def plain(model: nn.Module, precision: torch.dtype, scaler: torch.amp.GradScaler) -> Gradients:
    parameters = list(model.parameters())

    def compute(images: Tensor, labels: Tensor) -> Tensor:
        with torch.autocast(images.device.type, precision, enabled=precision != torch.float32):
            loss = nn.functional.cross_entropy(model(images), labels)
        for parameter in parameters:
            parameter.grad = None
        torch.autograd.backward(scaler.scale(loss))
        return loss.detach()

    return compute


def quickest(
    model: nn.Module, precision: torch.dtype, scaler: torch.amp.GradScaler, static: bool
) -> Gradients:
    """`static` promises that the network does the same operations on every batch."""
    compute = plain(model, precision, scaler)
    return Replayed(model, compute) if static and next(model.parameters()).is_cuda else compute


class Replayed:
    """Batches must all have one shape. Each call overwrites the last one's gradients and loss."""

    def __init__(self, model: nn.Module, compute: Gradients) -> None:
        self._model, self._compute = model, compute
        self._graph: torch.cuda.CUDAGraph | None = None

    def __call__(self, images: Tensor, labels: Tensor) -> Tensor:
        if self._graph is None:
            self._images, self._labels = images.clone(), labels.clone()
            self._rehearse()
            self._graph = torch.cuda.CUDAGraph()
            with torch.cuda.graph(self._graph, stream=_stream()):
                self._loss = self._compute(self._images, self._labels)
        self._images.copy_(images)
        self._labels.copy_(labels)
        self._graph.replay()
        return self._loss

    def _rehearse(self) -> None:
        """This leaves no trace in the running means of normalisation, or in dropout's draws."""
        device = self._images.device
        buffers, state = [each.clone() for each in self._model.buffers()], random_state(device)
        torch.cuda.synchronize()
        with torch.cuda.stream(_stream()):
            for _ in range(_REHEARSALS):
                self._compute(self._images, self._labels)
        torch.cuda.synchronize()
        self._model.zero_grad()
        for buffer, before in zip(self._model.buffers(), buffers, strict=True):
            buffer.copy_(before)
        set_random_state(state, device)


@cache
def _stream() -> torch.cuda.Stream:
    """One for the process, as cuBLAS keeps a workspace for each stream that it has seen."""
    return torch.cuda.Stream()  # type: ignore[no-untyped-call]
