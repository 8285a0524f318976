"""The accuracies of trained networks, under their labels."""

from collections.abc import Sequence

import pandas as pd

from askew.metrics.seeds import SYMBOLS
from askew.orientation.tables import Result, load

__all__ = ["Result", "accuracies", "load"]


def accuracies(results: Sequence[Result]) -> pd.DataFrame:
    """A row for each run."""
    return pd.DataFrame(
        {
            "Seed": SYMBOLS[result.run.seed],
            "N": result.run.fully_seen,
            "Repeat": result.run.repeat + 1,
            "Fully-seen instances": result.fully_seen_accuracy,
            "Tested, in the seed": result.seed_accuracy,
            "Tested, OoD": result.ood_accuracy,
        }
        for result in results
    )
