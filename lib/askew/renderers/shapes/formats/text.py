"""The lines of a mesh file, with their numbers for what an error says."""

import io
from collections.abc import Iterator, Sequence

Line = tuple[int, list[str]]  # its number and its words


def decoded(content: bytes) -> io.StringIO:
    from trimesh.util import decode_text  # here, as it takes a second

    return io.StringIO(decode_text(content, "utf-8-sig"), newline=None)


def words(content: bytes, first: int = 1) -> Iterator[Line]:
    """Of the lines that have any, without comments."""
    split = (line.partition("#")[0].split() for line in decoded(content))
    return (line for line in enumerate(split, first) if line[1])


def malformed(line: Line, expected: str) -> ValueError:
    return ValueError(f"line {line[0]} is {' '.join(line[1])[:60]!r}, which is not {expected}")


def vertex(line: Line, columns: Sequence[int]) -> list[float]:
    try:
        return [float(line[1][each]) for each in columns]
    except (ValueError, IndexError):
        raise malformed(line, "a vertex of three numbers, such as 1.5 0 -2") from None


def count(line: Line, place: int) -> int:
    """The length of the list that starts at this word."""
    words = line[1]
    if not (place < len(words) and words[place].isdecimal()):
        raise malformed(line, "a face")
    if place + int(words[place]) >= len(words):
        raise malformed(line, "a whole face")
    return int(words[place])


def face(line: Line, place: int = 0) -> list[int]:
    corners = line[1][place + 1 : place + 1 + count(line, place)]
    try:
        return list(map(int, corners))
    except ValueError:
        raise malformed(line, "a face of vertices' numbers") from None
