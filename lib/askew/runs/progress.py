"""What the terminal shows while records are made."""

import sys
import time
from collections.abc import Iterable

from tqdm import tqdm

from askew.runs.spec import Run, Spec

_BAR = "{percentage:3.0f}% |{bar:20}| {elapsed} gone, {remaining} left; {desc}"
_OVERTIME = " (past the plan, until it stops improving)"
_LOG_EVERY = 60  # seconds


class Progress:
    """One bar over all the training there is to do, and a line for each finished run.

    Where the output is a log and no terminal, the bar is a line of its own every minute.
    """

    def __init__(self, specs: Iterable[Spec]) -> None:
        self._done: dict[Spec, int] = {spec: 0 for spec in specs if isinstance(spec, Run)}
        self._activities: dict[Spec, str] = {}
        # The stopping rule may take a run past its plan, and then no one knows for how long.
        self._overtime: set[Spec] = set()
        self._finished = 0
        self._rasterisers: set[str] = set()
        self._total = sum(run.samples() for run in self._done if isinstance(run, Run))
        self._start = self._logged = time.monotonic()
        # The time and samples at the first step. Rendering and resuming say nothing of the pace.
        self._first: tuple[float, int] | None = None
        live = bool(self._done) and (sys.stderr.isatty() or "ipykernel" in sys.modules)
        self._bar = tqdm(bar_format="{desc}", leave=False, dynamic_ncols=True, disable=not live)

    def update(self, spec: Spec, samples: int, activity: str) -> None:
        if isinstance(spec, Run):
            if samples > spec.samples():
                self._overtime.add(spec)
            if spec in self._overtime:
                activity += _OVERTIME
            self._activities[spec] = activity
            self._done[spec] = min(samples, spec.samples())
            if samples and not self._first:
                self._first = time.monotonic(), sum(self._done.values())
            self._bar.set_description_str(self._meter())
            if self._bar.disable and time.monotonic() > self._logged + _LOG_EVERY:
                self._logged = time.monotonic()
                print(self._meter(), file=sys.stderr)

    def finish(self, spec: Spec, failure: str | None) -> None:
        if isinstance(spec, Run):
            self._activities.pop(spec, None)
            self._overtime.discard(spec)
            self._done[spec] = spec.samples()
            self._finished += 1
            self._bar.set_description_str(self._meter())
        if failure:
            tqdm.write(f"Failed: {spec.label}", sys.stderr)
        elif isinstance(spec, Run):
            tqdm.write(f"{spec.verb}: {spec.label}", sys.stderr)

    def drawn_by(self, names: Iterable[str]) -> None:
        """Name each rasteriser the first time that a record comes from its images."""
        for name in sorted(set(names) - self._rasterisers):
            self._rasterisers.add(name)
            tqdm.write(f"Images are drawn by {name}.", sys.stderr)

    def drop(self, spec: Spec) -> None:
        """It needs no work after all."""
        if isinstance(spec, Run):
            del self._done[spec]
            self._total -= spec.samples()

    def close(self) -> None:
        self._bar.close()

    def _meter(self) -> str:
        state = ", ".join([f"{self._finished}/{len(self._done)} runs", *self._activities.values()])
        now, done = time.monotonic(), sum(self._done.values())
        then, before = self._first or (now, done)
        known = now > then and not self._overtime
        rate = (done - before) / (now - then) if known else 0
        return str(
            tqdm.format_meter(
                done, self._total, now - self._start, prefix=state, rate=rate, bar_format=_BAR
            )
        )
