"""The precision that suits a network on a device."""

import torch


def precision(device: torch.device, convolutional: bool) -> torch.dtype:
    """A fixed table, since a choice made by timing would not repeat.

    On a CPU, bfloat16 pays only for convolutions, and only with instructions for it.
    """
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
        return torch.bfloat16 if native else torch.float16
    if device.type == "cpu" and convolutional and torch.cpu.get_capabilities().get("avx512_bf16"):
        return torch.bfloat16
    return torch.float32
