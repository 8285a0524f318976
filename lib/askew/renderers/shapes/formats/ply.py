"""Stanford's PLY, as text or binary."""

import re
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from askew.renderers.shapes.formats import Check, text
from askew.renderers.shapes.formats.polygons import triangles
from askew.renderers.shapes.parts import Mesh

_TYPES = {"char": "i1", "uchar": "u1", "short": "i2", "ushort": "u2"}
_TYPES |= {"int": "i4", "uint": "u4", "float": "f4", "double": "f8"}  # NumPy knows the others
_ORDERS = {"ascii": "=", "binary_little_endian": "<", "binary_big_endian": ">"}
_AXES, _CORNERS = ("x", "y", "z"), ("vertex_indices", "vertex_index")
_CUT = "it is cut short: it has fewer than the {:,} of {!r} that its header says"


class _Property(NamedTuple):
    type: np.dtype[Any]
    length: np.dtype[Any] | None  # a list has its length before it


class _Element(NamedTuple):
    name: str
    rows: int
    properties: dict[str, _Property]

    @property
    def wanted(self) -> tuple[str, ...]:
        lists = [name for name, each in self.properties.items() if each.length is not None]
        corners = [name for name in lists if name in _CORNERS] or lists
        return {"vertex": _AXES, "face": tuple(corners[:1])}.get(self.name, ())


def read(file: Path, check: Check) -> Mesh:
    content = file.read_bytes()
    if not (end := re.search(rb"(?<=\s)end_header[ \t]*(\r\n|\n|\r)", content)):
        raise ValueError("it is cut short, or has no PLY header")
    head, body = content[: end.start()], content[end.end() :]
    order, elements = _header(head)
    if any(each.name == "tristrips" and each.rows for each in elements):
        raise ValueError("it has triangle strips. Export it with faces")
    check(sum(each.rows for each in elements if each.name == "face"))
    if order == "=":
        columns = _from_text(list(text.words(body, len(head.splitlines()) + 2)), elements)
    else:
        columns = _from_binary(body, elements)
    if not (columns.get("face") and columns.get("vertex")):
        return np.empty((0, 3, 3))
    return triangles(np.column_stack(columns["vertex"]).astype(float), columns["face"][0])


def _header(head: bytes) -> tuple[str, list[_Element]]:
    order, elements = "=", []
    for line in text.words(head):
        keyword, *rest = line[1]
        try:
            if keyword == "format":
                order = _ORDERS[rest[0].lower()]
            elif keyword == "element":
                if int(rest[1]) < 0:
                    raise ValueError
                elements.append(_Element(rest[0], int(rest[1]), {}))
            elif keyword == "property":
                length = _type(rest[1], order) if rest[0] == "list" else None
                elements[-1].properties[rest[-1]] = _Property(_type(rest[-2], order), length)
        except (ValueError, LookupError, TypeError):
            raise text.malformed(line, "part of a PLY header") from None
    if any(each.rows and set(each.wanted) - set(each.properties) for each in elements):
        raise ValueError("its vertices lack x, y or z")
    return order, [each for each in elements if each.rows]


def _type(name: str, order: str) -> np.dtype[Any]:
    return np.dtype(order + np.dtype(_TYPES.get(name, name)).str[1:])


def _from_text(lines: list[text.Line], elements: list[_Element]) -> dict[str, list[Any]]:
    """Each element's wanted columns."""
    columns: dict[str, list[Any]] = {}
    for element in elements:
        rows, lines = lines[: element.rows], lines[element.rows :]
        if len(rows) < element.rows:
            raise ValueError(_CUT.format(element.rows, element.name))
        if element.name == "vertex":
            points = [text.vertex(row, _places(row, element)) for row in rows]
            types = [element.properties[axis].type for axis in _AXES]
            columns["vertex"] = list(map(np.array, zip(*points, strict=True), types))
        elif element.wanted:
            columns["face"] = [[text.face(row, *_places(row, element)) for row in rows]]
    if any(words[0].isdigit() for _, words in lines):
        raise ValueError(f"it has more than its header says, from line {lines[0][0]}")
    return columns


def _places(line: text.Line, element: _Element) -> list[int]:
    """At which word each wanted property starts."""
    wanted, places, place = element.wanted, {}, 0
    for name, each in element.properties.items():
        if name in wanted:
            places[name] = place
        if len(places) == len(wanted):
            break
        place += 1 if each.length is None else 1 + text.count(line, place)
    return [places[name] for name in wanted]


def _from_binary(body: bytes, elements: list[_Element]) -> dict[str, list[Any]]:
    columns = {}
    for element in elements:
        try:
            runs, used = _runs(body, element)
        except (ValueError, OverflowError):
            raise ValueError(_CUT.format(element.rows, element.name)) from None
        columns[element.name] = [
            np.concatenate([run[name] for run in runs])
            if name in _AXES
            else [row for run in runs for row in run[name].tolist()]
            for name in element.wanted
        ]
        body = body[used:]
    if body.strip():
        raise ValueError(f"it has {len(body):,} bytes more than its header says")
    return columns


def _runs(body: bytes, element: _Element) -> tuple[list[Any], int]:
    """An element's rows as arrays of rows with equally long lists, and the bytes that they take."""
    runs, offset, left, window = [], 0, element.rows, element.rows
    while left:
        fields: list[Any] = []
        place, lengths = offset, {}
        for name, each in element.properties.items():
            shape: tuple[int, ...] = ()
            if each.length is not None:
                shape = (int(np.frombuffer(body, each.length, 1, place)[0]),)
                fields.append((f"{name} length", each.length))
                lengths[f"{name} length"], place = shape[0], place + each.length.itemsize
            fields.append((name, each.type, shape))
            place += each.type.itemsize * (shape[0] if shape else 1)
        fitting = (len(body) - offset) // max(1, place - offset)
        rows = np.frombuffer(body, fields, max(1, min(left, window, fitting)), offset)
        for name, length in lengths.items():
            if (unlike := rows[name] != length).any():
                rows = rows[: unlike.argmax()]
        runs.append(rows)
        offset, left, window = offset + rows.nbytes, left - len(rows), 4 * len(rows)
    return runs, offset
