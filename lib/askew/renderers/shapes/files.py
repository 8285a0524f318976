"""Reading one mesh file, with its geometry and nothing else."""

import logging
import warnings
from pathlib import Path
from typing import Literal

import numpy as np

from askew.errors import InputError
from askew.renderers.shapes.parts import Mesh, area_vectors, at_rest

Axis = Literal["+x", "-x", "+y", "-y", "+z", "-z"]

SUFFIXES = {".obj", ".off", ".ply", ".stl", ".gltf", ".glb"}
MOST_TRIANGLES = 2_000_000
MOST_BYTES = 200_000_000

# In place of trimesh's words.
_PLAINER = {
    "": "it is malformed",
    "PLY is unexpected length!": "it is cut short, or it mixes triangles with other polygons, "
    "which a binary PLY file may not. Export it with triangles only, or as text",
}


def read(file: Path, up: Axis = "+y", forward: Axis = "-z") -> Mesh:
    """At rest, centred and filling the unit sphere. The default axes are ShapeNet's."""
    import trimesh  # here, as it takes a second

    frame = axes(up, forward)
    logging.getLogger("trimesh").setLevel(logging.CRITICAL)
    try:
        if file.stat().st_size > MOST_BYTES:
            raise ValueError(f"it has over {MOST_BYTES // 10**6} MB, the most that we read")
        with warnings.catch_warnings(action="ignore"):
            scene = trimesh.load_scene(
                file, file.suffix[1:].lower(), process=False, skip_materials=True
            )
        placed = [scene.graph[node] for node in scene.graph.nodes_geometry]
        parts = [
            (pose, part)
            for pose, name in placed
            if isinstance(part := scene.geometry[name], trimesh.Trimesh)
        ]
        count = sum(len(part.faces) for _, part in parts)
        if count > MOST_TRIANGLES:
            raise ValueError(f"it has {count:,} triangles, and we take up to {MOST_TRIANGLES:,}")
        if not count:
            raise ValueError("it has no faces")
        with np.errstate(invalid="ignore"):
            mesh = np.concatenate(
                [
                    part.triangles @ pose[:3, :3].T + pose[:3, 3]
                    for pose, part in parts
                    if len(part.faces)
                ]
            )
    except FileNotFoundError as error:
        raise InputError(
            f"{file} can't be used: a file that it needs is missing ({error})."
        ) from error
    except Exception as error:  # each of trimesh's readers fails in its own way
        reason = _PLAINER.get(str(error), str(error).rstrip(".!"))
        raise InputError(f"{file} can't be used: {reason}.") from error
    if not np.isfinite(mesh).all():
        raise InputError(f"{file} can't be used: some of its corners are not numbers.")
    mesh = mesh[area_vectors(mesh).any(axis=1)]
    if not len(mesh):
        hint = " If it has Draco compression, export it without." * ("gl" in file.suffix.lower())
        raise InputError(f"{file} can't be used: none of its faces has an area.{hint}")
    mesh = at_rest([mesh @ frame.T])
    return mesh[np.linalg.norm(area_vectors(mesh), axis=1) > 1e-12]


def axes(up: Axis, forward: Axis) -> Mesh:
    """The object's right, forward and up, as rows in the file's axes."""
    if up[1] == forward[1]:
        raise InputError(f"up and forward must be different axes, not {up} and {forward}.")
    ahead, above = (int(each[0] + "1") * np.eye(3)["xyz".index(each[1])] for each in (forward, up))
    return np.array([np.cross(ahead, above), ahead, above])
