"""The numbers by which two trainings of one spec are compared, and how far they may differ."""

from collections.abc import Mapping

import numpy as np

from askew.orientation.results import Result
from askew.orientation.specs import Predictions
from askew.perspective.specs import Answers
from askew.perspective.tables import accuracy
from askew.runs.record import Record
from askew.runs.spec import Spec

Test = Predictions | Answers

# For a training on another device or software. They follow the pooled standard deviation of the
# published repeats, as docs/verifying.md explains and a test checks.
RETRAINING = {
    "fully-seen accuracy": 0.01,
    "OoD accuracy": 0.1,
    "undistorted accuracy": 0.01,
    "distorted accuracy": 0.02,
}
# For the same weights. Another processor may tip a tie, and another driver moves some edges.
SAME_IMAGES, OTHER_IMAGES = 0.001, 0.01  # the share of answers; each accuracy


def of(spec: Test, records: Mapping[Spec, Record]) -> dict[str, float]:
    if isinstance(spec, Predictions):
        result = Result(spec, records[spec.run], records[spec])
        return {
            "fully-seen accuracy": result.fully_seen_accuracy,
            "OoD accuracy": result.ood_accuracy,
        }
    cells = accuracy(records[spec])
    distorted = cells.index.get_level_values("severity") > 0
    return {
        "undistorted accuracy": float(cells[~distorted].mean()),
        "distorted accuracy": float(cells[distorted].mean()),
    }


def changed_answers(first: Record, second: Record) -> float:
    """As a share of all."""
    return float(np.mean(first.arrays["predicted"] != second.arrays["predicted"]))


def same_machine(first: Record, second: Record) -> bool:
    """Whether two records were made on a like CPU, with the same software, from the same images."""
    one, other = (each.provenance | each.provenance["versions"] for each in (first, second))
    keys = (
        "device",
        "instructions",
        "precision",
        "threads",
        "data_sha256",
        "torch",
        "timm",
        "numpy",
        "scipy",
    )
    alike = all(one[key] == other[key] for key in keys if key in one and key in other)
    return alike and one["device"].startswith("cpu")
