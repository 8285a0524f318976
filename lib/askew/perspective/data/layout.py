"""Which files of a folder are the images of which class, and which are set aside for testing."""

import re
from dataclasses import dataclass
from pathlib import Path

from askew.errors import InputError
from askew.files import listing, some

# The common ones, which need no import of Pillow. All else that it reads counts too.
SUFFIXES = {".jpg", ".jpeg", ".png", ".bmp", ".gif", ".ppm", ".pgm", ".tif", ".tiff", ".webp"}

_ASIDE = "val", "valid", "validation", "test"  # the first of these is preferred
# As a word of a name, as in seg_train, test_set or val2017.
_TRAINING = re.compile(r"(?<![a-z])train(ing)?(set|data|images)?(?![a-z])", re.IGNORECASE)
_TESTING = re.compile(
    r"(?<![a-z])(test(ing)?|val(id(ation)?)?|eval(uation)?|dev)(set|data|images)?(?![a-z])",
    re.IGNORECASE,
)

Classes = dict[str, list[Path]]


@dataclass(frozen=True)
class Layout:
    source: Path
    training: Classes
    aside: Path | None
    test: Classes
    skipped: dict[Path, str]  # with the reason
    doubts: list[str]  # where the user may have meant something else


def of(root: Path) -> Layout:
    """A training folder with or without one for testing, or the classes themselves."""
    images, skipped = images_in(root)
    tops = _classes(root, images)
    below = {name: _classes(root / name, each) for name, each in tops.items()}
    train, test = _parts(root, below)
    source, aside = root / (train or ""), root / test if test else None
    training, tested = below[train] if train else tops, below[test] if test else {}
    if len(training) < 2:
        raise InputError(
            f"{source} needs a subfolder of images for each of two or more classes, "
            f"and has {len(training)}."
        )
    if aside and not tested:
        raise InputError(f"{aside} has no subfolders of images. Sort it into one for each class.")
    if strays := sorted(set(tested) - set(training)):
        raise InputError(f"{aside} has classes that {source} lacks: {some(strays)}.")

    unused = set(images).difference(*training.values(), *tested.values())
    outside = f"not in a class of {' or '.join(f'{each}/' for each in (train, test) if each)}"
    skipped |= dict.fromkeys(unused, outside if train else "not in a class's subfolder")

    doubts = []
    if bare := sorted(set(_classes(source, list(skipped), folders=True)) - set(training)):
        doubts.append(f"In {source}, these hold no image, and are no class: {some(bare)}.")
    if aside and (untested := sorted(set(training) - set(tested))):
        doubts.append(f"{aside} has no image of these classes: {some(untested)}.")
    if train and not test and (others := sorted(set(tops) - {train})):
        doubts.append(
            f"The classes are the subfolders of {source}, and not {some(others)} beside it. "
            f"If {train} is itself a class, put its images directly in it."
        )
    if not train and len(shared := sorted(set.intersection(*map(set, below.values())))) > 1:
        doubts.append(
            f"The classes are {some(list(tops))}, though each has the subfolders {some(shared)}. "
            "For a ready split, lay the folder out as train/CLASS/ and test/CLASS/."
        )
    reached: dict[Path, Path] = {}
    for folder in sorted({file.parent for file in set(images) - unused}):
        if (first := reached.setdefault(folder.resolve(), folder)) != folder:
            doubts.append(f"{first} and {folder} are one folder, so its images count twice.")
    return Layout(source, training, aside, tested, skipped, doubts)


def images_in(root: Path) -> tuple[list[Path], dict[Path, str]]:
    """All images below a folder, and all that is skipped, with the reason."""
    files, skipped = listing(root)
    images = [file for file in files if _is_image(file)]
    others = set(files) - set(images)
    return images, skipped | dict.fromkeys(others, "not an image that Pillow reads")


def _is_image(file: Path) -> bool:
    if file.suffix.lower() in SUFFIXES:
        return True
    from askew.perspective.data.decoding import is_image  # here, to keep `--list` quick

    return is_image(file)


def _classes(folder: Path, paths: list[Path], folders: bool = False) -> Classes:
    """The files by the subfolder that they are in. With `folders`, a path may be one itself."""
    found: Classes = {}
    depth = len(folder.parts)
    for path in paths:
        parts = path.parts
        shortest = depth + 1 if folders and path.is_dir() else depth + 2
        if parts[:depth] == folder.parts and len(parts) >= shortest:
            found.setdefault(parts[depth], []).append(path)
    return found


def _parts(root: Path, below: dict[str, Classes]) -> tuple[str | None, str | None]:
    """The names of the folders for training and testing, if the subfolders are not classes."""
    lower = {name.lower(): name for name in below}
    trains = [name for name in below if _TRAINING.search(name)]
    tests = [name for name in below if _TESTING.search(name) and name not in trains]
    plain = [lower[name] for name in _ASIDE if name in lower]
    if "train" in lower and (plain or len(below[lower["train"]]) > 1):
        trains = [lower["train"]]
    else:
        # A class may have such a name: freight_train, or a blood_test.
        alone = {*trains, *tests} == set(below)
        named = all(_TRAINING.fullmatch(name) or _TESTING.fullmatch(name) for name in below)
        trains = [name for name in trains if named or (len(below[name]) > 1 and (tests or alone))]
    if len(trains) > 1:
        raise InputError(f"{root} has several folders for training: {some(trains)}. Keep one.")
    if not trains:
        return None, None
    return trains[0], next(iter(plain + [name for name in tests if below[name]]), None)
