"""How much of all orientations each view stands for, where views are not drawn uniformly."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import stats
from scipy.spatial import KDTree
from scipy.spatial.transform import Rotation

from askew.metrics.cube import Cube, unit
from askew.metrics.seeds import EVERYWHERE, Angles, Region

_PROBES = 2**18  # orientations that fill a region evenly
_MOST_CELLS = 20_000  # with more different views than this, neighbours share a cell
_RARE = 1e-4  # how often uniform views may fail each test of uniformity
LARGE = 0.02  # the share of a region from which a gap counts as large


class Coverage(NamedTuple):
    weights: NDArray[np.float64]  # of each view; they add up to 1
    uniform: bool  # then they are all the same
    gap: float  # the share of the region that is far from every view
    reach: float  # what counts as far, in degrees


def coverage(views: Angles, region: Region, without: Region | None = None) -> Coverage:
    """For views in a region, from which another may be cut out.

    Each view stands for the orientations that are nearer to it than to any other view.
    """
    probes = region.spread(stats.qmc.Sobol(3, seed=0).random(_PROBES))
    if without:
        probes = probes[~without.contains(probes)]
    different, repeats = np.unique(views, axis=0, return_counts=True)
    # A view that is repeated, as for each instance, says no more of how views were drawn.
    independent = repeats.sum() ** 2 / (repeats**2).sum()
    if _are_alike(_within(region, views), _within(region, probes), independent):
        return Coverage(np.full(len(views), 1 / len(views)), True, 0.0, 0.0)

    # Several rows of angles can be one rotation: at β = ±π/2, and at α or γ = ±π.
    matrices = Rotation.from_euler("XYZ", different[:, ::-1]).as_matrix().reshape(-1, 9)
    _, first = np.unique(matrices.round(2) + 0.0, axis=0, return_index=True)
    centres = different[np.random.default_rng(0).permutation(first)[:_MOST_CELLS]]
    nearest = _nearest(centres)
    cells, (reached, distances) = nearest(views)[0], nearest(probes)
    volumes = np.bincount(reached, minlength=len(centres)) + 0.01  # so that none is 0
    weights = volumes[cells] / np.bincount(cells)[cells]
    reach = float(np.clip(3 * np.median(distances), 15, 35))
    return Coverage(weights / weights.sum(), False, float(np.mean(distances > reach)), reach)


def _within(region: Region, angles: Angles) -> NDArray[np.float64]:
    """Places in the unit cube, with the region stretched to fill it."""
    low, high = unit(region.low), unit(region.high)
    return (unit(angles) - low) / (high - low)


def _are_alike(views: NDArray[np.float64], probes: NDArray[np.float64], count: float) -> bool:
    """Whether the views are spread as the probes are, but for chance or a trifle."""
    along = (stats.ks_2samp(*pair, method="asymp") for pair in zip(views.T, probes.T, strict=True))
    if max(each.statistic for each in along) > max(0.01, stats.kstwobign.isf(_RARE) / count**0.5):
        return False
    cube = Cube(int(np.clip(np.cbrt(count / 10), 2, 8)))
    found, expected = (
        np.bincount(cube.index(EVERYWHERE.spread(each.clip(0, 1))), minlength=cube.cubelets**3)
        / len(each)
        for each in (views, probes)
    )
    surprise = count * np.sum((found - expected) ** 2 / np.maximum(expected, 1 / _PROBES))
    misplaced = np.abs(found - expected).sum() / 2
    return bool(misplaced < 0.01 or stats.chi2.sf(surprise, len(found) - 1) > _RARE)


def _nearest(centres: Angles) -> Callable[[Angles], tuple[NDArray[np.intp], NDArray[np.float64]]]:
    """A function that gives each orientation's nearest centre, and the turn to it in degrees."""

    def quaternions(angles: Angles) -> NDArray[np.float64]:
        return np.asarray(Rotation.from_euler("XYZ", angles[:, ::-1]).as_quat())

    tree = KDTree(np.vstack([quaternions(centres), -quaternions(centres)]))

    def nearest(angles: Angles) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
        chords, found = tree.query(quaternions(angles))
        return found % len(centres), np.degrees(4 * np.arcsin(chords / 2))

    return nearest
