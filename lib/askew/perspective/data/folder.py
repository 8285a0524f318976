"""A folder with one subfolder of images for each class, as ImageNet is usually kept."""

import hashlib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from askew.errors import InputError
from askew.files import some
from askew.perspective.data import layout, preview
from askew.perspective.data.dataset import REVISION, VALIDATION_SHARE, Dataset, Labelled
from askew.runs.memos import cached_array, remembered
from askew.runs.options import Options
from askew.streams import Stream
from askew.trainers import Split

TEST_SHARE = 5  # one image in this many is for testing, where the folder sets none aside
SHARD = 8192  # images in each file of the cache
# Raise this when any folder is read otherwise, so that no digest of the old reading is reused.
_READING = 2

Files = list[tuple[Path, int]]  # each with its class


@dataclass(frozen=True, kw_only=True)
class Folder(Dataset):
    """Known by its content. It is decoded once, into files that training maps from the cache."""

    sha256: str
    path: Path = field(compare=False)

    @classmethod
    def at(cls, path: Path, image_size: int) -> "Folder":
        path = path.expanduser().resolve()
        return cls(image_size=image_size, sha256=_content(path)[0], path=path)

    def is_there(self) -> bool:
        """Whether its path still holds these images."""
        return self.at(self.path, self.image_size) == self

    @property
    def title(self) -> str:
        return "a folder of images"

    @property
    def classes(self) -> int:
        return 1 + max(label for _, label in _splits(self.path)["training"])

    @property
    def channels(self) -> int:
        return 3

    @property
    def training_images(self) -> int:
        return len(_splits(self.path)["training"])

    def prepare(self, options: Options) -> None:
        """Decode every image, so that all that can't be read are named at once. Then show them."""
        failures = []
        for split, files in _splits(self.path).items():
            for start in range(0, len(files), SHARD):
                try:
                    self._shard(split, start, options)
                except InputError as error:
                    failures.append(str(error))
        if failures:
            raise InputError("\n".join(failures))
        training = self.load("training", options)
        sheet = preview.sheet(training, options.cache, self.digest)
        preview.describe(self.path, _splits(self.path), training, self._whites, sheet)

    def load(self, split: Split, options: Options) -> Labelled:
        labels = np.array([label for _, label in _splits(self.path)[split]], np.int64)
        starts = range(0, len(labels), SHARD)
        parts = [self._shard(split, start, options) for start in starts]
        return Labelled(parts, [labels[start : start + SHARD] for start in starts])

    def cached_files(self) -> dict[str, int]:
        return {
            self._file(split, start): 3 * self.image_size**2 * min(SHARD, len(files) - start)
            for split, files in _splits(self.path).items()
            for start in range(0, len(files), SHARD)
        }

    @cached_property
    def _whites(self) -> dict[str, float]:
        return _content(self.path)[1]

    def _file(self, split: Split, start: int) -> str:
        return f"images/folder-{self.digest}-{split}-{start}.npy"

    def _shard(self, split: Split, start: int, options: Options) -> NDArray[np.uint8]:
        from askew.perspective.data.decoding import decode  # here, to keep `--list` quick

        paths = [path for path, _ in _splits(self.path)[split][start : start + SHARD]]
        name = self._file(split, start)
        return cached_array(options, name, lambda: decode(paths, self.image_size, self._whites))


@dataclass(frozen=True, kw_only=True)
class MissingImageNet(Dataset):
    """What the `paper` scale has until it is given a folder: enough to list, and not to train."""

    title, classes, channels, training_images = "ImageNet", 1000, 3, 1_281_167

    def prepare(self, options: Options) -> None:
        raise InputError(
            "The paper scale trains the perspective networks on ImageNet, which needs an account "
            "at image-net.org. Unpack it into DIR/train/CLASS/ and DIR/val/CLASS/, and add "
            "-p dataset=DIR. Or choose -p dataset=cifar10 or fashion_mnist."
        )


def _hold_out(classes: dict[str, list[Path]], share: int) -> dict[str, list[Path]]:
    """Move one in `share` of each class's images, rounded up, out of `classes`."""
    held = {}
    for name, files in classes.items():
        mixed = [files[each] for each in Stream("held out", share).permutation(len(files))]
        count = -(-len(files) // share)
        held[name], classes[name] = mixed[:count], mixed[count:]
    return held


@cache
def _splits(root: Path) -> dict[Split, Files]:
    found = layout.of(root)
    source, training = found.source, dict(found.training)
    test = found.test or _hold_out(training, TEST_SHARE)
    validation = _hold_out(training, VALIDATION_SHARE)
    if few := [name for name, files in training.items() if not files]:
        raise InputError(
            f"These classes of {source} have too few images to hold some out: {some(few)}."
        )
    labels = {name: label for label, name in enumerate(training)}

    def mixed(classes: dict[str, list[Path]]) -> Files:
        files = [(file, labels[name]) for name, each in classes.items() for file in each]
        return [files[each] for each in Stream("order").permutation(len(files))]

    return {"training": mixed(training), "validation": mixed(validation), "test": mixed(test)}


def _content(root: Path) -> tuple[str, dict[str, float]]:
    """The digest of every image's bytes, class and split, and the values that are white.

    Reading ImageNet takes long, so they are kept.
    """
    rows = [(split, *each) for split, files in _splits(root).items() for each in files]

    def read() -> tuple[str, dict[str, float]]:
        from askew.perspective.data import depth

        content = hashlib.sha256()
        with ThreadPoolExecutor() as pool:
            digests = pool.map(_file_digest, (file for _, file, _ in rows))
            for (split, _, label), each in zip(rows, digests, strict=True):
                content.update(f"{split} {label} {each}".encode())
        whites = dict(depth.whites([file for _, file, _ in rows]))
        for kind, white in whites.items():
            if white != depth.USUAL[kind]:
                content.update(f"{kind} {white}".encode())
        return content.hexdigest(), whites

    digest, whites = remembered(Options(), (row[1] for row in rows), [REVISION, _READING], read)
    return digest, whites


def _file_digest(file: Path) -> str:
    try:
        return hashlib.sha256(file.read_bytes()).hexdigest()
    except OSError as error:
        raise InputError(f"{file} can't be read: {error.strerror}") from error
