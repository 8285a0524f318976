"""Making the missing records on this machine, several at a time."""

import warnings
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, field

from askew.errors import AskewError
from askew.runs import plan, provenance, room, store
from askew.runs.job import Job
from askew.runs.options import Options
from askew.runs.progress import Progress
from askew.runs.record import Record
from askew.runs.spec import Run, Spec, with_sources
from askew.runs.workers import Ended, Workers

Loader = Callable[[Sequence[Spec]], dict[Spec, Record]]


@dataclass
class Summary:
    reused: int = 0
    trained: int = 0
    failures: dict[Spec, str] = field(default_factory=dict)

    def raise_failures(self) -> None:
        """Each reason is given once, under all the work that it stopped."""
        lines = []
        for reason in dict.fromkeys(self.failures.values()):
            failed = (spec for spec, why in self.failures.items() if why == reason)
            lines += [*(f"{spec.label} ({spec.name}) failed." for spec in failed), reason]
        if lines:
            raise AskewError("\n".join(lines))


def complete(specs: Sequence[Spec], options: Options) -> Summary:
    """Make what the specs lack, in their order. A failure stops only what depends on it."""
    ordered = with_sources(specs)
    found = store.find(ordered, options)
    _warn_if_stale(found)
    if options.fresh_since and (obstacles := {spec.obstacle() for spec in found} - {""}):
        warnings.warn(f"{' '.join(obstacles)} So their stored runs are reused.", stacklevel=2)
    summary = Summary(reused=sum(isinstance(spec, Run) for spec in found))
    missing = [spec for spec in ordered if spec not in found]
    if not missing:
        return summary

    room.check(missing, options)
    if options.ask:
        plan.confirm(missing, options)
    for source in dict.fromkeys(each for spec in missing for each in spec.inputs()):
        source.prepare(options)
    jobs = room.jobs(missing, options)
    # Taken once, before the workers import the code, which may be edited while they run.
    code = {paths: provenance.of_code(paths) for paths in {spec.code for spec in ordered}}
    with closing(Progress(missing)) as progress, closing(Workers()) as workers:
        started: set[Spec] = set()
        while True:
            for spec in ordered:
                if len(workers.busy) >= jobs:
                    break
                ready = all(source in found for source in spec.sources())
                if ready and spec not in found and spec not in started:
                    sources = {source: found[source] for source in spec.sources()}
                    workers.submit(spec, Job(options, sources), code[spec.code])
                    progress.update(spec, 0, "starting")
                    started.add(spec)
            if not workers.busy:
                return summary
            for spec, message in workers.news():
                if not isinstance(message, Ended):
                    progress.update(spec, message.samples, message.activity)
                    continue
                progress.finish(spec, message.failure)
                if message.failure:
                    summary.failures[spec] = message.failure
                else:
                    summary.trained += isinstance(spec, Run)
                    found = store.find(ordered, options)


def load(specs: Sequence[Spec]) -> dict[Spec, Record]:
    """The records of a chapter's specs and of their sources, made now if they are missing."""
    inherited = Options.from_environment()
    options = inherited or Options()
    found = store.find(specs, options)
    # A command has warned of stale runs in its terminal, so the page is spared that.
    if inherited and all(spec in found for spec in specs):
        return found
    complete(specs, options).raise_failures()
    return store.find(specs, options)


def _warn_if_stale(found: dict[Spec, Record]) -> None:
    edits = provenance.uncommitted_edits(path for spec in found for path in spec.code)
    if edits:
        reason = f"the code that makes them has uncommitted edits ({', '.join(edits)})"
    elif any(record.provenance["uncommitted_edits"] for record in found.values()):
        reason = "some were made by code with uncommitted edits"
    else:
        return
    warnings.warn(f"Reusing runs, though {reason}. Use --fresh to make them anew.", stacklevel=2)
