"""Fashion-MNIST (Xiao et al., 2017) and CIFAR-10 (Krizhevsky, 2009)."""

import gzip
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from askew.errors import AskewError
from askew.perspective.data.dataset import VALIDATION_SHARE, Dataset, Labelled
from askew.runs.options import Options
from askew.trainers import Split

Name = Literal["fashion_mnist", "cifar10"]
Arrays = tuple[NDArray[np.uint8], NDArray[Any]]

SYSTEM_FASHION_MNIST = Path("/usr/share/datasets/fashion-mnist")  # Debian's package
_RAW = "FashionMNIST/raw"  # where torchvision puts it


@dataclass(frozen=True, kw_only=True)
class Public(Dataset):
    classes = 10

    name: Name

    @property
    def title(self) -> str:
        return "CIFAR-10" if self.name == "cifar10" else "Fashion-MNIST"

    @property
    def channels(self) -> int:
        return 3 if self.name == "cifar10" else 1

    @property
    def training_images(self) -> int:
        shipped = 50_000 if self.name == "cifar10" else 60_000
        return shipped - shipped // VALIDATION_SHARE

    def checks(self) -> tuple[str, ...]:
        return ("data:public",)

    def prepare(self, options: Options) -> None:
        self._read(False, options)

    def files(self, options: Options) -> dict[str, Path]:
        """Those that are on this machine, each under the name by which a cache would hold it."""
        place = "datasets/cifar-10-batches-py" if self.name == "cifar10" else f"datasets/{_RAW}"
        found = options.cache.glob(f"{place}/*")
        if self.name == "fashion_mnist":
            found = _fashion_folder(options.cache / "datasets").glob("*-ubyte.gz")
        return {f"{place}/{file.name}": file for file in found}

    def load(self, split: Split, options: Options) -> Labelled:
        """Both datasets ship in random order."""
        images, labels = self._read(split != "test", options)
        cut = len(images) - len(images) // VALIDATION_SHARE
        rows = {"training": slice(cut), "validation": slice(cut, None), "test": slice(None)}[split]
        return Labelled([_resized(images[rows], self.image_size)], [labels[rows].astype(np.int64)])

    def _read(self, train: bool, options: Options) -> Arrays:
        read = _cifar10 if self.name == "cifar10" else _fashion_mnist
        return read(train, options.cache / "datasets")


def _fashion_folder(root: Path) -> Path:
    return SYSTEM_FASHION_MNIST if any(SYSTEM_FASHION_MNIST.glob("*-ubyte.gz")) else root / _RAW


def _fashion_mnist(train: bool, root: Path) -> Arrays:
    """Its 28 px images get a black border that makes them 32 px."""
    folder = _fashion_folder(root)
    # torchvision would refuse a copy of Debian's files, which are compressed otherwise.
    if folder != SYSTEM_FASHION_MNIST and len(list(folder.glob("*-ubyte.gz"))) < 4:
        from torchvision.datasets import FashionMNIST

        advice = (
            "Install Debian's or Ubuntu's dataset-fashion-mnist, or put the four .gz files from "
            f"github.com/zalandoresearch/fashion-mnist into {folder}."
        )
        with _downloading("Fashion-MNIST", advice):
            FashionMNIST(root, download=True)
    stem = "train" if train else "t10k"
    images = _idx(folder / f"{stem}-images-idx3-ubyte.gz", header=16).reshape(-1, 28, 28)
    labels = _idx(folder / f"{stem}-labels-idx1-ubyte.gz", header=8)
    return np.pad(images, [(0, 0), (2, 2), (2, 2)]), labels


def _cifar10(train: bool, root: Path) -> Arrays:
    from torchvision.datasets import CIFAR10

    with _downloading("CIFAR-10", f"Put the file {CIFAR10.url} into {root}."):
        dataset = CIFAR10(root, train, download=True)
    return np.ascontiguousarray(dataset.data), np.array(dataset.targets)


@contextmanager
def _downloading(title: str, advice: str) -> Iterator[None]:
    try:
        yield
    except (OSError, RuntimeError, HTTPException) as error:
        cause = " ".join(str(error).split())
        raise AskewError(
            f"{title} is not here, and its download failed ({cause}). {advice}"
        ) from error


def _idx(file: Path, header: int) -> NDArray[np.uint8]:
    try:
        return np.frombuffer(gzip.decompress(file.read_bytes()), np.uint8, offset=header)
    except (OSError, EOFError, ValueError, zlib.error) as error:
        raise AskewError(f"{file} can't be read ({error}). Get Fashion-MNIST anew.") from error


def _resized(images: NDArray[np.uint8], size: int) -> NDArray[np.uint8]:
    from PIL import Image

    if images.shape[1] == size:
        return images
    return np.stack([np.asarray(Image.fromarray(each).resize((size, size))) for each in images])
