"""The study of 18 designs, which book/perspective/protocol.py fixed before its first run."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from askew.metrics import tolerance
from askew.perspective import tables
from askew.perspective.setup import Setup
from askew.runs.options import Options
from askew.runs.scales import Scale
from askew.runs.spec import Spec
from askew.trainers.networks.priors import ARCHITECTURES

SEVERITIES = 0.2, 0.4  # those that the tests average over
_MEASURES = ["a0", "own_a0", "innate", "innate_own", "learned", "total", "fraction", "untrained"]


def setup(common: Setup) -> Setup:
    """One pair of each design. They are made for small images, so `paper` has those of `small`."""
    names = list(ARCHITECTURES)
    if common.scale == "smoke":
        names = [each for each in names if each.endswith((".plain", ".all"))]
    scale: Scale = "smoke" if common.scale == "smoke" else "small"
    return replace(common, scale=scale, architectures=names, repeats=1, pretrained=False)


def planned(setup: Setup) -> list[Spec]:
    return [spec for pair in setup.pairs() for spec in (*pair.specs, *pair.stabilities)]


def specs(setup: Setup, train: bool) -> list[Spec]:
    """Those that are published, unless the rest are to be trained. `smoke` always trains them."""
    everything, results = train or setup.scale == "smoke", Options().published
    return [spec for spec in planned(setup) if everything or (results / spec.name).is_dir()]


def table(setup: Setup, asked: Sequence[Spec]) -> pd.DataFrame:
    """A row for each design, distortion and tested severity. Empty until all runs are in."""
    if not set(planned(setup)) <= set(asked):
        keys = pd.DataFrame(columns=["design", "distortion", "severity"])
        return keys.assign(**dict.fromkeys([*_MEASURES, "restricted"], 0.0))
    rows = tolerance.decompose(tables.paired(setup.pairs()))
    rows = rows.merge(tables.stabilities(setup.pairs()), on=["design", "repeat"])
    return rows[rows.severity.isin(SEVERITIES)]
