"""What every source of labelled images offers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from askew.renderers import ImageSize
from askew.runs.options import Options
from askew.runs.spec import Made
from askew.trainers import Split

# One in this many of a dataset's training images is held out, for the learning curve.
VALIDATION_SHARE = 20


class Labelled(NamedTuple):
    """Arrays of images, grey or with RGB last, and for each an array of their classes."""

    parts: Sequence[NDArray[np.uint8]]
    labels: Sequence[NDArray[np.int64]]

    def first(self, count: int) -> "Labelled":
        starts = np.cumsum([0, *map(len, self.parts)])[:-1]
        lengths = [count - start for start in starts if start < count]
        return Labelled(
            [part[:length] for part, length in zip(self.parts, lengths, strict=False)],
            [part[:length] for part, length in zip(self.labels, lengths, strict=False)],
        )


@dataclass(frozen=True, kw_only=True)
class Dataset(Made):
    image_size: ImageSize
    revision: int = 1

    @property
    def title(self) -> str:
        """What pages call it. This is never a user's own text."""
        raise NotImplementedError

    @property
    def classes(self) -> int:
        raise NotImplementedError

    @property
    def channels(self) -> int:
        raise NotImplementedError

    @property
    def training_images(self) -> int:
        raise NotImplementedError

    def prepare(self, options: Options) -> None:
        """Fetch what is missing, or say how to get it."""

    def cached_files(self) -> dict[str, int]:
        """As for a spec."""
        return {}

    def load(self, split: Split, options: Options) -> Labelled:
        """The first images of the test split, however many, are a fair sample of it."""
        raise NotImplementedError
