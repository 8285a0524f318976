"""Our results as pandas frames, for analyses of your own. Nothing here imports torch, or trains.

Each function reads the published records. Given a `cache` folder, it reads the runs there too.
"""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import pandas as pd

from askew.errors import InputError
from askew.orientation import network
from askew.orientation.network import Network
from askew.orientation.specs import Predictions
from askew.orientation.specs.analyses import Fit
from askew.perspective import tables as perspective_tables
from askew.perspective.specs import Answers
from askew.runs import store
from askew.runs.options import Options
from askew.runs.record import INDEX, Record
from askew.runs.spec import Spec

# What each column of each table holds.
COLUMNS = {"orientation": network.COLUMNS, "perspective": perspective_tables.COLUMNS}


def orientation(cache: Path | str | None = None) -> pd.DataFrame:
    """A row for each network of the orientation paper."""
    return _orientation([*_records(cache, Predictions.kind), *_records(cache, Fit.kind)])


def perspective(cache: Path | str | None = None) -> pd.DataFrame:
    """A row for each network of the perspective paper, distortion and severity."""
    return perspective_tables.of_records(_records(cache, Answers.kind))


def predictions(run: str, cache: Path | str | None = None) -> pd.DataFrame:
    """A row for each test view of a run's tested instances, in the form that `analyze` reads.

    `run` is a value of the column `run` in `orientation`, or of `evaluation` if it has several.
    """
    for record in _records(cache, Predictions.kind):
        if run in (record.folder.name, *record.sources):
            columns = ["alpha", "beta", "gamma", "instance", "predicted", "correct"]
            return Network.stored(record).tested[columns].reset_index(drop=True)
    raise InputError(f"No orientation run is named {run!r}. The table's column `run` lists them.")


def of_specs(specs: Sequence[Spec], options: Options) -> dict[str, pd.DataFrame]:
    """Both papers' tables, for those of the specs' runs that have been made."""
    found = store.find(specs, options)
    tests = (each for each in found if isinstance(each, Predictions | Answers))
    only_sources = {each.whole for each in tests if each.first_of}
    records = [record for spec, record in found.items() if spec not in only_sources]
    return {
        "orientation": _orientation(records),
        "perspective": perspective_tables.of_records(records),
    }


def _orientation(records: Sequence[Record]) -> pd.DataFrame:
    """A row for each record of predictions. Of two with one name, the first counts."""
    rows, fits = {}, {}
    for record in (each for each in records if each.kind == Fit.kind):
        spec = record.spec
        is_usual = spec["cubelets"] == 20 and "silhouette_axis" not in spec
        if is_usual and spec["revision"] == Fit.revision:
            fits[next(iter(record.sources.values()))] = record.values["r"].get("all")
    for record in records:
        if record.kind == Predictions.kind and record.folder.name not in rows:
            each = Network.stored(record)
            rows[record.folder.name] = (
                each.settings | each.accuracies | each.by_zone | {"r": fits.get(record.checksum)}
            )
    table = pd.DataFrame(rows.values(), columns=list(network.COLUMNS))
    table["r"] = table.r.astype(float)
    order = ["stage", "category", "tested_category", "seed", "architecture", "control"]
    return table.sort_values([*order, "repeat", "fully_seen"], ignore_index=True)


def _records(cache: Path | str | None, kind: str) -> Iterator[Record]:
    folders: Iterable[Path] = [Options().published]
    if cache is not None:
        if not (folder := Path(cache).expanduser()).is_dir():
            raise InputError(f"The cache {folder} is not a folder.")
        folders = [*folders, folder / "records"]
    for folder in folders:
        yield from (Record.read(each.parent) for each in sorted(folder.glob(f"{kind}-*/{INDEX}")))
