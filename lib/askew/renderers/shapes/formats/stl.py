"""STL, as text or binary, which trimesh reads."""

import io
import re
from pathlib import Path

import numpy as np

from askew.renderers.shapes.formats import Check
from askew.renderers.shapes.parts import Mesh

_FACET = re.compile(rb"^[ \t]*facet\s", re.IGNORECASE | re.MULTILINE)


def read(file: Path, check: Check) -> Mesh:
    from trimesh.exchange.stl import load_stl  # here, as it takes a second

    content = file.read_bytes()
    in_header = int.from_bytes(content[80:84], "little")
    check(in_header if len(content) == 84 + 50 * in_header else content.count(b"endfacet"))
    loaded = load_stl(io.BytesIO(content))
    solids = loaded.get("geometry", {"": loaded}).values()
    mesh = np.concatenate([np.empty((0, 3)), *(each["vertices"] for each in solids)])
    # trimesh passes over a solid that has no end, and a binary file of the wrong length.
    if not len(mesh) or len(_FACET.findall(content)) not in (0, len(mesh) / 3):
        raise ValueError("it is cut short, or has no faces")
    return mesh.reshape(-1, 3, 3)
