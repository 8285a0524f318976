"""Wavefront OBJ."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from askew.renderers.shapes.formats import Check, text
from askew.renderers.shapes.formats.polygons import triangles
from askew.renderers.shapes.parts import Mesh

_FACE = re.compile(rb"[\r\n]f ([^#\\\r\n]*)")
# Other statements hold no faces, but to pass over these would lose or shift some.
_MISSPELT = re.compile(r"[^a-z]*[vf]([^a-z].*)?", re.IGNORECASE)


def read(file: Path, check: Check) -> Mesh:
    content = file.read_bytes()
    check(sum(max(0, len(face[1].split()) - 2) for face in _FACE.finditer(content)))
    vertices: list[list[float]] = []
    # By material, its faces and how many numbers each is written with.
    parts: dict[str | None, tuple[list[list[int]], set[int]]] = {}
    material, line = None, (0, [""])
    for line in _statements(content):
        keyword, *rest = line[1]
        if keyword == "v":
            vertices.append(text.vertex(line, (1, 2, 3)))
        elif keyword == "f":
            faces, lengths = parts.setdefault(material, ([], set()))
            faces.append(_face(line, len(vertices)))
            lengths.add(len(" ".join(rest).replace("/", " ").split()))
        elif keyword == "usemtl":
            material = " ".join(rest)
        elif keyword == "surf":
            raise ValueError("it has free-form surfaces. Export it as polygons")
        elif _MISSPELT.fullmatch(keyword):
            raise text.malformed(line, "a statement of OBJ")
    if line[1][0] == "f" and len(line[1]) < 4:
        raise ValueError("it is cut short, in the middle of a face")
    points = np.array(vertices).reshape(-1, 3)
    meshes = [triangles(points, faces, len(lengths) == 1) for faces, lengths in parts.values()]
    return np.concatenate([np.empty((0, 3, 3)), *reversed(meshes)])


def _statements(content: bytes) -> Iterator[text.Line]:
    """A name may hold a # or end in a backslash, so only vertices and faces are cut and joined."""
    begun: list[str] = []
    for number, line in enumerate(text.decoded(content), 1):
        if not begun and (words := line.split())[:1] not in (["v"], ["f"]):
            if words and not words[0].startswith("#"):
                yield number, words
            continue
        line = line.partition("#")[0].rstrip()
        begun += line.removesuffix("\\").split()
        if not line.endswith("\\"):
            yield number, begun
            begun = []
    if begun:
        raise ValueError("it is cut short, in the middle of a line")


def _face(line: text.Line, known: int) -> list[int]:
    """Vertices count from 1, or back from the last that is known."""
    try:
        numbers = [int(word.partition("/")[0]) for word in line[1][1:]]
    except ValueError:
        raise text.malformed(line, "a face of vertices' numbers") from None
    if 0 in numbers or min(numbers, default=0) < -known:
        raise text.malformed(line, "a face of its vertices, which count from 1")
    return [each - 1 if each > 0 else known + each for each in numbers]
