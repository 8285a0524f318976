"""Contact sheets, by which users see their own data as a network will, before any training."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from askew.files import replacing

COLUMNS = 10


def write(images: NDArray[np.uint8], cache: Path, digest: str) -> Path:
    """The images, grey or with RGB last, in rows of ten."""
    from PIL import Image

    tiles = np.pad(images, [(0, -len(images) % COLUMNS)] + [(0, 0)] * (images.ndim - 1))
    rows = [np.hstack(list(row)) for row in tiles.reshape(-1, COLUMNS, *images.shape[1:])]
    with replacing(sheet := cache / "sheets" / f"{digest}.png") as draft:
        Image.fromarray(np.vstack(rows)).save(draft)
    return sheet
