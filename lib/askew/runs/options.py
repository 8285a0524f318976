"""How a command does its work. None of this changes a run's name."""

import json
import os
import shutil
import time
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from askew.files import book_root
from askew.machine import Device, default_cache

_VARIABLE = "ASKEW_OPTIONS"


@dataclass(frozen=True)
class Options:
    cache: Path = field(default_factory=default_cache)
    results: Path = field(default_factory=lambda: book_root() / "results")
    device: Device = "auto"
    jobs: int | None = None  # None: as many as the machine can hold
    ask: bool = False  # before training that will take long
    fresh_since: int | None = None  # with --fresh, the file time at which the command began
    deadline: float | None = None  # the `time.time()` at which trainings save a checkpoint and stop

    @property
    def published(self) -> Path:
        return self.results / "records"

    @property
    def cached(self) -> Path:
        return self.cache / "records"

    def usable(self, path: Path) -> bool:
        """Whether a file exists and, with --fresh, was written by this command."""
        if self.fresh_since is None:
            return path.exists()
        recent = path.exists() and path.stat().st_mtime_ns >= self.fresh_since
        return recent and not path.is_relative_to(self.results)

    @property
    def is_out_of_time(self) -> bool:
        return self.deadline is not None and time.time() >= self.deadline

    def free_space(self) -> int:
        """The bytes that are free for the cache, which may not exist yet."""
        existing = next(each for each in (self.cache, *self.cache.parents) if each.exists())
        return shutil.disk_usage(existing).free

    def without_cache(self) -> "Options":
        """Options that find only what is published."""
        return replace(self, cache=self.results, fresh_since=None)

    def to_environment(self) -> dict[str, str]:
        """The variable through which a chapter's kernel inherits these options."""
        return {_VARIABLE: json.dumps(asdict(replace(self, ask=False)), default=str)}

    @classmethod
    def from_environment(cls) -> "Options | None":
        """The options of the command that started this kernel, if one did."""
        if _VARIABLE not in os.environ:
            return None
        given = json.loads(os.environ[_VARIABLE])
        return cls(**given | {name: Path(given[name]) for name in ("cache", "results")})
