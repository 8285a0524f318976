"""What one Slurm job does: a run and its evaluations, one after the other."""

import sys
import warnings
from collections.abc import Sequence
from dataclasses import dataclass

from submitit.helpers import Checkpointable

from askew.errors import warning_line
from askew.files import locked
from askew.runs import provenance, store
from askew.runs.job import Job, at_most_every, attempt
from askew.runs.options import Options
from askew.runs.spec import Spec


@dataclass
class Task(Checkpointable):
    """submitit requeues it on a timeout. It then skips what is made, and its run resumes."""

    specs: Sequence[Spec]
    # Other jobs' work that needs our run's weights. A published run without them is trained again.
    later: Sequence[Spec]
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
                job = Job(self.options, sources, at_most_every(60, _log))
                if failure := attempt(spec, job, code):
                    print(failure, file=sys.stderr)


def tasks(missing: Sequence[Spec], options: Options) -> list[Task]:
    """Jobs that can all start now. What needs two of them is left for later."""
    lacking, owners = set(missing), dict[Spec, Spec]()
    groups: dict[Spec, list[Spec]] = {}
    later: dict[Spec | None, list[Spec]] = {}
    for spec in missing:
        # The jobs that make its missing sources, each known by its owner. None is for a later one.
        makers = [*{owners.get(source) for source in spec.sources() if source in lacking}]
        owner = makers[0] if makers else spec.network() or spec
        if owner is None or len(makers) > 1:
            later.setdefault(spec.network(), []).append(spec)
        else:
            owners[spec] = owner
            groups.setdefault(owner, []).append(spec)
    return [Task(specs, later.get(owner, []), options) for owner, specs in groups.items()]


def _log(samples: int, activity: str) -> None:
    print(f"  {activity}, {samples:,} images", file=sys.stderr)
