"""Making the missing records on this machine, several at a time."""

import sys
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field

from askew.errors import AskewError
from askew.files import locked
from askew.runs import planning, provenance, store
from askew.runs.job import OUT_OF_TIME, Job
from askew.runs.options import Options
from askew.runs.progress import Progress
from askew.runs.record import Record
from askew.runs.spec import Run, Spec, with_sources

Loader = Callable[[Sequence[Spec]], dict[Spec, Record]]


@dataclass
class Summary:
    reused: int = 0
    trained: int = 0
    failures: dict[Spec, str] = field(default_factory=dict)
    devices: list[str] = field(default_factory=list)  # none if no record was missing

    def raise_failures(self) -> None:
        """Each reason is given once, under all the work that it stopped."""
        lines = []
        for reason in dict.fromkeys(self.failures.values()):
            failed = (spec for spec, why in self.failures.items() if why == reason)
            lines += [*(f"{spec.label} ({spec.name}) failed." for spec in failed), reason]
        if lines:
            raise AskewError("\n".join(lines))


def complete(
    specs: Sequence[Spec],
    options: Options,
    finished: Callable[[Record], None] = lambda record: None,
    last: float | None = None,
) -> Summary:
    """Make what the specs lack, in their order. A failure stops only what depends on it.

    `finished` is given each new record. No work starts after the options' deadline, and any that
    is still going at the time `last` is given up.
    """
    ordered = with_sources(specs)
    found = planning.reusable(ordered, options)
    summary = Summary(reused=sum(isinstance(spec, Run) for spec in found))
    if missing := [spec for spec in ordered if spec not in found]:
        planning.check_memory(missing)
        planning.prepare(missing, options)
        _make(missing, options, summary, finished, last)
    return summary


def load(specs: Sequence[Spec]) -> dict[Spec, Record]:
    """The records of a chapter's specs and of their sources, made now if they are missing."""
    inherited = Options.from_environment()
    options = inherited or Options()
    found = store.find(specs, options)
    # A command has given its warnings in the terminal, so the page is spared them.
    if inherited and all(spec in found for spec in specs):
        return found
    complete(specs, options).raise_failures()
    return store.find(specs, options)


def _make(
    missing: Sequence[Spec],
    options: Options,
    summary: Summary,
    finished: Callable[[Record], None],
    last: float | None,
) -> None:
    # Imported here, so that reading records needs neither loky nor torch.
    from askew.runs.workers import Workers
    from askew.trainers import devices

    device = devices.choose(options.device)
    summary.devices = [devices.describe(device)]
    jobs, gpus = planning.at_once(missing, options), devices.gpus(device)
    # Taken once, before the workers import the code, which may be edited while they run.
    code = provenance.of_code()
    waiting, found = list(missing), store.find(missing, options)
    with (
        closing(_Locks(options)) as locks,
        closing(Progress(missing)) as progress,
        closing(Workers(gpus)) as workers,
    ):
        while last is None or time.time() < last:
            if options.is_out_of_time:
                waiting.clear()
            ready = [spec for spec in waiting if all(each in found for each in spec.sources())]
            if not (ready or workers.busy):
                return
            for spec in ready:
                if len(workers.busy) >= jobs or not locks.take(spec):
                    continue
                waiting.remove(spec)
                if options.usable(store.cached_folder(spec, options)):
                    found = store.find(missing, options)
                if spec in found:  # as when another command has made it meanwhile
                    locks.release(spec)
                    progress.drop(spec)
                    summary.reused += isinstance(spec, Run)
                    continue
                sources = {source: found[source] for source in spec.sources()}
                workers.submit(spec, Job(options, sources), code)
                progress.update(spec, 0, "starting")
            if not waiting:
                workers.dismiss_idle()
            for spec, failure in workers.ended(progress.update).items():
                locks.release(spec)
                if failure == OUT_OF_TIME:
                    continue
                progress.finish(spec, failure)
                if failure:
                    summary.failures[spec] = failure
                else:
                    summary.trained += isinstance(spec, Run)
                    found = store.find(missing, options)
                    if spec in found:
                        progress.drawn_by(found[spec].provenance.get("drawn_by", []))
                        finished(found[spec])


class _Locks:
    """On the records that this command is making, so that one with the same cache leaves them."""

    def __init__(self, options: Options) -> None:
        self._options = options
        self._held: dict[Spec, ExitStack] = {}
        self._told = False

    def take(self, spec: Spec) -> bool:
        stack = ExitStack()
        try:
            stack.enter_context(locked(store.cached_folder(spec, self._options), wait=False))
        except BlockingIOError:
            if not self._told:
                print("Another command is making some of these records.", file=sys.stderr)
            self._told = True
            return False
        self._held[spec] = stack
        return True

    def release(self, spec: Spec) -> None:
        self._held.pop(spec).close()

    def close(self) -> None:
        for spec in list(self._held):
            self.release(spec)
