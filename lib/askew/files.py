"""Where the book's files are, and how ours reach the disk whole or not at all."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import mkdtemp

import numpy as np
from numpy.typing import NDArray

from askew.errors import AskewError

PACKAGE = Path(__file__).resolve().parent


def book_root() -> Path:
    """The folder with `book/`, `results/` and the two YAML files: in a wheel, or a checkout."""
    bundled = PACKAGE / "_bundled"
    return bundled if bundled.is_dir() else PACKAGE.parent.parent


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """A path to write a file or folder to. It becomes `target` if the block succeeds."""
    target.parent.mkdir(parents=True, exist_ok=True)
    scratch = Path(mkdtemp(prefix=".unfinished-", dir=target.parent))
    try:
        draft = scratch / target.name
        yield draft
        if target.is_dir():
            target.rename(scratch / ".replaced")
        draft.replace(target)
    finally:
        shutil.rmtree(scratch)


def cached_array(
    file: Path, make: Callable[[], NDArray[np.uint8]], usable: bool
) -> NDArray[np.uint8]:
    """Images mapped from a file, which `make` fills first unless it is usable as it is."""
    if not usable:
        with replacing(file) as draft:
            np.save(draft, make())
    try:
        images: NDArray[np.uint8] = np.load(file, mmap_mode="r")
    except (ValueError, EOFError) as error:
        raise AskewError(f"{file} is damaged ({error}). Delete it to make it anew.") from error
    return images
