"""A folder with one subfolder of images for each class, as ImageNet is usually kept."""

from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from askew.errors import Changed, InputError
from askew.perspective.data import preview, splitting
from askew.perspective.data.dataset import Dataset, Labelled
from askew.perspective.data.splitting import Contents
from askew.runs.memos import cached_array
from askew.runs.options import Options
from askew.trainers import Split

SHARD = 8192  # images in each file of the cache


@dataclass(frozen=True, kw_only=True)
class Folder(Dataset):
    """Known by its content. It is decoded once, into files that training maps from the cache."""

    title, channels = "a folder of images", 3

    sha256: str
    path: Path = field(compare=False)

    @classmethod
    def at(cls, path: Path, image_size: int) -> "Folder":
        path = path.expanduser().resolve()
        return cls(image_size=image_size, sha256=splitting.read(path).sha256, path=path)

    def is_there(self) -> bool:
        """Whether its path still holds these images."""
        return self.at(self.path, self.image_size) == self

    @property
    def contents(self) -> Contents:
        return _contents(self.path, self.sha256)

    def files_read(self) -> list[Path]:
        return [file for files in self.contents.splits.values() for file, _ in files]

    def checks(self) -> tuple[str, ...]:
        return ("data:folder",)

    @property
    def classes(self) -> int:
        return 1 + max(label for _, label in self.contents.splits["training"])

    @property
    def training_images(self) -> int:
        return len(self.contents.splits["training"])

    def prepare(self, options: Options) -> None:
        """Decode every image, so that all that can't be read are named at once. Then show them."""
        failures = []
        for split, files in self.contents.splits.items():
            for start in range(0, len(files), SHARD):
                try:
                    self._shard(split, start, options)
                except InputError as error:
                    failures.append(str(error))
        if failures:
            raise InputError("\n".join(failures))
        training = self.load("training", options)
        sheet = preview.sheet(training, options.cache, self.digest)
        preview.describe(self.path, self.contents, training, sheet)

    def load(self, split: Split, options: Options) -> Labelled:
        labels = np.array([label for _, label in self.contents.splits[split]], np.int64)
        starts = range(0, len(labels), SHARD)
        parts = [self._shard(split, start, options) for start in starts]
        return Labelled(parts, [labels[start : start + SHARD] for start in starts])

    def cached_files(self) -> dict[str, int]:
        return {
            self._file(split, start): 3 * self.image_size**2 * min(SHARD, len(files) - start)
            for split, files in self.contents.splits.items()
            for start in range(0, len(files), SHARD)
        }

    def _file(self, split: Split, start: int) -> str:
        return f"images/folder-{self.digest}-{split}-{start}.npy"

    def _shard(self, split: Split, start: int, options: Options) -> NDArray[np.uint8]:
        from askew.perspective.data.decoding import decode  # here, to keep `--list` quick

        paths = [path for path, _ in self.contents.splits[split][start : start + SHARD]]

        def decoded() -> NDArray[np.uint8]:
            images = decode(paths, self.image_size, self.contents.whites)
            for path in paths:
                if splitting.file_digest(path) != self.contents.digests[path]:
                    raise Changed(path)
            return images

        return cached_array(options, self._file(split, start), decoded)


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


@cache
def _contents(root: Path, sha256: str) -> Contents:
    if (found := splitting.read(root)).sha256 != sha256:
        raise Changed(root)
    return found
