"""Frozen, typed descriptions of work, and the stable names that follow from them."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar, Protocol

from askew.errors import Changed
from askew.runs import behaviour
from askew.runs.options import Options
from askew.settings import Settings, digest_of


class Input(Protocol):
    """Data from outside, which a command fetches or checks before it starts any work."""

    def prepare(self, options: Options) -> None: ...


@dataclass(frozen=True, kw_only=True)
class Made(Settings):
    """Settings of something that we make and keep. If the code changes, so does the name."""

    def checks(self) -> tuple[str, ...]:
        """The golden checks of the code that makes it; see `behaviour`."""
        return ()

    @cached_property
    def behaviour(self) -> str:
        return behaviour.changes(self.checks())

    def to_json(self) -> dict[str, Any]:
        content = super().to_json()
        return content | {"behaviour": self.behaviour} if self.behaviour else content


@dataclass(frozen=True, kw_only=True)
class Spec(Made):
    """Work that leaves a record: a run, an evaluation of its weights, or a fit."""

    kind: ClassVar[str]
    # "module:function", taking the spec and a `Job`. Named, so that a spec imports no torch.
    maker: ClassVar[str]

    @property
    def name(self) -> str:
        return f"{self.kind}-{self.digest}"

    @cached_property
    def forms(self) -> dict[str, dict[str, Any]]:
        """Each name that its record may have, with the JSON of that name. Its own comes first."""
        contents = self.to_json(), *self.earlier_forms()
        return {f"{self.kind}-{digest_of(each)}": each for each in contents}

    def earlier_forms(self) -> list[dict[str, Any]]:
        """The specs, as JSON, under which a release stored the same work from another source."""
        return []

    def checks(self) -> tuple[str, ...]:
        return (self.kind,)

    def check_unchanged(self) -> None:
        """Raise if the code or the user's files are no longer those that its name stands for."""
        if self.behaviour != behaviour.changes(self.checks()):
            raise Changed("askew's code")
        if run := self.network():
            run.check_unchanged()

    @property
    def label(self) -> str:
        """A few words for people."""
        raise NotImplementedError

    @property
    def publishes_weights(self) -> bool:
        """Whether `publish` copies the weights that this spec evaluates."""
        return False

    def sources(self) -> tuple["Spec", ...]:
        """The specs whose records this one reads."""
        return ()

    def network(self) -> "Run | None":
        """The run, among the sources, whose weights this spec needs."""
        return None

    def inputs(self) -> tuple[Input, ...]:
        return ()

    def all_inputs(self) -> tuple[Input, ...]:
        """An evaluation needs its run's data too."""
        run = self.network()
        return (*self.inputs(), *run.inputs()) if run else self.inputs()

    def obstacle(self) -> str:
        """What keeps this machine from doing the work. Even --fresh then takes a stored record."""
        return next(filter(None, (source.obstacle() for source in self.sources())), "")

    def least_memory(self) -> int:
        """The bytes without which the work can't possibly run."""
        return 0

    def cached_files(self) -> dict[str, int]:
        """The large files that the work keeps in the cache, with their bytes."""
        return {}

    def shared_seconds(self, options: Options) -> dict[str, float]:
        """Those of them that are missing and slow to make, with about how long each takes."""
        return {}


@dataclass(frozen=True, kw_only=True)
class Run(Spec):
    """One training. It has no sources, and it leaves weights."""

    verb: ClassVar[str] = "Trained"  # for the line that says it is done

    # Recorded as provenance. It is no part of the name, as a scale only sets defaults.
    scale: str = field(default="", compare=False)

    def samples(self) -> int:
        """How many images the training is planned to go through, for the progress bar."""
        raise NotImplementedError

    def seconds(self, options: Options) -> float:
        """About how long the training takes, from a short measurement on the device."""
        raise NotImplementedError

    def memory(self) -> int:
        """About how many bytes the training needs, for choosing how many run at once."""
        raise NotImplementedError


def with_sources(specs: Iterable[Spec]) -> list[Spec]:
    """The specs and all that they depend on, once each, with sources first."""
    ordered: dict[Spec, None] = {}
    for spec in specs:
        if spec not in ordered:
            ordered.update(dict.fromkeys([*with_sources(spec.sources()), spec]))
    return list(ordered)


def checks_of(specs: Iterable[Spec]) -> list[str]:
    return sorted({check for spec in with_sources(specs) for check in spec.checks()})
