"""Worker processes that make one record at a time.

They are spawned, since a forked child hangs once its parent has used OpenGL.
"""

import multiprocessing
import signal
import time
import traceback
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from multiprocessing.connection import Connection, wait
from typing import Any

from askew.errors import AskewError
from askew.runs.job import Job, make
from askew.runs.spec import Spec


@dataclass(frozen=True)
class Working:
    samples: int
    activity: str


@dataclass(frozen=True)
class Ended:
    failure: str | None


class Workers:
    """Started as needed and kept, as each spends seconds importing torch."""

    def __init__(self) -> None:
        self.busy: dict[Connection, Spec] = {}
        self._processes: dict[Connection, Any] = {}

    def submit(self, spec: Spec, job: Job, code: dict[str, Any]) -> None:
        idle = [pipe for pipe in self._processes if pipe not in self.busy]
        pipe = idle[0] if idle else self._spawn()
        pipe.send((spec, job, code))
        self.busy[pipe] = spec

    def news(self) -> Iterator[tuple[Spec, Working | Ended]]:
        """Wait until some workers have something to say."""
        ready = wait(list(self.busy))
        for pipe, spec in list(self.busy.items()):
            if pipe not in ready:
                continue
            try:
                message = pipe.recv()
            except (EOFError, ConnectionError):
                process = self._processes.pop(pipe)
                process.join()
                message = Ended(
                    f"Its process died with status {process.exitcode}. "
                    "If memory ran out, lower --jobs or batch_size."
                )
            if isinstance(message, Ended):
                del self.busy[pipe]
            yield spec, message

    def close(self) -> None:
        for pipe, process in self._processes.items():
            process.kill()
            process.join()
            pipe.close()

    def _spawn(self) -> Connection:
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        self._processes[ours] = context.Process(target=_serve, args=(theirs,), daemon=True)
        self._processes[ours].start()
        theirs.close()
        return ours


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # on Ctrl-C, the parent stops us
    reported = 0.0

    def report(samples: int, activity: str) -> None:
        nonlocal reported
        if time.monotonic() > reported + 0.5:
            reported = time.monotonic()
            pipe.send(Working(samples, activity))

    # If the parent is killed the pipe breaks, and the next message either way ends us.
    with suppress(EOFError, ConnectionError):
        while True:
            spec, job, code = pipe.recv()
            try:
                make(spec, replace(job, report=report), code)
                failure = None
            except (AskewError, OSError) as error:
                failure = str(error)
            except Exception:
                failure = traceback.format_exc()
            pipe.send(Ended(failure))
