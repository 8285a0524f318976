"""The heatmaps' pattern in three numbers, so that prose can read it without eyes.

The zones come from geometry alone, not from any network's accuracy.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.spatial import KDTree

from askew.metrics.components import CAMERA_AXIS, seed_samples
from askew.metrics.cube import Cube
from askew.metrics.seeds import Angles, Region
from askew.orientation.results import Result
from askew.orientation.stimuli.views import Views
from askew.renderers import rotations

NEAR, BAND, HOLE = 30, 10, 30  # degrees; see `zones`
MARGIN = 3  # see `Pattern.band_stands_out`


def zones(views: Angles, seed: Region) -> NDArray[np.str_]:
    """Where each orientation lies with respect to the seed.

    - "seed": inside it.
    - "near": within a turn of NEAR degrees of it, about any axis.
    - "band": further, but the camera sees the object from within BAND degrees of a side
      that the seed shows. The picture is a seen one, turned in the image plane.
    - "holes": the camera is over HOLE degrees from every side that the seed shows, and
      from the opposite side, which has the same outline.
    - "other": the rest.
    """
    (seen, sides), poses = _trees(seed), rotations(views)
    side, opposite = (
        np.degrees(2 * np.arcsin(np.minimum(sides.query(sign * CAMERA_AXIS @ poses)[0] / 2, 1)))
        for sign in (1, -1)
    )
    # Two rotations φ apart differ by √8 sin(φ/2) as matrices.
    reach = np.sqrt(8) * np.sin(np.radians(NEAR) / 2)
    distance = seen.query(poses.reshape(-1, 9), distance_upper_bound=reach)[0]
    tests = seed.contains(views), distance <= reach, side <= BAND, np.minimum(side, opposite) > HOLE
    return np.select(tests, ["seed", "near", "band", "holes"], "other")


@cache
def _trees(seed: Region) -> tuple[KDTree, KDTree]:
    """The seed's rotations, and the sides of the object that they show."""
    seen = rotations(seed_samples(seed, Cube(64)))
    # The camera's direction in the object's own axes is what an in-plane turn keeps.
    return KDTree(seen.reshape(-1, 9)), KDTree(CAMERA_AXIS @ seen)


def of_tested(results: Sequence[Result]) -> NDArray[np.str_]:
    """The zone of each row of the runs' `tested` views."""
    return np.concatenate(
        [
            _of_views(result.spec.dense_views(instance), result.seed)
            for result in results
            for instance in result.run.tested_instances
        ]
    )


@cache  # the runs of a repeat share their test views
def _of_views(views: Views, seed: Region) -> NDArray[np.str_]:
    return zones(views.angles(), seed)


@dataclass(frozen=True)
class Pattern:
    """Accuracy in three of the zones."""

    near: float
    band: float
    holes: float
    chance: float

    @classmethod
    def of(cls, results: Sequence[Result], column: str = "correct") -> "Pattern":
        """Pooled over runs that share a seed."""
        views = pd.concat([result.tested for result in results])
        means = views[column].groupby(of_tested(results)).mean()
        run = results[0].run
        near, band, holes = means.reindex(["near", "band", "holes"])
        return cls(near, band, holes, 1 / (run.instances if column == "correct" else run.tested))

    @property
    def band_stands_out(self) -> bool:
        """Whether the band is MARGIN times as good as chance, and as the holes."""
        return self.band >= MARGIN * max(self.holes, self.chance)
