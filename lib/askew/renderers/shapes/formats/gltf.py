"""glTF 2 and GLB, which trimesh reads, once it is clear that it would leave nothing out."""

import json
import logging
import os
import warnings
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import numpy as np

from askew.renderers.shapes.formats import Check
from askew.renderers.shapes.parts import Mesh

_FAN = 6  # among glTF's modes; the lower ones are points, lines, triangles and strips


def read(file: Path, check: Check) -> Mesh:
    header = _header(file)
    if not str(header.get("asset", {}).get("version", 2)).startswith("2"):
        raise ValueError("it is not glTF 2. Export it as that")
    if feature := _unread(header):
        raise ValueError(f"it has {feature}. Export it without, or as OBJ")
    return _triangles(file, check)


def buffers(file: Path) -> list[Path]:
    """The other files that hold its geometry."""
    names = [each.get("uri", "data:") for each in _header(file).get("buffers", [])]
    paths = (file.parent / unquote(name) for name in names if not name.startswith("data:"))
    return [Path(os.path.normpath(each)) for each in paths if each.is_file()]


def _header(file: Path) -> dict[str, Any]:
    content = file.read_bytes()
    if content.startswith(b"glTF"):
        version, whole, length = np.frombuffer(content[4:16].ljust(12, b"\xff"), "<u4").tolist()
        if version == 2 and len(content) < whole:
            raise ValueError(f"it is cut short, at {len(content):,} of {whole:,} bytes")
        content = content[20 : 20 + length]
    try:
        header: dict[str, Any] = json.loads(content)
    except ValueError as error:
        raise ValueError(f"it is cut short, or is not glTF ({error})") from error
    return header


def _unread(header: dict[str, Any]) -> str:
    """What shapes the geometry, and trimesh passes over in silence."""
    every = header.get("nodes", [])
    nodes = [node for node in every if "mesh" in node]
    for node in (node for node in every if "camera" in node):
        if any("mesh" in each for each in [node, *(every[i] for i in node.get("children", []))]):
            return "a part that is fixed to a camera"
    if any("meshopt" in name for name in header.get("extensionsRequired", [])):
        return "meshopt compression"
    for node in nodes:
        mesh = header["meshes"][node["mesh"]]
        if "EXT_mesh_gpu_instancing" in node.get("extensions", {}):
            return "GPU instancing"
        if any(node.get("weights", mesh.get("weights", []))):
            return "morph targets that are in use"
        for part in mesh["primitives"]:
            positions = header["accessors"][part["attributes"]["POSITION"]]
            indices = header["accessors"][part["indices"]] if "indices" in part else {}
            if part.get("mode") == _FAN:
                return "triangle fans"
            if "sparse" in positions or "sparse" in indices:
                return "sparse accessors"
            if "bufferView" not in positions:
                return "Draco compression"
            if positions.get("normalized") and len(nodes) > 1:
                return "quantized positions"
    return ""


def _triangles(file: Path, check: Check) -> Mesh:
    import trimesh  # here, as it takes a second

    logging.getLogger("trimesh").setLevel(logging.CRITICAL)
    with warnings.catch_warnings(action="ignore"):
        scene = trimesh.load_scene(
            file, file.suffix[1:].lower(), process=False, skip_materials=True
        )
    placed = [scene.graph[node] for node in scene.graph.nodes_geometry]
    parts = [
        (pose, part)
        for pose, name in placed
        if isinstance(part := scene.geometry[name], trimesh.Trimesh) and len(part.faces)
    ]
    check(sum(len(part.faces) for _, part in parts))  # a small file may repeat a part
    if any(part.faces.max() >= len(part.vertices) for _, part in parts):
        raise ValueError("a face needs a vertex that the file lacks")
    moved = [part.triangles @ pose[:3, :3].T + pose[:3, 3] for pose, part in parts]
    return np.concatenate([np.empty((0, 3, 3)), *moved])
