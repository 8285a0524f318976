"""What a user is told of a folder of images, before any training."""

import sys
import warnings
from collections import Counter
from pathlib import Path

import numpy as np

from askew.files import skipped_lines, some
from askew.perspective.data.dataset import Labelled
from askew.perspective.data.splitting import Contents
from askew.runs import sheets

_LISTED, _SHOWN = 50, 30  # classes, in the terminal and on the sheet
_BLACK, _WHITE = 16, 250  # an image is blank if all of it is beyond one of these


def sheet(training: Labelled, cache: Path, digest: str) -> Path:
    """A row of training images for each of the first classes."""
    labels = np.concatenate(training.labels)
    shape = min(_SHOWN, labels.max() + 1), sheets.COLUMNS, *training.parts[0].shape[1:]
    tiles = np.zeros(shape, np.uint8)
    for label, tile_row in enumerate(tiles):
        for column, index in enumerate(np.flatnonzero(labels == label)[: sheets.COLUMNS]):
            part, row = divmod(int(index), len(training.parts[0]))
            tile_row[column] = training.parts[part][row]
    return sheets.write(tiles.reshape(-1, *shape[2:]), cache, digest)


def describe(root: Path, contents: Contents, training: Labelled, sheet: Path) -> None:
    found, splits, whites = contents.layout, contents.splits, contents.whites
    names = list(found.training)
    counts = [Counter(label for _, label in files) for files in splits.values()]
    rows: list[tuple[str, list[str]]] = [
        ("class", list(splits)),
        *((name, [f"{each[i]:,}" for each in counts]) for i, name in enumerate(names[:_LISTED])),
        (f"all {len(names):,}", [f"{each.total():,}" for each in counts]),
    ]
    width = max(len(name) for name, _ in rows)
    tested = found.aside or "a fifth of each class"
    lines = [
        f"{found.source} has {len(names):,} classes, and {tested} is for testing:",
        *(f"  {name:{width}}" + "".join(f"{each:>12}" for each in row) for name, row in rows),
        *skipped_lines(root, found.skipped),
        *(f"In the {kind} images, {white:g} is taken as white." for kind, white in whites.items()),
        f"{sheet} shows training images as a network gets them, with a row for each class"
        + (f" of the first {_SHOWN}." if len(names) > _SHOWN else "."),
    ]
    print(*lines, sep="\n", file=sys.stderr)

    sample = training.parts[0]  # in random order, and all of ImageNet would take long
    blank = (sample.max(axis=(1, 2, 3)) < _BLACK) | (sample.min(axis=(1, 2, 3)) > _WHITE)
    blanks = sorted(splits["training"][row][0] for row in np.flatnonzero(blank))
    for doubt in found.doubts:
        warnings.warn(doubt, stacklevel=2)
    if copies := [file.relative_to(root) for file in contents.copies]:
        warnings.warn(
            f"{len(copies):,} of the images in {found.aside} are left out of the test, as training "
            f"has the same picture: {some(copies)}.",
            stacklevel=2,
        )
    if blanks:
        warnings.warn(
            f"Of {len(sample):,} training images, {len(blanks):,} come out nearly black or white "
            f"all over: {some(blanks)}.",
            stacklevel=2,
        )
