"""When a command with --fresh began. One that was interrupted goes on from the same moment."""

import hashlib
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from askew.errors import InputError
from askew.runs import provenance
from askew.runs.options import Options
from askew.runs.spec import Spec


def stamp(specs: Sequence[Spec], options: Options) -> Path:
    """An empty file, dated by the cache's own clock. Other work or other code has another."""
    work = " ".join([provenance.digest(), *sorted({spec.name for spec in specs})])
    return options.cache / f"fresh-{hashlib.sha256(work.encode()).hexdigest()[:16]}"


@contextmanager
def since(specs: Sequence[Spec], options: Options, keep: bool = True) -> Iterator[Options]:
    """The options to work with. With `keep`, the start is remembered until the block succeeds."""
    if options.fresh_since is None:
        if any(options.cache.glob("fresh-*")) and stamp(specs, options).exists():
            warnings.warn(
                "This work was begun with --fresh and is unfinished. Add --fresh to go on with it.",
                stacklevel=3,
            )
        yield options
        return
    file = stamp(specs, options)
    if begun_earlier := file.exists():
        print(
            f"Going on with an unfinished --fresh. To start over, delete {file}.", file=sys.stderr
        )
    else:
        file.touch()
    options = replace(options, fresh_since=file.stat().st_mtime_ns)
    if not keep:
        if not begun_earlier:
            file.unlink(missing_ok=True)
        yield options
        return
    try:
        yield options
    except InputError:  # nothing has run
        if not begun_earlier:
            file.unlink(missing_ok=True)
        raise
    file.unlink(missing_ok=True)
