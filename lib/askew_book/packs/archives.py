"""Small zip files of records: written as a pack's work finishes, and checked when they come home.

They hold records alone, so importing one executes and unpickles nothing.
"""

import json
import re
import shutil
import zipfile
import zlib
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from askew.errors import AskewError, InputError
from askew.files import UNFINISHED, locked, replacing, some
from askew.runs import provenance
from askew.runs.options import Options
from askew.runs.record import ARRAYS, INDEX, WEIGHTS, Record
from askew_book.verify.records import whole

MOST_BYTES = 15_000_000  # of the files in one archive, which keeps it under 16 MB
_HEADERS = 300  # bytes that the archive adds to each file, at most
_MARK = b"askew records 1"  # an archive's comment
_MEMBER = re.compile(
    rf"[a-z]+-[0-9a-f]{{16}}/({'|'.join(map(re.escape, [INDEX, ARRAYS, WEIGHTS]))})"
)


class Archives:
    """The numbered archives of one pack. Each is whole at any moment."""

    def __init__(self, out: Path, pack: str) -> None:
        self._out, self._stem = out, f"records-{pack}"
        self._held: set[tuple[str, str]] = set()
        self._last: Path | None = None  # we never add to an earlier command's archive
        for file in self.files():
            try:
                with zipfile.ZipFile(file) as archive:
                    indexes = (name for name in archive.namelist() if name.endswith(INDEX))
                    self._held |= {
                        (Path(name).parent.name, json.loads(archive.read(name))["checksum"])
                        for name in indexes
                    }
            except zipfile.BadZipFile as error:
                raise AskewError(
                    f"{file} is damaged. Delete it to have it written anew."
                ) from error

    def files(self) -> list[Path]:
        return sorted(self._out.glob(f"{self._stem}-[0-9][0-9][0-9][0-9].zip"))

    def add(self, record: Record) -> None:
        """Weights that no archive could hold stay behind. No figure needs them."""
        if (key := (record.folder.name, record.checksum)) in self._held:
            return
        sizes = {file: file.stat().st_size + _HEADERS for file in record.files()}
        if sum(sizes.values()) > MOST_BYTES:
            sizes.pop(record.folder / WEIGHTS, None)
        last = self._last
        if not (last and last.exists()) or last.stat().st_size + sum(sizes.values()) > MOST_BYTES:
            number = max((int(file.stem[-4:]) for file in self.files()), default=0) + 1
            last = self._last = self._out / f"{self._stem}-{number:04}.zip"
        with replacing(last) as draft:
            if last.exists():
                shutil.copyfile(last, draft)
            with zipfile.ZipFile(draft, "a") as archive:
                archive.comment = _MARK
                for file in sorted(sizes):
                    archive.write(file, f"{record.folder.name}/{file.name}")
        self._held.add(key)


def bring_home(files: Sequence[Path], options: Options, replace: bool) -> tuple[list[Record], int]:
    """Put all of their records into the cache, or none. Returns the new ones, and how many weren't.

    Only with `replace` may they take the place of other results for the same work.
    """
    folder = options.cached
    with TemporaryDirectory(prefix=UNFINISHED, dir=options.cache) as scratch:
        records: dict[str, Record] = {}
        for number, file in enumerate(files):
            for record in _read(file, Path(scratch, str(number))):
                name = record.folder.name
                if records.setdefault(name, record).checksum != record.checksum:
                    raise InputError(
                        f"{file} and an archive before it hold different results for {name}, so "
                        "nothing was imported. Import the archives of one training at a time."
                    )
        old = {name: Record.read(folder / name) for name in records if (folder / name).exists()}
        other = [name for name in old if old[name].checksum != records[name].checksum]
        if other and not replace:
            raise InputError(
                f"The cache has other results for {some(other)}, so nothing was imported. "
                "--replace gives those up for the archives'."
            )
        new = [
            name
            for name, record in records.items()
            if name not in old
            or name in other
            or (record.has_weights and not old[name].has_weights)
        ]
        for name in new:
            with locked(folder / name):
                records[name].copy(folder / name, records[name].has_weights)
    return [Record.read(folder / name) for name in new], len(records) - len(new)


def _read(file: Path, scratch: Path) -> list[Record]:
    try:
        with zipfile.ZipFile(file) as archive:
            members = archive.infolist()
            plain = all(
                _MEMBER.fullmatch(each.filename) and each.compress_type == zipfile.ZIP_STORED
                for each in members
            )
            if archive.comment != _MARK or not (members and plain):
                raise AskewError("it is damaged, or not one of the records-*.zip of a pack.")
            archive.extractall(scratch)
        records = [_checked(folder) for folder in sorted(scratch.iterdir())]
        for commit in {record.provenance["commit"] for record in records} - {None}:
            if provenance.is_foreign(commit):
                raise AskewError(
                    f"it was made by commit {commit}, which this checkout lacks. Import it where "
                    "it was packed, or fetch that commit."
                )
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError) as error:
        reason = f"it is damaged, or is no zip file ({error})."
    except OSError as error:
        reason = f"{error.strerror}."
    except AskewError as error:
        reason = str(error).replace(f"{scratch}/", "").partition(" Restore it")[0]
    else:
        return records
    raise InputError(f"Nothing was imported, because of {file}: {reason}")


def _checked(folder: Path) -> Record:
    record = whole(folder)
    match record.provenance:
        case {"commit": str() | None, "uncommitted_edits": bool()}:
            return record
    raise AskewError(f"{folder.name} doesn't say which code made it.")
