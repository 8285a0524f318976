"""Set means and thresholds, straight from a record of activity."""

from askew.metrics.invariance import Reading
from askew.orientation.tables import set_means, thresholds
from askew.runs.record import Record

__all__ = ["set_means", "threshold"]


def threshold(record: Record, reading: Reading) -> float:
    return thresholds(record)[reading]
