"""Where the book's files are, and how ours reach the disk whole or not at all."""

import hashlib
import json
import os
import shutil
from collections.abc import Callable, Iterable, Iterator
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


def visible_files(root: Path) -> list[Path]:
    """All below a folder, in order, less what is hidden and what macOS adds to archives."""
    found: list[Path] = []
    for folder, folders, names in os.walk(root, followlinks=True):
        folders[:] = [name for name in folders if not name.startswith((".", "__MACOSX"))]
        found += [Path(folder, name) for name in names if not name.startswith(".")]
    return sorted(file for file in found if file.exists())


def remembered(cache: Path, files: Iterable[Path], key: object, work: Callable[[], str]) -> str:
    """What `work` gives. The cache keeps it under `key`, until one of the files is touched."""
    listing = hashlib.sha256(json.dumps(key).encode())
    for file in files:
        stat = file.stat()
        listing.update(
            json.dumps([str(file), stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns]).encode()
        )
    memo = cache / "digests" / listing.hexdigest()
    if not memo.exists():
        text = work()
        with replacing(memo) as draft:
            draft.write_text(text)
    return memo.read_text()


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
