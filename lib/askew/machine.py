"""What this machine has, as far as that can be told without PyTorch."""

import os
import re
import sys
from pathlib import Path
from typing import Literal

Device = Literal["auto", "cuda", "mps", "cpu"]


def default_cache() -> Path:
    if folder := os.environ.get("ASKEW_CACHE"):
        return Path(folder)
    from platformdirs import user_cache_path  # here, as a pack runs without it

    return user_cache_path("askew")


def allow_working_folder() -> None:
    """Let a user's modules there be imported, without hiding any that is installed."""
    if "" not in sys.path:
        sys.path.append("")


def cores() -> int:
    """How many this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def available_memory() -> int:
    if sys.platform == "linux":  # where a pack must run without psutil
        return 1024 * int(re.findall(r"MemAvailable: *(\d+)", Path("/proc/meminfo").read_text())[0])
    import psutil

    return int(psutil.virtual_memory().available)


def amount(count: int) -> str:
    return f"{count / 1e9:,.1f} GB" if count >= 1e8 else f"{count / 1e6:.1f} MB"
