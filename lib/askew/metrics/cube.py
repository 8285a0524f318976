"""The cube of all orientations, cut into cubelets of equal volume."""

from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from askew.metrics.seeds import EVERYWHERE, Angles, Region
from askew.settings import Range

Cubelets = Annotated[int, Range(2, 64)]


def unit(angles: ArrayLike) -> NDArray[np.float64]:
    """Where (α, β, γ) lies in the unit cube: the inverse of `EVERYWHERE.spread`."""
    alpha, beta, gamma = np.moveaxis(np.asarray(angles, dtype=float), -1, 0)
    return (np.stack([alpha / np.pi, np.sin(beta), gamma / np.pi], axis=-1) + 1) / 2


@dataclass(frozen=True)
class Cube:
    """Arrays over it are indexed [α, β, γ], or flat in that order."""

    cubelets: int  # along each side

    @property
    def shape(self) -> tuple[int, int, int]:
        return self.cubelets, self.cubelets, self.cubelets

    def midpoints(self) -> Angles:
        """Row k holds the k-th midpoint, in angle, along each axis."""
        steps = np.linspace(0, 1, self.cubelets + 1)
        edges = EVERYWHERE.spread(np.column_stack([steps] * 3))
        return (edges[:-1] + edges[1:]) / 2

    def centres(self) -> Angles:
        return np.stack(np.meshgrid(*self.midpoints().T, indexing="ij"), axis=-1).reshape(-1, 3)

    def index(self, angles: Angles) -> NDArray[np.intp]:
        """The cubelet that each orientation falls into."""
        steps = (unit(angles) * self.cubelets).astype(int)
        return np.asarray(np.ravel_multi_index(tuple(steps.T), self.shape, mode="clip"))

    def touching(self, region: Region) -> NDArray[np.bool_]:
        """Which cubelets hold some of the region."""
        steps = np.indices(self.shape).reshape(3, -1).T
        low, high = unit(region.low) * self.cubelets, unit(region.high) * self.cubelets
        return np.asarray(((steps + 1 > low) & (steps < high)).all(axis=1))

    def mean(
        self,
        angles: Angles,
        values: ArrayLike,
        over: int | tuple[()] = (),
        weights: NDArray[np.float64] | None = None,
    ) -> tuple[NDArray[np.float64], NDArray[np.intp]]:
        """Each cubelet's mean value (NaN if it is empty) and its number of images.

        With `over`, the images are pooled along that axis, which gives a heatmap.
        """
        index, size = self.index(angles), self.cubelets**3

        def sums(of: NDArray[np.float64] | None) -> NDArray[Any]:
            return np.asarray(np.bincount(index, of, size).reshape(self.shape).sum(axis=over))

        values, counts = np.asarray(values, dtype=float), sums(None)
        with np.errstate(invalid="ignore"):
            if weights is None:
                return sums(values) / counts, counts
            return sums(values * weights) / sums(weights), counts
