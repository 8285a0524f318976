"""Test images for a network that is already trained: a subfolder for each of its classes."""

import hashlib
import re
import sys
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import NamedTuple

from askew.errors import Changed, InputError
from askew.files import as_text, skipped_lines, some
from askew.perspective.data.layout import images_in
from askew.perspective.data.splitting import file_digest
from askew.runs.options import Options
from askew.settings import Count, Settings

_WORDNET = re.compile(r"n[0-9]{8}")
_INDEX = re.compile(r"[0-9]{1,6}")


class Photograph(NamedTuple):
    sha256: str
    label: int
    file: Path


@dataclass(frozen=True, kw_only=True)
class Photographs(Settings):
    """Known by their bytes and classes, so the book's records are found without the images."""

    sha256: str
    count: Count
    path: Path | None = field(default=None, compare=False)

    @classmethod
    def at(cls, path: Path) -> "Photographs":
        found = _read(path := path.expanduser().resolve())
        return cls(sha256=_digest(found), count=len(found), path=path)

    @property
    def all(self) -> list[Photograph]:
        """In an order that follows from their content alone."""
        if self.path is None:
            raise InputError(self.lacking())
        return _unchanged(self.path, self.sha256)

    @property
    def names(self) -> list[str]:
        return [as_text(each.file.relative_to(self.path or "").as_posix()) for each in self.all]

    def is_there(self) -> bool:
        """Whether its path, if it has one, still holds these images."""
        return self.path is None or self.at(self.path) == self

    def files_read(self) -> list[Path]:
        return [each.file for each in self.all]

    def lacking(self) -> str:
        """Why the images can't be read, or nothing if they can."""
        if self.path is not None:
            return ""
        return (
            "ImageNet's images may not be passed on, so the book has only their file names. Put "
            "them into a folder for each WordNet id, and add -p images=FOLDER."
        )

    def prepare(self, options: Options) -> None:
        """Name all that can't be read, and what is skipped."""
        from askew.perspective.data import decoding, depth

        files = self.files_read()
        decoding.decode(files, 1, depth.whites(files))
        assert self.path
        _, skipped = images_in(self.path)
        for line in skipped_lines(self.path, skipped):
            print(line, file=sys.stderr)

    def check_classes(self, network: str, classes: int) -> None:
        """Refuse labels that a network with so many classes can't name."""
        folders = {
            name.partition("/")[0]: each.label
            for name, each in zip(self.names, self.all, strict=True)
        }
        if classes != 1000 and any(map(_WORDNET.fullmatch, folders)):
            raise InputError(
                f"{network} has {classes} classes, and WordNet ids stand for ImageNet's 1,000. "
                f"Name these folders by class index: {some(sorted(folders))}."
            )
        if beyond := sorted(name for name, label in folders.items() if label >= classes):
            raise InputError(
                f"{network} has the classes 0 to {classes - 1}, and so none for {some(beyond)}."
            )


def _digest(found: list[Photograph]) -> str:
    content = " ".join(f"{each.label} {each.sha256}" for each in found)
    return hashlib.sha256(content.encode()).hexdigest()


@cache
def _unchanged(root: Path, sha256: str) -> list[Photograph]:
    if _digest(found := _read(root)) != sha256:
        raise Changed(root)
    return found


def _read(root: Path) -> list[Photograph]:
    if not root.is_dir():
        raise InputError(f"There is no folder {root}.")
    files, _ = images_in(root)
    if not files:
        raise InputError(f"{root} holds no image.")
    if loose := [each.name for each in files if each.parent == root]:
        raise InputError(f"These images of {root} are in no class's subfolder: {some(loose)}.")
    folders = {each: each.relative_to(root).parts[0] for each in files}
    labels = _labels(root, sorted(set(folders.values())))
    return sorted(
        Photograph(file_digest(file), labels[folder], file) for file, folder in folders.items()
    )


def _labels(root: Path, folders: list[str]) -> dict[str, int]:
    known = {name: int(name) for name in folders if _INDEX.fullmatch(name)}
    if any(map(_WORDNET.fullmatch, folders)):
        from timm.data import ImageNetInfo

        known |= {id: index for index, id in enumerate(ImageNetInfo().label_names())}
    if unknown := [name for name in folders if name not in known]:
        raise InputError(
            f"These subfolders of {root} are named neither by the WordNet id of one of ImageNet's "
            f"1,000 classes, as n01440764 is, nor by a class index: {some(unknown)}."
        )
    return known
