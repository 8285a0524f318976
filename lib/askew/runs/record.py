"""A record: a folder with `record.json`, and `arrays.npz` and weights if it has them.

docs/records.md describes the format. Reading one needs NumPy alone.
"""

import hashlib
import json
import os
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from askew.errors import AskewError
from askew.files import replacing
from askew.runs.spec import Spec

FORMAT = 1
INDEX, ARRAYS, WEIGHTS = "record.json", "arrays.npz", "weights.safetensors"


@dataclass
class Outcome:
    """What making a spec produced."""

    values: dict[str, Any] = field(default_factory=dict)
    arrays: dict[str, NDArray[Any]] = field(default_factory=dict)
    weights: bytes | None = None
    provenance: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Record:
    folder: Path
    kind: str
    spec: dict[str, Any]
    sources: dict[str, str]  # the checksum of each record that this one was made from
    values: dict[str, Any]
    arrays_sha256: str | None
    weights_sha256: str | None
    checksum: str  # of the results alone, so an exact repeat has the same one
    provenance: dict[str, Any]

    @classmethod
    def read(cls, folder: Path) -> "Record":
        try:
            content = json.loads((folder / INDEX).read_bytes())
            if (version := content.pop("format")) != FORMAT:
                raise AskewError(
                    f"{folder} has record format {version}, and this askew reads {FORMAT}. "
                    "Update askew."
                )
            record = cls(folder, **content)
        except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
            raise _damaged(folder, f"{INDEX} can't be read ({error})") from error
        if _checksum(record.values, record.arrays_sha256, record.weights_sha256) != record.checksum:
            raise _damaged(folder, "its values don't match its checksum")
        return record

    @classmethod
    def write(cls, folder: Path, spec: Spec, sources: dict[str, str], outcome: Outcome) -> None:
        arrays = _arrays_digest(outcome.arrays) if outcome.arrays else None
        weights = hashlib.sha256(outcome.weights).hexdigest() if outcome.weights else None
        content = {
            "format": FORMAT,
            "kind": spec.kind,
            "spec": spec.to_json(),
            "sources": sources,
            "values": outcome.values,
            "arrays_sha256": arrays,
            "weights_sha256": weights,
            "checksum": _checksum(outcome.values, arrays, weights),
            "provenance": outcome.provenance,
        }
        with _replacing(folder) as draft:
            (draft / INDEX).write_text(json.dumps(content, indent=1, allow_nan=False) + "\n")
            if outcome.arrays:
                np.savez_compressed(draft / ARRAYS, allow_pickle=False, **outcome.arrays)
            if outcome.weights:
                (draft / WEIGHTS).write_bytes(outcome.weights)

    @cached_property
    def arrays(self) -> dict[str, NDArray[Any]]:
        if self.arrays_sha256 is None:
            return {}
        try:
            with open(self.folder / ARRAYS, "rb") as file, np.load(file) as archive:
                arrays = dict(archive)
        except (OSError, ValueError, EOFError, zipfile.BadZipFile, zlib.error) as error:
            raise _damaged(self.folder, f"{ARRAYS} can't be read ({error})") from error
        if _arrays_digest(arrays) != self.arrays_sha256:
            raise _damaged(self.folder, f"{ARRAYS} doesn't match its checksum")
        return arrays

    def files(self) -> list[Path]:
        return [file for name in (INDEX, ARRAYS, WEIGHTS) if (file := self.folder / name).exists()]

    @property
    def has_weights(self) -> bool:
        return (self.folder / WEIGHTS).is_file()

    def weights(self) -> bytes:
        weights = (self.folder / WEIGHTS).read_bytes()
        if hashlib.sha256(weights).hexdigest() != self.weights_sha256:
            raise _damaged(self.folder, f"{WEIGHTS} doesn't match its checksum")
        return weights

    def check_lengths(self) -> None:
        """Raise if a file is cut short. Whole files are not read, as weights are large."""
        from safetensors import SafetensorError, safe_open

        if self.arrays_sha256 and not zipfile.is_zipfile(self.folder / ARRAYS):
            _ = self.arrays
        if self.has_weights:
            try:
                with safe_open(self.folder / WEIGHTS, "numpy"):
                    pass
            except SafetensorError:
                self.weights()

    def copy(self, folder: Path, with_weights: bool) -> None:
        """Copy the record, having checked that it is whole."""
        _ = self.arrays  # reading a file checks it
        if with_weights:
            self.weights()
        with _replacing(folder) as draft:
            for file in self.files():
                if with_weights or file.name != WEIGHTS:
                    shutil.copy2(file, draft)


@contextmanager
def _replacing(folder: Path) -> Iterator[Path]:
    """An empty record. It has whatever else a user keeps in the one that it replaces."""
    with replacing(folder) as draft:
        draft.mkdir()
        if folder.is_dir():
            ours = {str(folder): [INDEX, ARRAYS, WEIGHTS]}
            shutil.copytree(
                folder, draft, True, lambda place, _: ours.get(place, []), dirs_exist_ok=True
            )
        yield draft
        os.utime(draft)  # by its date, --fresh knows that it is new


def _arrays_digest(arrays: dict[str, NDArray[Any]]) -> str:
    digest = hashlib.sha256()
    for name, array in sorted(arrays.items()):
        digest.update(f"{name} {array.dtype.str} {array.shape}".encode())
        digest.update(array.tobytes())
    return digest.hexdigest()


def _checksum(values: dict[str, Any], arrays: str | None, weights: str | None) -> str:
    return hashlib.sha256(
        json.dumps([values, arrays, weights], sort_keys=True).encode()
    ).hexdigest()


def _damaged(folder: Path, reason: str) -> AskewError:
    return AskewError(
        f"The record {folder} is damaged: {reason}. Restore it, or delete it to make it anew."
    )
