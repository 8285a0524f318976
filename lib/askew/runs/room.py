"""How much work fits at once, and refusing what can't fit in memory or on disk at all."""

import os
import re
import resource
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from askew.errors import InputError
from askew.runs.options import Options
from askew.runs.spec import Run, Spec, with_sources


def available_memory() -> int:
    if sys.platform == "linux":  # where a pack must run without psutil
        return 1024 * int(re.findall(r"MemAvailable: *(\d+)", Path("/proc/meminfo").read_text())[0])
    import psutil

    return int(psutil.virtual_memory().available)


def check_memory(specs: Sequence[Spec]) -> None:
    """The need is a lower bound, so nothing that would fit is refused."""
    cap = resource.getrlimit(resource.RLIMIT_AS)[0]
    total = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    memory = min(total, *[cap] * (cap != resource.RLIM_INFINITY), 2**62)
    hungriest = max(specs, key=lambda spec: spec.least_memory())
    if hungriest.least_memory() > memory:
        raise InputError(
            f"{hungriest.label} needs at least {amount(hungriest.least_memory())} of memory, "
            f"and there are {amount(memory)}. "
            "Lower batch_size, image_size or the number of images."
        )


def check_disk(specs: Sequence[Spec], options: Options) -> None:
    needed = disk(specs, options)
    existing = next(folder for folder in (options.cache, *options.cache.parents) if folder.exists())
    if needed > (free := shutil.disk_usage(existing).free):
        raise InputError(
            f"The images need {amount(needed)} in {options.cache}, which has "
            f"{amount(free)} free. Choose another --cache, or lower image_size or the number "
            "of images."
        )


def disk(specs: Sequence[Spec], options: Options) -> int:
    """The bytes of the images that the cache still lacks."""
    files = {name: size for spec in specs for name, size in spec.cached_files().items()}
    return sum(size for name, size in files.items() if not (options.cache / name).exists())


def jobs(specs: Sequence[Spec], options: Options) -> int:
    if options.jobs:
        return options.jobs
    from askew.runs import devices  # here, so that reading records imports no torch

    runs = [spec for spec in with_sources(specs) if isinstance(spec, Run)]
    memory = max((run.memory() for run in runs), default=2**30)
    return devices.capacity(devices.choose(options.device), memory)


def amount(count: int) -> str:
    return f"{count / 1e9:,.1f} GB" if count >= 1e8 else f"{count / 1e6:.1f} MB"
