"""Images of over 8 bits, whose files don't say which value is white.

One value serves all such images of a folder, so that a dark image stays darker than a bright one.
"""

import warnings
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from PIL import Image

from askew.errors import InputError

Whites = Mapping[str, float]  # by kind of image

INTEGER, FLOATING, _COLOUR = "integer", "floating-point", "16-bit colour"
USUAL: Whites = {INTEGER: 65535, FLOATING: 255}
_LEVELS = 1, 255, 1023, 4095, 16383, 65535
_OVERSHOOT = 0.1  # of white, which resampling may add to floating-point values at either end


def whites(files: Sequence[Path]) -> Whites:
    """The least of the common depths that holds the brightest pixel, or else that pixel."""
    with warnings.catch_warnings(action="ignore"), ThreadPoolExecutor() as pool:
        found = [(*each, file) for file, each in zip(files, pool.map(_top, files), strict=True)]
    chosen: dict[str, float] = {}
    for kind in sorted({kind for kind, *_ in found} - {""}):
        top, file = max((top, file) for each, top, file in found if each == kind)
        if kind != _COLOUR:
            room = 1 + _OVERSHOOT if kind == FLOATING else 1
            level = next((level for level in _LEVELS if top <= room * level), top)
            chosen[kind] = top if 0 < top < level / 8 else level
        elif top < 16:
            raise InputError(
                f"The 16-bit colour images, such as {file}, use 12 bits or fewer, and Pillow "
                "reads only the upper 8, so they would be nearly black. Save them with 8 bits."
            )
    return chosen


def eight_bits(image: Image.Image, whites: Whites) -> Image.Image:
    if not (kind := _kind(image)):
        return image
    values, white = np.asarray(image, float), whites.get(kind, USUAL[kind])
    if not np.isfinite(values).all():
        raise ValueError("some of its values are not numbers")
    lowest = -_OVERSHOOT * white if kind == FLOATING else 0
    if values.min() < lowest:
        raise ValueError(f"its values go down to {values.min():g}, and black must be 0")
    return Image.fromarray((255 * values / white).clip(0, 255).astype(np.uint8))


def _kind(image: Image.Image) -> str:
    return {"I": INTEGER, "F": FLOATING}.get(image.mode[0], "")


def _top(file: Path) -> tuple[str, float]:
    """An image's kind and its greatest value. One of 8 bits has no kind, and is not decoded."""
    try:
        with Image.open(file) as image:
            if kind := _kind(image):
                values = np.asarray(image)
                return kind, float(values[np.isfinite(values)].max())
            if any(";16" in str(tile[3]) for tile in image.tile) and image.format != "BMP":
                return _COLOUR, float(np.asarray(image.convert("RGB")).max())
    except Exception:  # decoding names the file, along with all others that can't be read
        pass
    return "", 0
