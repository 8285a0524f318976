"""Contact sheets, by which users see their own data as a network will, before any training."""

import textwrap
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from askew.files import replacing

COLUMNS = 10


def write(images: NDArray[np.uint8], cache: Path, digest: str, names: Sequence[str] = ()) -> Path:
    """The images, grey or with RGB last, in rows of ten. Each has its name under it."""
    from PIL import Image

    if names:
        images = _captioned(images, names)
    tiles = np.pad(images, [(0, -len(images) % COLUMNS)] + [(0, 0)] * (images.ndim - 1))
    rows = [np.hstack(list(row)) for row in tiles.reshape(-1, COLUMNS, *images.shape[1:])]
    with replacing(sheet := cache / "sheets" / f"{digest}.png") as draft:
        Image.fromarray(np.vstack(rows)).save(draft)
    return sheet


def _captioned(images: NDArray[np.uint8], names: Sequence[str]) -> NDArray[np.uint8]:
    """Letters that the font lacks are written as Python escapes them."""
    from PIL import Image, ImageDraw, ImageFont

    font, side = ImageFont.load_default_imagefont(), images.shape[2]
    _, _, width, height = font.getbbox("M")  # all its letters are as wide
    texts = (name.encode("unicode_escape").decode() for name in names)
    captions = [textwrap.wrap(each, (side - 4) // width) for each in texts]
    below = height * max(map(len, captions)) + 4
    tiles = []
    for image, lines in zip(images, captions, strict=True):
        tile = Image.fromarray(image).crop((0, 0, side, len(image) + below))
        ImageDraw.Draw(tile).text((2, len(image)), "\n".join(lines), "white", font, spacing=0)
        tiles.append(np.asarray(tile))
    return np.array(tiles)
