"""What the terminal shows while records are made."""

import sys
from collections.abc import Iterable

from tqdm import tqdm

from askew.runs.spec import Run, Spec

_BAR = "{percentage:3.0f}% |{bar:20}| {elapsed} gone, {remaining} left  {desc}"


class Progress:
    """One bar over all the training there is to do, and a line for each finished run."""

    def __init__(self, specs: Iterable[Spec]) -> None:
        self._done = {spec: 0 for spec in specs if isinstance(spec, Run)}
        self._activities: dict[Spec, str] = {}
        self._finished = 0
        live = sys.stderr.isatty() or "ipykernel" in sys.modules
        self._bar = tqdm(
            total=sum(run.samples() for run in self._done),
            bar_format=_BAR if live else _BAR + "\n",
            mininterval=0.5 if live else 60,
            miniters=0,
            smoothing=0,
            dynamic_ncols=live,
            disable=not self._done,
        )

    def update(self, spec: Spec, samples: int, activity: str) -> None:
        if spec not in self._activities or not isinstance(spec, Run):
            return
        self._activities[spec] = activity
        self._advance(spec, samples)

    def start(self, spec: Spec) -> None:
        if isinstance(spec, Run):
            self._activities[spec] = "starting"

    def finish(self, spec: Spec, failure: str | None) -> None:
        if isinstance(spec, Run):
            del self._activities[spec]
            self._finished += 1
            self._advance(spec, spec.samples())
        if failure or isinstance(spec, Run):
            tqdm.write(f"{'Failed' if failure else 'Trained'}: {spec.label}", sys.stderr)

    def close(self) -> None:
        self._bar.close()

    def _advance(self, run: Run, samples: int) -> None:
        # The stopping rule may take a run past its plan.
        samples = min(samples, run.samples())
        now = ", ".join(self._activities.values())
        self._bar.set_description_str(
            f"{self._finished}/{len(self._done)} runs; {now}".rstrip("; "), False
        )
        self._bar.update(samples - self._done[run])
        self._done[run] = samples
