"""Image files to square RGB arrays, looking as they do in an image viewer."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from askew.errors import InputError


def decode(files: Sequence[Path], size: int) -> NDArray[np.uint8]:
    """The largest central square of each, `(count, size, size, 3)`."""
    images = np.empty((len(files), size, size, 3), np.uint8)

    def fill(row: int) -> str | None:
        try:
            with Image.open(files[row]) as image:
                images[row] = np.asarray(ImageOps.fit(_as_shown(image), (size, size)))
        except (OSError, ValueError, Image.DecompressionBombError) as error:
            return f"{files[row]} can't be read: {error}"
        return None

    with ThreadPoolExecutor() as pool:
        if failures := sorted(filter(None, pool.map(fill, range(len(files))))):
            raise InputError("\n".join(failures))
    return images


def _as_shown(image: Image.Image) -> Image.Image:
    image = ImageOps.exif_transpose(image)
    if image.mode.startswith("I"):  # 16 bits, which Pillow would clip and not scale
        image = Image.fromarray((np.asarray(image) // 257).astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image.convert("RGB")
