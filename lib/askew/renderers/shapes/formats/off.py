"""Geomview's OFF, with or without colours and normals."""

import re
from itertools import islice
from pathlib import Path

import numpy as np

from askew.renderers.shapes.formats import Check, text
from askew.renderers.shapes.formats.polygons import triangles
from askew.renderers.shapes.parts import Mesh

# ModelNet runs the counts into the keyword, which the format allows to be left out.
_HEADER = re.compile(r"((ST)?C?N?C?OFF ?)?(?P<vertices>\d+) (?P<faces>\d+)( \d+)?")


def read(file: Path, check: Check) -> Mesh:
    rest = text.words(file.read_bytes())
    lines = list(islice(rest, 2))
    start = 2 if lines and len(lines[0][1]) == 1 else 1
    heading = " ".join(word for _, words in lines[:start] for word in words)
    if not (header := _HEADER.fullmatch(heading)):
        raise ValueError(f"it begins with {heading[:60]!r}, and not with OFF and its counts")
    vertices, faces = int(header["vertices"]), int(header["faces"])
    check(faces)
    body = [*lines[start:], *rest]
    if len(body) < vertices + faces:
        raise ValueError(
            f"it is cut short: it has {len(body):,} lines for its {vertices:,} vertices "
            f"and {faces:,} faces"
        )
    # What follows the faces can only be edges, of two numbers.
    if any(len(words) > 3 and words[0].isdigit() for _, words in body[vertices + faces :]):
        raise ValueError(f"it has more than the {vertices:,} vertices and {faces:,} faces it says")
    points = np.array([text.vertex(line, (0, 1, 2)) for line in body[:vertices]]).reshape(-1, 3)
    return triangles(points, [text.face(line) for line in body[vertices : vertices + faces]])
