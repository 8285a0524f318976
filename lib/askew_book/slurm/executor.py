"""Submitting what is missing and not yet queued, and waiting for it."""

import sys
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from askew.files import counted, locked
from askew.runs import planning, store
from askew.runs.local import Summary
from askew.runs.options import Options
from askew.runs.spec import Run, Spec, with_sources
from askew_book.slurm.cluster import Cluster, Queued, QueueFull, queue

_LOG_LINES = 12


def complete(specs: Sequence[Spec], options: Options, cluster: Cluster) -> Summary:
    """As `local.complete`. Further arrays take what needs two runs, or exceeded Slurm's limit."""
    ordered = with_sources(specs)
    before = planning.reusable(ordered, options)
    summary, prepared = Summary(reused=sum(isinstance(spec, Run) for spec in before)), False
    while missing := _to_make(ordered, options, summary):
        with locked(options.cache / "slurm"):
            names = {spec.name for spec in missing}
            jobs = [job for job in queue(options.cache) if names.intersection(job.records)]
            # Looked up again, as a job may have ended just before we read the queue.
            missing = _to_make(ordered, options, summary)
            queued = {name for job in jobs for name in job.records}
            new = _apart_from({spec for spec in missing if spec.name in queued}, missing)
            if jobs:
                _say(f"Slurm already has {counted(len(jobs), 'job')} of this work.")
            if new:
                if not prepared:  # this machine may lack the nodes' device
                    cluster.check(options)
                    planning.prepare(new, replace(options, device="auto"))
                    prepared = True
                try:
                    jobs += _submitted(new, options, cluster)
                except QueueFull:
                    if not jobs:  # otherwise ours will make room
                        raise
            # With --fresh, a job of an earlier command isn't to blame for records that are too old.
            excused = {job.id for job in jobs if options.fresh_since and queued & set(job.records)}
        _wait(jobs, excused, missing, options, summary)
    found = store.find(ordered, options)
    made = [found[spec] for spec in found.keys() - before if isinstance(spec, Run)]
    summary.trained = len(made)
    summary.devices = sorted({record.provenance.get("device", "unknown") for record in made})
    return summary


def _submitted(new: Sequence[Spec], options: Options, cluster: Cluster) -> list[Queued]:
    array = cluster.submit(new, options)
    _say(f"Submitted {counted(len(array), 'job')}. Their logs are in {array[0].log.parent}.")
    taken = {name for job in array for name in job.records}
    if left := sum(isinstance(spec, Run) and spec.name not in taken for spec in new):
        _say(f"Slurm takes no more at once. This command submits the other {left} as these end.")
    return array


def _to_make(ordered: Sequence[Spec], options: Options, summary: Summary) -> list[Spec]:
    found = store.find(ordered, options)
    return _apart_from(set(summary.failures), [spec for spec in ordered if spec not in found])


def _apart_from(left_out: set[Spec], specs: Sequence[Spec]) -> list[Spec]:
    """The specs without those that are left out, or that depend on one that is."""
    return [spec for spec in specs if left_out.isdisjoint(with_sources([spec]))]


def _wait(
    jobs: Sequence[Queued],
    excused: set[str],
    missing: Sequence[Spec],
    options: Options,
    summary: Summary,
) -> None:
    """Until none of the jobs is in the queue. What one leaves unmade has failed."""
    watched, start, status, gone = {job.id: job for job in jobs}, time.monotonic(), "", set[str]()
    try:
        while watched:
            time.sleep(min(30, 1 + (time.monotonic() - start) / 30))
            live = [job for job in queue(options.cache) if job.id in watched]
            # A job is judged one look later, as a shared file system may lag.
            ended = [watched.pop(id) for id in sorted(gone) if id not in {job.id for job in live}]
            gone = watched.keys() - {job.id for job in live}
            found = store.find(missing, options) if ended else {}
            for job in ended:
                own = [spec for spec in missing if spec.name in job.records]
                unmade = [spec for spec in own if spec not in found and job.id not in excused]
                for spec in unmade:
                    if set(spec.sources()).isdisjoint(unmade):
                        summary.failures[spec] = _cause_of_failure(job)
                        _say(f"Failed: {spec.label}. See {job.log}")
            if live and _status(live) != status:
                status = _status(live)
                _say(f"Slurm: {status}.")
    except KeyboardInterrupt:
        arrays = " ".join(sorted({id.partition("_")[0] for id in watched}))
        _say(f"The jobs go on. `scancel {arrays}` stops them.")
        raise


def _status(jobs: Sequence[Queued]) -> str:
    states = Counter(f"{job.state.lower()} ({job.reason})".removesuffix(" (None)") for job in jobs)
    return ", ".join(f"{count} {state}" for state, count in sorted(states.items()))


def _cause_of_failure(job: Queued) -> str:
    if not job.log.exists():
        return (
            f"Slurm job {job.id} ended without writing {job.log}. It was cancelled before it "
            "began, or its node doesn't share this cache."
        )
    lines = job.log.read_text(errors="replace").splitlines()[-_LOG_LINES:]
    return "\n    ".join([f"Slurm job {job.id} ended early. The end of {job.log}:", *lines])


def _say(line: str) -> None:
    print(line, file=sys.stderr, flush=True)
