"""From records to accuracies. Reading them imports no torch."""

from collections.abc import Sequence

import pandas as pd

from askew.compat.perspective import names
from askew.perspective import tables
from askew.perspective.setup import Pair
from askew.perspective.specs import Answers
from askew.runs import local
from askew.runs.record import Record


def accuracy(spec: Answers, record: Record) -> "pd.Series[float]":
    """By distortion and severity."""
    found = tables.accuracy(record).rename(names.DISTORTIONS, level="distortion")
    return found.rename_axis(["Distortion", "Severity"])


def accuracies(pairs: Sequence[Pair], load: local.Loader = local.load) -> pd.DataFrame:
    """A row for each pair, distortion and severity, with the accuracy of both regimes."""
    records = load([spec for pair in pairs for spec in pair.specs])
    return pd.concat(
        (
            pd.DataFrame(
                {
                    "design": pair.design,
                    "Network": names.network(pair.diverse.run),
                    "Repeat": pair.diverse.run.repeat + 1,
                    "diverse": accuracy(pair.diverse, records[pair.diverse]),
                    "restricted": accuracy(pair.restricted, records[pair.restricted]),
                }
            ).reset_index()
            for pair in pairs
        ),
        ignore_index=True,
    )


def learning_curves(pairs: Sequence[Pair]) -> pd.DataFrame:
    records = local.load([spec for pair in pairs for spec in pair.specs])
    return pd.concat(
        pd.DataFrame(records[spec.run].values["curve"])
        .assign(Network=names.network(spec.run), Repeat=spec.run.repeat + 1, Training=regime)
        .assign(Epoch=lambda curve: curve.index + 1)
        for pair in pairs
        for regime, spec in zip(["diverse", "restricted"], pair.specs, strict=True)
    )
