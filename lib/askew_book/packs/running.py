"""What a pack does on the other machine."""

import os
import pickle
import sys
import warnings
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from joblib.externals.loky.backend.process import LokyProcess

import askew.trainers.networks.models  # noqa: F401  (before anything renders; see its docstring)
from askew.errors import AskewError, warning_line
from askew.perspective.data.folder import Folder
from askew.perspective.data.photographs import Photographs
from askew.renderers import backend
from askew.runs import local, store
from askew.runs.options import Options
from askew.runs.spec import Input, Run, Spec, with_sources
from askew.trainers import devices
from askew_book.packs import CACHE, RESULTS, SPECS
from askew_book.packs.archives import Archives

UNFINISHED = 3  # the exit status when the time ran out
_TO_SAVE, _TO_EXIT = 30, 5  # seconds before the end: for checkpoints, and for the last archive


def main(work: Path, given: Namespace, began: float) -> int:
    warnings.formatwarning = warning_line
    # On a machine with neither psutil nor pgrep, loky warns, and calls a `kill` that doesn't work.
    warnings.filterwarnings("ignore", "Failed to kill subprocesses")
    LokyProcess.kill = LokyProcess.terminate
    os.environ["ASKEW_CACHE"] = str(work / CACHE)
    options = Options(work / CACHE, work / RESULTS, given.device, given.jobs)
    _draw_somehow(options)
    if given.doctor:
        from askew_book import doctor

        doctor.examine(options)
        return 0
    if given.minutes is None:
        return _train(work, options, None)
    seconds = 60 * given.minutes
    options = replace(options, deadline=began + seconds - min(_TO_SAVE, seconds / 4))
    return _train(work, options, began + seconds - min(_TO_EXIT, seconds / 8))


def _draw_somehow(options: Options) -> None:
    """Nothing can be installed here, so even a CPU draws with PyTorch if it has to."""
    device = devices.claim(options.device)
    if backend.wanted() == "auto" and device.type != "cuda":
        try:
            backend.current()
        except AskewError:
            os.environ[backend.VARIABLE] = "torch"
            print(f"OpenGL can't be opened, so {backend.VARIABLE} is torch.", file=sys.stderr)


def _train(work: Path, options: Options, last: float | None) -> int:
    class Unpickler(pickle.Unpickler):
        def persistent_load(self, name: str) -> Path:
            return work / name

    with open(work / SPECS, "rb") as file:
        packed: list[Spec] = Unpickler(file).load()
    print(f"Device: {devices.describe(devices.choose(options.device))}.", flush=True)
    specs = _with_data(packed, options)
    archives = Archives(work.parent, work.name.removeprefix("work-"))
    for spec, record in store.find(packed, options).items():
        if spec in packed:  # an earlier command may have been killed before it archived these
            archives.add(record)
    summary = local.complete(specs, options, finished=archives.add, last=last)
    found = store.find(packed, options)
    runs = [spec for spec in packed if isinstance(spec, Run)]
    print(
        f"{len(found.keys() & packed)} of {len(packed)} records are finished, with "
        f"{len(found.keys() & runs)} of {len(runs)} runs. Skipped: {len(packed) - len(specs)}."
    )
    if files := archives.files():
        print("Bring these home, and give them to `./run import`:", *files, sep="\n  ")
    summary.raise_failures()
    if all(spec in found for spec in specs):
        return 0
    print("The time is up. To go on, give the same command again.")
    return UNFINISHED


def _with_data(specs: Sequence[Spec], options: Options) -> list[Spec]:
    """Leave out, and name, the specs whose data is missing here. Those that need them go too."""

    def trouble(source: Input) -> str:
        try:
            if isinstance(source, Folder | Photographs) and not source.is_there():
                return f"{source.path} holds other images here."
            source.prepare(options)
        except (AskewError, OSError, ImportError) as error:
            return str(error)
        return ""

    found, skipped = store.find(specs, options), set[Spec]()
    missing = [spec for spec in specs if spec not in found]
    troubles = {
        each: trouble(each) for each in {each for spec in missing for each in spec.all_inputs()}
    }
    for spec in missing:
        if not skipped.isdisjoint(with_sources([spec])):
            skipped.add(spec)
        elif reason := next(filter(None, map(troubles.get, spec.all_inputs())), ""):
            skipped.add(spec)
            print(f"Skipped: {spec.label} ({spec.name}). {reason}", file=sys.stderr)
    return [spec for spec in specs if spec not in skipped]
