"""A study as a list of the pilot's experiments, named by their labels."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import groupby
from typing import get_args

from askew.metrics.seeds import SYMBOLS
from askew.orientation import wording
from askew.orientation.setup import FULLY_SEEN, Condition, Setup
from askew.orientation.specs import Predictions
from askew.orientation.specs.analyses import Activity, Cutoff, Fit, SilhouetteAxis
from askew.orientation.stimuli.objects import Named
from askew.orientation.study import fit_of, is_out_of_reach, repeats
from askew.runs import local
from askew.runs.spec import Spec

CONDITION = ["Experiment", "Seed"]  # the columns by which a table names one


@dataclass(frozen=True)
class Cell:
    condition: Condition
    fully_seen: int
    predictions: list[Predictions]  # one for each repeat; none if the cell is not run


class Study:
    """The cells that a chapter draws, and the specs that it may ask for.

    With `whole_grid`, cells that the scale leaves out are run too. A user's meshes always are.
    """

    def __init__(
        self,
        setup: Setup,
        conditions: Iterable[Condition],
        fully_seen: Iterable[int] = FULLY_SEEN,
        whole_grid: bool = False,
        silhouette_axis: SilhouetteAxis = "z",
        cutoff: Cutoff = "range",
        load: local.Loader = local.load,
    ) -> None:
        self.setup, self.silhouette_axis, self.cutoff = setup, silhouette_axis, cutoff
        self.load = load
        self.cells = []
        counts = sorted(fully_seen)
        for condition in conditions:
            wanted = whole_grid or condition.category not in get_args(Named)
            for count in setup.fitted(condition.category, counts):
                times = repeats(setup.scale, condition, count) or int(wanted)
                repeated = replace(setup, repeats=setup.repeats or times)
                specs = repeated.predictions(condition, [count]) if times else []
                if not wanted and any(is_out_of_reach(spec) for spec in specs):
                    specs = []
                self.cells.append(Cell(condition, count, specs))

    @property
    def predictions(self) -> list[Predictions]:
        return [spec for cell in self.cells for spec in cell.predictions]

    def labels(self, cell: Cell) -> dict[str, str | int]:
        """What tables call a cell."""
        return {
            "Experiment": wording.experiment(self.setup, cell.condition),
            "Seed": SYMBOLS[cell.condition.seed],
            "N": cell.fully_seen,
        }

    def by_condition(self) -> dict[Condition, list[Cell]]:
        groups = groupby(self.cells, lambda cell: cell.condition)
        return {condition: list(cells) for condition, cells in groups}

    def fit(self, predictions: Predictions) -> Fit:
        cubelets = self.setup.sizes.cubelets
        return fit_of(predictions, cubelets, self.silhouette_axis)

    def partition(self, predictions: Predictions) -> Fit:
        """The fit that says which orientations are generalizable for this run."""
        return self.fit(predictions).at_most_fully_seen()

    def activity(self, predictions: Predictions, untrained: bool = False) -> Activity:
        partition = self.partition(predictions)
        return Activity(
            predictions=predictions, partition=partition, cutoff=self.cutoff, untrained=untrained
        )

    def with_fits(self) -> list[Spec]:
        return [self.fit(each) for each in self.predictions]

    def with_partitions(self) -> list[Spec]:
        return [spec for each in self.predictions for spec in (self.partition(each), each)]

    def with_activities(self, untrained: bool = False) -> list[Spec]:
        return [
            spec for each in self.predictions for spec in (self.activity(each, untrained), each)
        ]
