"""What one Slurm job does: a run and its evaluations, one after the other."""

import sys
import time
import warnings
from collections.abc import Sequence
from dataclasses import dataclass

from submitit.helpers import Checkpointable

from askew.errors import warning_line
from askew.files import locked
from askew.runs import provenance, store
from askew.runs.job import Job, attempt
from askew.runs.options import Options
from askew.runs.spec import Spec


@dataclass
class Task(Checkpointable):
    """submitit requeues it on a timeout. It then skips what is made, and its run resumes."""

    specs: Sequence[Spec]
    later: Sequence[Spec]  # others' work on our run's weights, which a published run may lack
    options: Options

    def __call__(self) -> None:
        warnings.formatwarning = warning_line
        code = provenance.of_code()
        for spec in self.specs:
            with locked(store.cached_folder(spec, self.options)):
                found = store.find([*self.specs, *self.later], self.options)
                if spec in found or not all(source in found for source in spec.sources()):
                    continue
                print(f"Making {spec.label}", file=sys.stderr)
                sources = {source: found[source] for source in spec.sources()}
                if failure := attempt(spec, Job(self.options, sources, _Log()), code):
                    print(failure, file=sys.stderr)


def tasks(missing: Sequence[Spec], options: Options) -> list[Task]:
    """Jobs that can all start now. What needs two of them is left for later."""
    lacking, owners = set(missing), dict[Spec, Spec]()
    groups: dict[Spec, list[Spec]] = {}
    later: dict[Spec | None, list[Spec]] = {}
    for spec in missing:
        needed = {owners.get(source) for source in spec.sources() if source in lacking}
        owner = needed.pop() if needed else spec.network() or spec
        if owner and not needed:
            owners[spec] = owner
            groups.setdefault(owner, []).append(spec)
        else:
            later.setdefault(spec.network(), []).append(spec)
    return [Task(specs, later.get(owner, []), options) for owner, specs in groups.items()]


class _Log:
    """A line a minute."""

    def __init__(self) -> None:
        self._logged = time.monotonic()

    def __call__(self, samples: int, activity: str) -> None:
        if time.monotonic() > self._logged + 60:
            self._logged = time.monotonic()
            print(f"  {activity}, {samples:,} images", file=sys.stderr)
