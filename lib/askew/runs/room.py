"""Refusing work that can't fit in memory or on disk, before any of it starts."""

import resource
import shutil
from collections.abc import Sequence

import psutil

from askew.errors import InputError
from askew.runs.options import Options
from askew.runs.spec import Spec


def check(specs: Sequence[Spec], options: Options) -> None:
    """Both needs are lower bounds, so nothing that would fit is refused."""
    cap = resource.getrlimit(resource.RLIMIT_AS)[0]
    memory = min(psutil.virtual_memory().total, *[cap] * (cap != resource.RLIM_INFINITY), 2**62)
    hungriest = max(specs, key=lambda spec: spec.least_memory())
    if hungriest.least_memory() > memory:
        raise InputError(
            f"{hungriest.label} needs at least {_gigabytes(hungriest.least_memory())} of memory, "
            f"and there are {_gigabytes(memory)}. "
            "Lower batch_size, image_size or the number of images."
        )
    files = {name: size for spec in specs for name, size in spec.cached_files().items()}
    needed = sum(size for name, size in files.items() if not (options.cache / name).exists())
    existing = next(folder for folder in (options.cache, *options.cache.parents) if folder.exists())
    if needed > (free := shutil.disk_usage(existing).free):
        raise InputError(
            f"The images need {_gigabytes(needed)} in {options.cache}, which has "
            f"{_gigabytes(free)} free. Choose another --cache, or lower image_size or the number "
            "of images."
        )


def _gigabytes(count: int) -> str:
    return f"{count / 1e9:,.1f} GB"
