"""How close each orientation is to a seed, in the senses of the paper's Eqs. 1 and 2."""

from functools import cache

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.transform import Rotation
from threadpoolctl import threadpool_limits

from askew.metrics.cube import Cube
from askew.metrics.seeds import Angles, Region
from askew.renderers import rotations

CAMERA_AXIS = np.array([0.0, 1.0, 0.0])


def seed_samples(seed: Region, cube: Cube) -> Angles:
    """5 × 5 points over the seed's narrow ranges, at each midpoint of its free axis."""
    axes = [np.linspace(low, high, 5) for low, high in zip(seed.low, seed.high, strict=True)]
    axes[seed.free_axis] = cube.midpoints()[:, seed.free_axis]
    return np.stack(np.meshgrid(*axes, indexing="ij"), axis=-1).reshape(-1, 3)


@threadpool_limits.wrap(1)
def closeness(targets: Rotation, seen: Rotation) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """A (Eq. 1) and E (Eq. 2) of each target, each a maximum of its own over `seen`.

    The quaternion of R(θ) R(θs)⁻¹ has scalar part cos(φ/2) and vector part ê sin(φ/2).
    Both are linear in R(θ)'s quaternion, so all pairs come from two matrix products.
    """
    along_camera = Rotation.from_quat([*CAMERA_AXIS, 0])
    scalar, axial = seen.as_quat().T, (along_camera * seen).as_quat().T
    small_angle, in_plane = [], []
    for block in np.array_split(targets.as_quat(), 1 + len(targets) // 500):
        cos = np.minimum(np.abs(block @ scalar), 1)
        sin = np.sqrt(1 - cos**2)
        parallel = np.divide(np.abs(block @ axial), sin, out=np.ones_like(sin), where=sin > 1e-6)
        small_angle.append(1 - 2 * np.arccos(cos.max(axis=1)) / np.pi)
        in_plane.append(np.minimum(parallel.max(axis=1), 1))
    return np.concatenate(small_angle), np.concatenate(in_plane)


@cache
def components(seed: Region, cube: Cube, silhouette_axis: str = "z") -> NDArray[np.float64]:
    """Rows A, E, S_A and S_E over the cubelets' centres.

    The last two are the first two for the seed turned by π about a world axis.
    """
    centres = Rotation.from_matrix(rotations(cube.centres()))
    seen = Rotation.from_matrix(rotations(seed_samples(seed, cube)))
    flipped = Rotation.from_euler(silhouette_axis, np.pi) * seen
    return np.array([*closeness(centres, seen), *closeness(centres, flipped)])
