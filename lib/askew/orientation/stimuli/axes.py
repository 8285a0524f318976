"""The file in a folder of meshes that gives some of them axes of their own."""

import tomllib
from collections.abc import Collection
from pathlib import Path

from askew.errors import InputError
from askew.files import some
from askew.renderers.shapes.files import Axis
from askew.settings import checked

FILE = "axes.toml"
_EXAMPLE = '"plane.obj" = { up = "+z", forward = "-y" }'


def read(
    root: Path, meshes: Collection[Path], up: Axis, forward: Axis
) -> dict[Path, tuple[Axis, Axis]]:
    """Each mesh's up and forward. What the file doesn't set is as given."""
    found, file = dict.fromkeys(meshes, (up, forward)), root / FILE
    if not file.exists():
        return found
    try:
        for name, given in tomllib.loads(file.read_text(encoding="utf-8-sig")).items():
            if not isinstance(given, dict) or set(given) - {"up", "forward"}:
                raise InputError(f"A line must read like {_EXAMPLE}, and that of {name!r} doesn't.")
            if root / name not in found:
                names = [each.relative_to(root).as_posix() for each in meshes]
                raise InputError(f"There is no mesh {name!r}. The folder has {some(names)}.")
            usual = {"up": up, "forward": forward}
            own_up, own_forward = (
                checked(f"{key} of {name!r}", value, Axis) for key, value in (usual | given).items()
            )
            if own_up[1] == own_forward[1]:
                raise InputError(f"{name!r} has up {own_up} and forward {own_forward}, one axis.")
            found[root / name] = own_up, own_forward
    except (InputError, ValueError, OSError) as error:
        raise InputError(f"{file} can't be used. {error}") from error
    return found
