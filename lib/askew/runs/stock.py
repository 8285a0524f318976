"""What a command finds before it makes anything, and what it has made in the end."""

import sys
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field

from askew.errors import AskewError
from askew.runs import plan, room, store
from askew.runs.options import Options
from askew.runs.record import Record
from askew.runs.spec import Spec


@dataclass
class Summary:
    reused: int = 0
    trained: int = 0
    failures: dict[Spec, str] = field(default_factory=dict)
    devices: list[str] = field(default_factory=list)  # of other machines

    def raise_failures(self) -> None:
        """Each reason is given once, under all the work that it stopped."""
        lines = []
        for reason in dict.fromkeys(self.failures.values()):
            failed = (spec for spec, why in self.failures.items() if why == reason)
            lines += [*(f"{spec.label} ({spec.name}) failed." for spec in failed), reason]
        if lines:
            raise AskewError("\n".join(lines))


def take(specs: Sequence[Spec], options: Options) -> dict[Spec, Record]:
    """The records that can be reused, with a warning for any that may surprise."""
    found = store.find(specs, options)
    for record in found.values():
        record.check_lengths()
    if options.fresh_since and (obstacles := {spec.obstacle() for spec in found} - {""}):
        warnings.warn(f"{' '.join(obstacles)} So their stored runs are reused.", stacklevel=2)
    return found


def prepare(missing: Sequence[Spec], options: Options) -> None:
    """All that can stop a command before any work: disk space, the question, and outside data."""
    room.check_disk(missing, options)
    if notice := plan.trained_again(missing, options):
        print(notice, file=sys.stderr)
    if options.ask:
        plan.confirm(missing, options)
    for source in dict.fromkeys(each for spec in missing for each in spec.inputs()):
        source.prepare(options)
