"""What to ask of Slurm, submitting to it, and reading its queue.

Each array has a folder in the cache and bears its name. The folder lists the array's work before
it is submitted, so the queue alone says what is under way, however a command ended. This needs no
accounting daemon.
"""

import json
import math
import operator
import os
import re
import shlex
import shutil
import subprocess
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from secrets import token_hex
from typing import TYPE_CHECKING

from askew.errors import AskewError, InputError
from askew.files import python_path, replacing
from askew.runs.options import Options
from askew.runs.spec import Run, Spec, with_sources
from askew.settings import Count, Index

if TYPE_CHECKING:
    from askew_book.slurm.task import Task

_MOST_JOBS = 1000  # in an array, by Slurm's default
_MOST_TIMEOUTS = 100
_FEWEST_MINUTES = 5  # a job has to start, and to reach its first checkpoint
_WORK = "work.json"
# Variables by which a user says where Slurm is, and what sbatch takes by default.
_SETTINGS = "SLURM_CONF", "SLURM_CLUSTERS", "SLURM_JWT", "SBATCH_"
_SPARE_GB = 2  # beside what a run expects to need
# What sbatch says when an array exceeds MaxSubmitJobs, in any of its forms, or MaxArraySize.
_TOO_MANY = re.compile(r"(Max|Grp)SubmitJob|Invalid job array specification")


class QueueFull(InputError):
    """Slurm takes not even one more job from this user."""


@dataclass(frozen=True)
class Queued:
    id: str
    records: tuple[str, ...]  # the names of those that it is to make
    log: Path
    state: str = "PENDING"
    reason: str = "None"


