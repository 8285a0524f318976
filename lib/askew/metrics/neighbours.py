"""What lies next to what on a map, such as t-SNE's."""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.spatial import KDTree


def at_nearest(places: ArrayLike, values: ArrayLike) -> NDArray[np.generic]:
    """For each place, the value at the nearest other one."""
    nearest = KDTree(places).query(places, k=2)[1]
    # Where two points coincide, a point may come second among its own neighbours.
    is_itself = nearest[:, 1] == np.arange(len(nearest))
    return np.asarray(np.asarray(values)[np.where(is_itself, nearest[:, 0], nearest[:, 1])])
