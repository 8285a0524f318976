"""The study of frozen networks: its sizes, and which of its runs a chapter draws."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from askew.orientation.setup import Setup
from askew.orientation.study import AIRPLANES, Study
from askew.runs.scales import Scale
from askew.runs.store import is_published

_SIZES: dict[Scale, dict[str, Any]] = {
    "smoke": {"repeats": 2},
    "small": {"image_size": 112, "views_per_instance": 1000, "test_views": 5000, "repeats": 5},
    "paper": {"repeats": 5},
}


def setup(scale: Scale, **given: Any) -> Setup:
    """The study's own sizes, less those that are given and not None."""
    chosen = {name: value for name, value in given.items() if value is not None}
    return Setup(scale=scale, probe="linear", **_SIZES[scale] | chosen)


def studies(
    shared: Setup, backbones: Sequence[str], fully_seen: Sequence[int], train: bool
) -> dict[str, Study]:
    """One for each backbone whose runs are all published, or with `train` for each."""
    every = {
        name: Study(replace(shared, architecture=name), [AIRPLANES], fully_seen, whole_grid=True)
        for name in backbones
    }
    return {
        name: study
        for name, study in every.items()
        if train or all(is_published(each.whole) for each in study.predictions)
    }