@dataclass(frozen=True)
class Cluster:
    partition: str | None = None
    account: str | None = None
    minutes: Count | None = None  # None: four hours
    gpus: Index | None = None  # None: one, if the partition has any
    memory: Count | None = None  # in GB; None: what the largest run needs
    cpus: Count | None = None  # None: one for the run, and one more to drive a GPU

    def __post_init__(self) -> None:
        for flag, name in ("--partition", self.partition), ("--account", self.account):
            if name is not None and name.split() != [name]:
                raise InputError(f"{flag} must be one word, not {name!r}.")

    def check(self, options: Options) -> None:
        """Refuse what would fail in every job, after its wait in the queue."""
        import torch

        gpus = self._gpus(options)
        if options.device == "cuda" and not gpus:
            raise InputError("--device cuda needs --gpus 1 or more.")
        if gpus and options.device != "cpu" and not torch.backends.cuda.is_built():
            raise InputError(
                f"The jobs would get a GPU, but this PyTorch ({torch.__version__}) was built for "
                "the CPU alone. conda installs that build on a machine without a GPU driver, "
                "such as a login node. To get the CUDA build, put CONDA_OVERRIDE_CUDA=12.9 "
                "before ./run once, with the CUDA version that nvidia-smi shows on a GPU node. "
                "Or train on CPUs with --device cpu."
            )

    def submit(self, missing: Sequence[Spec], options: Options) -> list[Queued]:
        """One array, with as much of the work as can start now and as Slurm accepts."""
        from submitit.core.utils import FailedJobError

        from askew_book.slurm.task import tasks

        gpus = self._gpus(options)
        if gpus and options.device == "auto":  # a GPU that doesn't work must not go unnoticed
            options = replace(options, device="cuda")
        array = tasks(missing, options)[:_MOST_JOBS]
        while True:
            folder = options.cache / "slurm" / f"askew-{token_hex(8)}"
            try:
                return self._submit(array, gpus, folder, options)
            except FailedJobError as error:
                shutil.rmtree(folder)
                refusal = f"Slurm refused the jobs: {str(error).strip()}"
                if not _TOO_MANY.search(refusal):
                    raise InputError(refusal) from error
                # Only the accounting daemon knows the limit, and it counts other jobs too.
                if not (array := array[: len(array) // 2]):
                    raise QueueFull(refusal) from error

    def _submit(
        self, array: Sequence["Task"], gpus: int, folder: Path, options: Options
    ) -> list[Queued]:
        import submitit

        work = [tuple(spec.name for spec in task.specs) for task in array]
        with replacing(folder / _WORK) as draft:
            draft.write_text(json.dumps(work))
        executor = submitit.SlurmExecutor(folder, max_num_timeout=_MOST_TIMEOUTS)
        executor.update_parameters(
            job_name=folder.name,
            partition=self.partition,
            account=self.account,
            time=self.minutes or 240,
            gres=f"gpu:{gpus}" if gpus else None,
            cpus_per_task=self.cpus or (2 if gpus else 1),
            mem=f"{self.memory or _gigabytes(array)}G",  # a bare number would be megabytes
            array_parallelism=options.jobs or _MOST_JOBS,
            signal_delay_s=30,
            wckey=None,
            setup=[f"export PYTHONPATH={shlex.quote(python_path())}"],
            additional_parameters={"requeue": True},
        )
        # Within an allocation, the jobs would inherit its binding to CPUs and its memory.
        kept = {name: value for name, value in os.environ.items() if name.startswith(_SETTINGS)}
        with submitit.helpers.clean_env():
            os.environ.update(kept)
            jobs = executor.submit_array(list(array))
        pairs = zip(jobs, work, strict=True)
        return [Queued(job.job_id, records, _log(folder, job.job_id)) for job, records in pairs]

    def _gpus(self, options: Options) -> int:
        if self.gpus is not None:
            return self.gpus
        if options.device != "auto":
            return int(options.device == "cuda")
        rows = [line.split() for line in _ask("sinfo", "--noheader", "--format=%P %G").splitlines()]
        wanted = self.partition.split(",") if self.partition else []
        return int(
            any(
                "gpu" in resources and (name.rstrip("*") in wanted if wanted else "*" in name)
                for name, resources in rows
            )
        )


def _gigabytes(array: Sequence["Task"]) -> int:
    specs = with_sources(spec for task in array for spec in task.specs)
    needs = (spec.memory() if isinstance(spec, Run) else spec.least_memory() for spec in specs)
    return math.ceil(max(needs) / 2**30) + _SPARE_GB


def minutes(limit: str) -> int:
    """Of a time limit in any of sbatch's forms."""
    if not re.fullmatch(r"(\d+-)?\d+(:\d+){0,2}", limit):
        raise InputError(f"--time must be like 90, 4:00:00 or 2-00:00, not {limit!r}.")
    days, _, clock = limit.rpartition("-")
    parts = [int(each) for each in clock.split(":")]
    units = (60, 1, 1 / 60) if days or len(parts) == 3 else (1, 1 / 60)
    total = 1440 * int(days or 0) + math.ceil(sum(map(operator.mul, parts, units)))
    if total < _FEWEST_MINUTES:
        raise InputError(
            f"--time must be {_FEWEST_MINUTES} minutes or more, to reach a checkpoint."
        )
    return total


def queue(cache: Path) -> list[Queued]:
    """The jobs for this cache that wait or run."""
    work = {file.parent.name: file for file in cache.glob(f"slurm/*/{_WORK}")}
    arrays: dict[str, list[list[str]]] = {}
    found = []
    listing = _ask("squeue", "--noheader", "--all", "--array", "--format=%i|%T|%r|%j")
    for id, state, reason, name in (
        line.split("|", 3) for line in listing.splitlines() if "|" in line
    ):
        if name in work:
            arrays[name] = arrays.get(name) or json.loads(work[name].read_bytes())
            records = tuple(arrays[name][int(id.partition("_")[2] or 0)])
            found.append(Queued(id, records, _log(work[name].parent, id), state, reason))
    return found


def _log(folder: Path, id: str) -> Path:
    return folder / f"{id}_0_log.err"


def _ask(*command: str) -> str:
    if not shutil.which(command[0]):
        raise InputError(f"--executor slurm needs Slurm's commands, and there is no {command[0]}.")
    # These variables would filter the answer.
    plain = {name: value for name, value in os.environ.items() if not name.startswith("SQUEUE_")}
    for pause in 0, 5, 30:  # a busy controller may let a question time out
        time.sleep(pause)
        done = subprocess.run(command, capture_output=True, text=True, errors="replace", env=plain)
        if not done.returncode:
            return done.stdout
    raise AskewError(
        f"Slurm doesn't answer ({done.stderr.strip()}). Submitted jobs go on, and the same command "
        "picks them up."
    )
