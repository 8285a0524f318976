"""Reading one mesh file, with its geometry and nothing else."""

from pathlib import Path
from typing import Literal

import numpy as np

from askew.errors import InputError
from askew.renderers.shapes.formats import gltf, obj, off, ply, stl
from askew.renderers.shapes.parts import Mesh, area_vectors, at_rest

Axis = Literal["+x", "-x", "+y", "-y", "+z", "-z"]

SUFFIXES = {".obj", ".off", ".ply", ".stl", ".gltf", ".glb"}
MOST_TRIANGLES = 2_000_000
MOST_BYTES = 200_000_000


def read(file: Path, up: Axis = "+y", forward: Axis = "-z") -> Mesh:
    """At rest, centred and filling the unit sphere. The default axes are ShapeNet's."""
    frame = axes(up, forward)
    try:
        with np.errstate(all="ignore"):
            mesh = _triangles(file)
            if not np.isfinite(mesh).all():
                raise ValueError("some of its corners are not numbers")
            mesh = mesh[area_vectors(mesh).any(axis=1)]
            if len(mesh):
                mesh = at_rest([mesh @ frame.T])
            mesh = mesh[np.linalg.norm(area_vectors(mesh), axis=1) > 1e-12]
            if not len(mesh):
                raise ValueError("none of its faces has an area, at the size of the whole")
    except FileNotFoundError as error:
        raise InputError(
            f"{file} can't be used: a file that it needs is missing ({error})."
        ) from error
    except MemoryError as error:
        raise InputError(f"{file} can't be used: memory ran out while it was read.") from error
    except Exception as error:  # each of trimesh's readers fails in its own way
        reason = str(error).rstrip(".!")
        if not (reason and isinstance(error, ValueError | OSError)):
            reason = f"it is cut short or malformed ({error!r})"
        raise InputError(f"{file} can't be used: {reason}.") from error
    return mesh


def _triangles(file: Path) -> Mesh:
    if file.stat().st_size > MOST_BYTES:
        raise ValueError(f"it has over {MOST_BYTES // 10**6} MB, the most that we read")
    if (suffix := file.suffix.lower()) not in SUFFIXES:
        raise ValueError("it is not OBJ, OFF, PLY, STL or glTF")
    reader = {".obj": obj, ".off": off, ".ply": ply, ".stl": stl}.get(suffix, gltf)
    mesh: Mesh = reader.read(file, _check)
    _check(len(mesh))
    if not len(mesh):
        raise ValueError("it has no faces")
    return mesh


def _check(count: int) -> None:
    if count > MOST_TRIANGLES:
        raise ValueError(
            f"it has {count:,} triangles or more, and we take up to {MOST_TRIANGLES:,}"
        )


def axes(up: Axis, forward: Axis) -> Mesh:
    """The object's right, forward and up, as rows in the file's axes."""
    if up[1] == forward[1]:
        raise InputError(f"up and forward must be different axes, not {up} and {forward}.")
    ahead, above = (int(each[0] + "1") * np.eye(3)["xyz".index(each[1])] for each in (forward, up))
    return np.array([np.cross(ahead, above), ahead, above])
