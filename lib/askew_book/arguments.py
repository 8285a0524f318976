"""From the arguments that commands share to chapters, specs, options and folders."""

from argparse import Namespace
from pathlib import Path
from tempfile import NamedTemporaryFile

from askew.errors import InputError
from askew.files import book_root, replacing
from askew.renderers import backend
from askew.runs.options import Options
from askew.runs.spec import Spec
from askew.settings import Count, Index, checked
from askew_book.site.chapters import Chapter, chapters, unknown
from askew_book.site.parameters import Values, assign, swept
from askew_book.slurm.cluster import Cluster, minutes


def chosen(given: Namespace) -> dict[Chapter, Values]:
    """The chapters to work on, each with the values that replace its defaults."""
    every = chapters(book_root())
    for name in given.only:
        if name not in every:
            raise unknown("chapter", name, every)
    some = [every[name] for name in dict.fromkeys(given.only or every)]
    return assign(some, settings(given))


def settings(given: Namespace) -> list[str]:
    return [*[f"scale={given.scale}"] * bool(given.scale), *given.settings]


def sweeps(given: Namespace) -> list[str]:
    return getattr(given, "sweep", [])


def the_one(given: Namespace) -> tuple[Chapter, Values]:
    if len(set(given.only)) != 1:
        raise InputError("--sweep and --name work on one chapter. Choose it with one --only.")
    return next(iter(chosen(given).items()))


def specs(given: Namespace) -> list[Spec]:
    """All that the chosen chapters need, for every value of a sweep."""
    if not sweeps(given):
        return [spec for each, values in chosen(given).items() for spec in each.specs(values)]
    chapter, fixed = the_one(given)
    combinations = swept(chapter, fixed, sweeps(given))
    return [spec for each in combinations for spec in chapter.specs(fixed | each)]


def options(given: Namespace) -> Options:
    jobs = checked("--jobs", given.jobs, Count | None)
    backend.wanted()  # a misspelt one would fail each run
    folder = made_folder("--cache", given.cache)
    since = None
    if given.fresh:
        # The file system's clock, which may not be this machine's.
        with NamedTemporaryFile(dir=folder) as stamp:
            since = Path(stamp.name).stat().st_mtime_ns
    return Options(
        cache=folder, device=given.device, jobs=jobs, ask=not given.yes, fresh_since=since
    )


def cluster(given: Namespace) -> Cluster | None:
    if given.executor == "slurm":
        return Cluster(
            given.partition,
            given.account,
            None if given.time is None else minutes(given.time),
            checked("--gpus", given.gpus, Index | None),
            checked("--memory", given.memory, Count | None),
            checked("--cpus", given.cpus, Count | None),
        )
    for name in "partition", "account", "time", "gpus", "cpus", "memory":
        if getattr(given, name) is not None:
            raise InputError(f"--{name} goes with --executor slurm.")
    return None


def made_folder(flag: str, path: Path) -> Path:
    path = path.expanduser().resolve()
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{flag} can't be the folder {path}: {error.strerror}.") from error
    return path


def claim_out(path: Path, *names: str) -> Path:
    """Make the output folder, and note that these names in it are ours to replace."""
    out = made_folder("--out", path)
    ledger = out / ".askew"
    ours = ledger.read_text().split() if ledger.exists() else []
    for name in names:
        if (out / name).exists() and name not in ours:
            raise InputError(
                f"askew did not write {out / name}, and won't replace it. Choose another --out."
            )
    try:
        with replacing(ledger) as draft:
            draft.write_text("\n".join(sorted({*ours, *names})))
    except OSError as error:
        raise InputError(
            f"askew can't write to {out}: {error.strerror}. Choose another --out."
        ) from error
    return out
