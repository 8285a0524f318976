"""Whether the code still behaves as it did, so that a record is never reused after a change.

A *check* runs one part of the code on a tiny input, and gives a few numbers; `askew.golden` has
them. Each different result of a check has a *tag*. The first is "", and any other goes into the
names of what that code makes. Checks take seconds, so their tags are kept under a digest of the
source: in `results/` for the published code, and in the cache for any other.
"""

import hashlib
import json
import os
import subprocess
import sys
from collections.abc import Collection, Iterable
from dataclasses import asdict, dataclass, field
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from askew.errors import AskewError
from askew.files import book_root, locked, python_path, replacing
from askew.machine import default_cache
from askew.runs import provenance

FILE = "behaviour.json"
# A check scales its numbers so that another processor or driver moves them by far less than this.
TOLERANCE = 1e-3
CHECKING = "ASKEW_CHECKING"  # set in the process that runs the checks, whose names take no tags


@dataclass
class Known:
    tags: dict[str, dict[str, str]] = field(default_factory=dict)  # by source's digest and check
    numbers: dict[str, dict[str, list[float]]] = field(default_factory=dict)  # by check and tag

    @classmethod
    def read(cls, *folders: Path) -> "Known":
        """Where two folders disagree, the later one holds."""
        known = cls()
        for file in (folder / FILE for folder in folders if (folder / FILE).exists()):
            try:
                for part, content in json.loads(file.read_bytes()).items():
                    for key, each in content.items():
                        getattr(known, part).setdefault(key, {}).update(each)
            except (ValueError, AttributeError, TypeError) as error:
                raise AskewError(f"{file} is damaged ({error}). Restore or delete it.") from error
        return known

    def write(self, folder: Path) -> None:
        with replacing(folder / FILE) as draft:
            text = json.dumps(asdict(self), sort_keys=True)
            draft.write_text(text.replace("]}, ", "]},\n") + "\n")  # a line for each check

    def tag(self, check: str, numbers: list[float]) -> str:
        """That of the same numbers, up to rounding. New numbers get a new one."""
        seen = self.numbers.setdefault(check, {})
        for tag, old in seen.items():
            if len(old) == len(numbers) and np.allclose(old, numbers, 0, TOLERANCE, equal_nan=True):
                return tag
        tag = hashlib.sha256(json.dumps(numbers).encode()).hexdigest()[:8] if seen else ""
        seen[tag] = numbers
        return tag


@cache
def changes(checks: tuple[str, ...]) -> str:
    """For a name: the tags of those checks whose result is not the first one."""
    if CHECKING in os.environ:
        return ""
    tags = _today()
    if not set(checks) <= set(tags):
        with locked(default_cache() / FILE):
            known = _known()  # another process may have run them while we waited
            tags |= known.tags.get(provenance.digest(), {})
            if lacking := set(checks) - set(tags):
                print("Checking whether askew's code behaves as it did.", file=sys.stderr)
                found = measured(lacking, with_quick=not tags)
                tags |= {check: known.tag(check, numbers) for check, numbers in found.items()}
                known.tags[provenance.digest()] = tags
                known.write(default_cache())
    return " ".join(tags[check] for check in checks if tags[check])


def publish(checks: Iterable[str], folder: Path) -> None:
    """Store what today's code does, so that nobody who has the same source needs to look."""
    changes(tuple(checks))
    known, tags = _known(), _today()
    numbers = Known.read(book_root() / "results").numbers
    for check, tag in tags.items():
        numbers.setdefault(check, {})[tag] = known.numbers[check][tag]
    Known({provenance.digest(): tags}, numbers).write(folder)


def differing(checks: Collection[str]) -> list[str]:
    """Those that don't give what they gave at the last `publish`. All of them are run."""
    published = Known.read(book_root() / "results")
    then = next(iter(published.tags.values()), {})
    now = {check: published.tag(check, numbers) for check, numbers in measured(checks).items()}
    return [check for check, tag in now.items() if tag != then.get(check)]


def measured(checks: Collection[str], with_quick: bool = False) -> dict[str, list[float]]:
    """From a new process, which has the code that is on disk, as a worker does."""
    if not checks:
        return {}
    with TemporaryDirectory() as scratch:
        own = {CHECKING: "1", "ASKEW_CACHE": scratch, "PYTHONPATH": python_path()}
        names = [*checks, "quick"] if with_quick else checks
        command = [sys.executable, "-P", "-m", "askew.golden", *sorted(names)]
        done = subprocess.run(command, env=os.environ | own, capture_output=True, text=True)
    if done.returncode:
        raise AskewError(f"askew's code fails on the tiny inputs of its checks:\n{done.stderr}")
    found: dict[str, list[float]] = json.loads(done.stdout.splitlines()[-1])
    return found


def _known() -> Known:
    return Known.read(default_cache(), book_root() / "results")


@cache
def _today() -> dict[str, str]:
    return _known().tags.get(provenance.digest(), {})
