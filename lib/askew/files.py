"""Where the book's files are, and how ours reach the disk whole or not at all."""

import errno
import fcntl
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from askew.errors import DiskFull

PACKAGE = Path(__file__).resolve().parent
UNFINISHED = ".unfinished-"  # how the name of a scratch folder starts


def book_root() -> Path:
    """The folder with `book/`, `results/` and the two YAML files: in a wheel, or a checkout."""
    bundled = PACKAGE / "_bundled"
    return bundled if bundled.is_dir() else PACKAGE.parent.parent


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """A path to write a file or folder to. It becomes `target` if the block succeeds."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=UNFINISHED, dir=target.parent) as scratch:
        draft = Path(scratch, target.name)
        try:
            yield draft
        except OSError as error:
            # NumPy and shutil pass on no error number.
            if error.errno in (errno.ENOSPC, errno.EDQUOT) or not shutil.disk_usage(scratch).free:
                raise DiskFull(target) from error
            raise
        if target.is_dir():
            target.rename(Path(scratch, ".replaced"))
        draft.replace(target)


@contextmanager
def locked(target: Path, wait: bool = True) -> Iterator[int]:
    """Keep other processes from making `target`, until this one is done or dead.

    Gives the lock's descriptor. Without `wait`, a lock that is held raises `BlockingIOError`.
    """
    target.parent.mkdir(parents=True, exist_ok=True)
    lock = target.with_name(f".{target.name}.lock")
    while True:
        with open(lock, "a") as file:
            fcntl.flock(file, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
            # Its last holder removed this file, and a third process may have made the next one.
            if not os.fstat(file.fileno()).st_nlink:
                continue
            try:
                yield file.fileno()
            finally:
                lock.unlink(missing_ok=True)
            return


def visible_files(root: Path) -> list[Path]:
    """All below a folder, in order, less what is hidden and what macOS adds to archives."""
    found: list[Path] = []
    for folder, folders, names in os.walk(root, followlinks=True):
        folders[:] = [name for name in folders if not name.startswith((".", "__MACOSX"))]
        found += [Path(folder, name) for name in names if not name.startswith(".")]
    return sorted(file for file in found if file.exists())
