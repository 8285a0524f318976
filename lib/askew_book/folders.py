"""Writing to a folder in which users may keep files of their own."""

import json
import os
import re
import warnings
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from askew.errors import AskewError
from askew.files import draft_of, replacing

LIST = ".askew-files.json"


@contextmanager
def updating(folder: Path, usual: str = "", listed: bool = True) -> Iterator[Path]:
    """An empty folder to write to. If the block succeeds, its files replace ours in `folder`.

    Whatever else is there stays. Ours are those in the list that we leave in the folder, as long as
    nobody has edited them. In a folder without a list, they are those whose path matches `usual`.
    """
    with draft_of(folder) as draft:
        draft.mkdir()
        yield draft
        new = _checksums(draft, (each.relative_to(draft).as_posix() for each in draft.rglob("*")))
        if not folder.exists():
            if listed:
                _write_list(draft, new)
            draft.replace(folder)
            return
        if has_list := (folder / LIST).exists():
            old = _unedited(folder)
        else:
            names = (each.relative_to(folder).as_posix() for each in folder.rglob("*"))
            old = _checksums(folder, (n for n in names if n in new or re.fullmatch(usual, n)))
        if listed:  # so that both count as ours if this is killed halfway
            _write_list(folder, old, new)
        for name, checksum in sorted(new.items()):
            place = folder / name
            if checksum is None:
                place.mkdir(exist_ok=True)
                continue
            if old.get(name) == checksum:
                continue
            if has_list and name not in old and os.path.lexists(place):
                _move_aside(place)
            (draft / name).replace(place)
        for name in sorted(old.keys() - new, reverse=True):
            if old[name] is not None:
                (folder / name).unlink()
            elif not any((folder / name).iterdir()):
                (folder / name).rmdir()
        if listed:
            _write_list(folder, new)


def _checksums(folder: Path, names: Iterable[str]) -> dict[str, int | None]:
    """Of those that exist and are no links. A folder has None."""
    paths = {name: folder / name for name in names}
    return {
        name: None if path.is_dir() else zlib.crc32(path.read_bytes())
        for name, path in paths.items()
        if path.exists() and not path.is_symlink()
    }


def _write_list(folder: Path, *versions: Mapping[str, int | None]) -> None:
    with replacing(folder / LIST) as draft:
        draft.write_text(json.dumps([pair for each in versions for pair in each.items()]))


def _unedited(folder: Path) -> dict[str, int | None]:
    try:
        written = {(name, checksum) for name, checksum in json.loads((folder / LIST).read_bytes())}
    except (ValueError, TypeError) as error:
        raise AskewError(f"{folder / LIST} is damaged ({error}). Delete it.") from error
    return dict(_checksums(folder, (name for name, _ in written)).items() & written)


def _move_aside(file: Path) -> None:
    names = (file.with_stem(f"{file.stem}-yours-{number}") for number in count(1))
    file.rename(free := next(each for each in names if not os.path.lexists(each)))
    warnings.warn(f"{file} is not as askew wrote it, so it is kept as {free.name}.", stacklevel=2)
