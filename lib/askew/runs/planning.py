"""What happens before any record is made: what is missing, whether it fits, and what it costs."""

import os
import resource
import sys
import warnings
from collections.abc import Sequence

from askew.errors import InputError
from askew.files import counted
from askew.machine import amount
from askew.runs import store
from askew.runs.networks import NetworkRun
from askew.runs.options import Options
from askew.runs.record import Record
from askew.runs.spec import Run, Spec, with_sources

ASK_ABOVE = 3600  # seconds
# Up to this many training images in all, measuring would take about as long as the work.
_FEW_SAMPLES = 100_000


def reusable(specs: Sequence[Spec], options: Options) -> dict[Spec, Record]:
    """The records that can be reused, with a warning for any that may surprise."""
    found = store.find(specs, options)
    for record in found.values():
        record.check_lengths()
    if options.fresh_since and (obstacles := {spec.obstacle() for spec in found} - {""}):
        warnings.warn(f"{' '.join(obstacles)} So their stored runs are reused.", stacklevel=2)
    return found


def prepare(missing: Sequence[Spec], options: Options) -> None:
    """Before any work starts, check the disk, ask if it will take long, and fetch its data."""
    check_disk(missing, options)
    if notice := trained_again(missing, options):
        print(notice, file=sys.stderr)
    if options.ask:
        confirm(missing, options)
    for source in dict.fromkeys(each for spec in missing for each in spec.inputs()):
        source.prepare(options)


def check_memory(specs: Sequence[Spec]) -> None:
    """The need is a lower bound, so nothing that would fit is refused."""
    cap = resource.getrlimit(resource.RLIMIT_AS)[0]
    total = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    memory = total if cap == resource.RLIM_INFINITY else min(total, cap)
    hungriest = max(specs, key=lambda spec: spec.least_memory())
    if hungriest.least_memory() > memory:
        raise InputError(
            f"{hungriest.label} needs at least {amount(hungriest.least_memory())} of memory, "
            f"and there are {amount(memory)}. "
            "Lower batch_size, image_size or the number of images."
        )


def check_disk(specs: Sequence[Spec], options: Options) -> None:
    needed, free = disk(specs, options), options.free_space()
    if needed > free:
        raise InputError(
            f"The images need {amount(needed)} in {options.cache}, which has "
            f"{amount(free)} free. Choose another --cache, or lower image_size or the number "
            "of images."
        )


def disk(specs: Sequence[Spec], options: Options) -> int:
    """The bytes of the images that the cache still lacks."""
    files = {name: size for spec in specs for name, size in spec.cached_files().items()}
    return sum(size for name, size in files.items() if not (options.cache / name).exists())


def at_once(specs: Sequence[Spec], options: Options) -> int:
    if options.jobs:
        return options.jobs
    from askew.trainers import devices  # here, so that reading records imports no torch

    runs = [spec for spec in with_sources(specs) if isinstance(spec, Run)]
    device = devices.choose(options.device)

    def memory(run: Run) -> int:
        if device.type != "cuda" and isinstance(run, NetworkRun):
            return run.memory() + run.step_memory()  # in float32, a step takes twice as much
        return run.memory()

    return devices.capacity(device, max(map(memory, runs), default=2**30))


def trained_again(missing: Sequence[Spec], options: Options) -> str:
    """A sentence on the published runs among the missing, if there are any."""
    runs = (spec for spec in missing if isinstance(spec, Run))
    if count := sum(options.usable(options.published / run.name) for run in runs):
        return (
            f"This trains {counted(count, 'published run')} again: an analysis with these "
            "parameters needs weights that the book doesn't ship."
        )
    return ""


def seconds(missing: Sequence[Spec], options: Options) -> float:
    """On a CPU, runs at once each have a core. We count on no gain from sharing a GPU."""
    from askew.trainers import devices

    times = [spec.seconds(options) for spec in missing if isinstance(spec, Run)]
    device, jobs = devices.choose(options.device), at_once(missing, options)
    if device.type != "cpu":
        jobs = min(jobs, len(devices.gpus(device)) or 1)
    shared = {file: time for spec in missing for file, time in spec.shared_seconds(options).items()}
    return max([sum(times) / jobs, *times]) + sum(shared.values()) / jobs


def confirm(missing: Sequence[Spec], options: Options) -> None:
    runs = [spec for spec in missing if isinstance(spec, Run)]
    if sum(run.samples() for run in runs) <= _FEW_SAMPLES:
        return
    if (total := seconds(missing, options)) <= ASK_ABOVE:
        return
    cost = f"Training {counted(len(runs), 'run')} here takes about {duration(total)}."
    if not sys.stdin.isatty():
        raise InputError(f"{cost} Add --yes to go ahead.")
    print(f"{cost} Go ahead? [y/N] ", end="", file=sys.stderr, flush=True)
    if sys.stdin.readline().strip().lower() not in ("y", "yes"):
        raise InputError("Nothing was trained.")


def duration(seconds: float) -> str:
    for unit, length in ("days", 86400), ("hours", 3600), ("minutes", 60):
        if seconds >= 2 * length:
            return f"{seconds / length:,.0f} {unit}"
    return f"{seconds:.0f} s"
