"""Making one record, in whichever process is given the job."""

import os
import pkgutil
import re
import sys
import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from askew.errors import AskewError, OutOfTime
from askew.renderers import drawn_by
from askew.runs import provenance
from askew.runs.options import Options
from askew.runs.record import Outcome, Record
from askew.runs.spec import Run, Spec
from askew.runs.store import cached_folder

OUT_OF_MEMORY = "Lower batch_size or image_size, or --jobs if several runs share the device."
OUT_OF_TIME = "The time ran out."


def _ignore(samples: int, activity: str) -> None:
    pass


@dataclass(frozen=True)
class Job:
    """What a spec's maker is given beside the spec."""

    options: Options
    sources: dict[Spec, Record] = field(default_factory=dict)
    # Takes the samples trained so far and a few words on what is going on.
    report: Callable[[int, str], None] = _ignore
    checkpoint: Path | None = None  # where a run keeps its state as it trains


def outcome(spec: Spec, job: Job) -> Outcome:
    made: Outcome = pkgutil.resolve_name(spec.maker)(spec, job)
    return made


def attempt(spec: Spec, job: Job, code: dict[str, Any]) -> str | None:
    """Like `make`, but returns why it failed, if it did. It leaves the GPU's memory free."""
    failure = _failure(spec, job, code)
    if devices := sys.modules.get("askew.trainers.devices"):  # or the job has used none
        devices.release()
    return failure


def _failure(spec: Spec, job: Job, code: dict[str, Any]) -> str | None:
    try:
        make(spec, job, code)
    except OutOfTime:
        return OUT_OF_TIME
    except (AskewError, OSError) as error:
        return str(error)
    except Exception as error:
        # On a CPU and on MPS, PyTorch has no class for this.
        if isinstance(error, MemoryError) or re.search("out of memory|allocate memory", str(error)):
            return f"Memory ran out. {OUT_OF_MEMORY}"
        return traceback.format_exc()
    return None


def make(spec: Spec, job: Job, code: dict[str, Any]) -> None:
    """Do the work and leave its record in the cache. `code` is from `provenance.of_code`."""
    start, cpu_start = time.perf_counter(), time.process_time()
    os.environ["ASKEW_CACHE"] = str(job.options.cache)  # where pretrained weights go
    # What edited code has trained is never carried on under a clean commit's name.
    edited = "-edited" * code["uncommitted_edits"]
    checkpoint = job.options.cache / "checkpoints" / f"{spec.name}{edited}.pt"
    if not (resumed := job.options.usable(checkpoint)):
        checkpoint.unlink(missing_ok=True)
    drawn_by.clear()
    spec.check_unchanged()
    made = outcome(spec, replace(job, checkpoint=checkpoint))
    made.provenance = {
        **code,
        **provenance.of_process(),
        **({"scale": spec.scale} if isinstance(spec, Run) else {}),
        "seconds": round(time.perf_counter() - start, 1),
        "cpu_seconds": round(time.process_time() - cpu_start, 1),
        **({"resumed": True} if resumed else {}),  # then the seconds are those since
        **made.provenance,
    }
    sources = {source.name: record.checksum for source, record in job.sources.items()}
    Record.write(cached_folder(spec, job.options), spec, sources, made)
    checkpoint.unlink(missing_ok=True)
