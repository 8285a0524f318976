"""The heatmaps' pattern in three numbers, so that prose can read it without eyes.

The zones come from geometry alone, not from any network's accuracy.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from askew.compat.orientation.results import Result
from askew.metrics.zones import stands_out


def of_tested(results: Sequence[Result]) -> NDArray[np.str_]:
    """The zone of each row of the runs' `tested` views."""
    return np.concatenate([result.zones for result in results])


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
        return stands_out(self.band, self.holes, self.chance)
