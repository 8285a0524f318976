"""Tables with a row for each test view: its angles, and whether it was named correctly."""

import numpy as np
import pandas as pd

from askew.errors import AskewError
from askew.metrics.seeds import SEEDS, Angles, Region
from askew.orientation.specs import Predictions, Training
from askew.runs.record import Record

ANGLES = ["alpha", "beta", "gamma"]


def angles(views: pd.DataFrame) -> Angles:
    return np.asarray(views[ANGLES], dtype=float)


def view_table(spec: Predictions) -> pd.DataFrame:
    """The test views. `everywhere` is false for those that are drawn inside the seed."""
    sets = spec.views()
    counts = [each.count for each in sets]
    views = pd.DataFrame(np.concatenate([each.angles() for each in sets]), columns=ANGLES)
    views["instance"] = np.repeat([each.instance for each in sets], counts)
    views["everywhere"] = np.repeat([each.seed is None for each in sets], counts)
    views["tested"] = views.instance.isin(spec.run.tested_instances)
    return views


def outcomes(spec: Predictions, record: Record) -> pd.DataFrame:
    """The test views with the network's answers."""
    if record.values["views_sha256"] != spec.views_digest():
        raise AskewError(
            f"{record.folder} holds predictions for other views than this code draws. "
            "Use --fresh to make them anew."
        )
    views = view_table(spec)
    views["predicted"] = record.arrays["predicted"]
    views["correct"] = views.predicted == views.instance
    among_tested = np.full(len(views), -1)
    among_tested[views.tested] = record.arrays["predicted_among_tested"]
    views["correct_among_tested"] = among_tested == views.instance
    return views


def tested(views: pd.DataFrame) -> pd.DataFrame:
    """The ten tested instances, over all orientations."""
    return views[views.everywhere & views.tested]


def fully_seen(views: pd.DataFrame) -> pd.DataFrame:
    """The fully-seen instances, over all orientations."""
    return views[views.everywhere & ~views.tested]


def ood_accuracy(views: pd.DataFrame, seed: Region, column: str = "correct") -> float:
    """The mean over the images outside the seed."""
    return float(views[column][~seed.contains(angles(views))].mean())


def accuracies(run: Training, views: pd.DataFrame) -> dict[str, float]:
    """A run's main numbers, from its `outcomes`."""
    seed, dense = SEEDS[run.seed], tested(views)
    outside = dense[~seed.contains(angles(dense))]
    return {
        "accuracy": float(outside.correct.mean()),
        "accuracy_among_tested": float(outside.correct_among_tested.mean()),
        "seed_accuracy": float(views.correct[~views.everywhere & views.tested].mean()),
        "fully_seen_accuracy": float(fully_seen(views).correct.mean()),
        # Tested instances of a category of their own need only be told from one another.
        "chance": 1 / (run.tested if run.tested_category else run.instances),
    }
