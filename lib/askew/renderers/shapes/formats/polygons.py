"""Polygons to triangles."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from askew.renderers.shapes.parts import Mesh, area_vectors

Polygons = Sequence[Sequence[int]]

_PIXELS = 1024  # across the largest image


def triangles(vertices: NDArray[np.float64], polygons: Polygons, by_size: bool = True) -> Mesh:
    """Each polygon is a fan from its first corner, unless that would reach outside it.

    `by_size` puts triangles first, then the quads' first halves, their second, and the rest.
    """
    sizes = np.fromiter(map(len, polygons), np.int64, len(polygons))
    parts, owners, ranks = [np.empty((0, 3, 3))], [np.empty(0)], [np.empty(0)]
    for size in np.unique(sizes[sizes >= 3]):  # the others are points and lines
        rows = np.flatnonzero(sizes == size)
        indices = np.array([polygons[row] for row in rows.tolist()])
        if (strays := (indices < 0) | (indices >= len(vertices))).any():
            raise ValueError(
                f"a face needs vertex {indices[strays][0] + 1:,}, counting from 1, "
                f"and it has {len(vertices):,}"
            )
        parts.append(_cut(vertices[indices]).reshape(-1, 3, 3))
        owners.append(np.repeat(rows, size - 2))
        ranks.append(np.resize({3: [0], 4: [1, 2]}.get(size, [3]), len(parts[-1])))
    keys = [np.concatenate(owners), np.concatenate(ranks) * by_size]
    return np.concatenate(parts)[np.lexsort(keys)]


def _cut(corners: NDArray[np.float64]) -> NDArray[np.float64]:
    """`(polygons, n, xyz)` to `(polygons, n - 2, 3, xyz)`."""
    count, size = corners.shape[:2]
    fan = [(0, 1, 2), (2, 3, 0)] if size == 4 else [(0, i, i + 1) for i in range(1, size - 1)]
    cut = corners[:, fan]
    areas = area_vectors(cut.reshape(-1, 3, 3)).reshape(count, -1, 3)
    normals = areas.sum(axis=1)
    facing = np.einsum("pti,pi->pt", areas, normals)
    # What faces backward lies outside the polygon, and under a pixel of that is let be.
    outside = -facing.clip(max=0).sum(axis=1) / 2
    pixel = (np.ptp(corners, axis=(0, 1)).max() / _PIXELS) ** 2
    for row in np.flatnonzero(outside > pixel * np.linalg.norm(normals, axis=1)):
        ears = _ears(corners[row], normals[row])
        # An outline that crosses itself has no inside, and stays the fan that viewers draw.
        if np.isclose(np.abs(area_vectors(ears) @ normals[row]).sum(), facing[row].sum(), 0.01, 0):
            cut[row] = corners[row, 0]  # triangles without area, where there are fewer ears
            cut[row, : len(ears)] = ears
    return cut


def _ears(corners: NDArray[np.float64], normal: NDArray[np.float64]) -> Mesh:
    from mapbox_earcut import triangulate_float64

    plane = np.linalg.svd(normal[None])[2][1:]
    outline = np.ascontiguousarray((corners - corners[0]) @ plane.T)
    ears = triangulate_float64(outline, np.array([len(corners)], np.uint32))
    return corners[ears.reshape(-1, 3)]
