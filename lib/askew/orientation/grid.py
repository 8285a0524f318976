"""The paper's grid of experiments, and the part of it that each scale runs."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import groupby
from typing import get_args

from askew.metrics.seeds import SEEDS, SYMBOLS
from askew.orientation import names
from askew.orientation.setup import FULLY_SEEN, Condition, Setup
from askew.orientation.specs import Predictions
from askew.orientation.specs.analyses import Activity, Cutoff, Fit, SilhouetteAxis
from askew.orientation.stimuli.objects import Named
from askew.renderers.shapes import Category
from askew.runs import local, store
from askew.runs.spec import Spec
from askew.scales import Scale

CONDITION = ["Experiment", "Seed"]  # the columns by which a table names one

CATEGORIES = [Condition(seed, category) for category in get_args(Category) for seed in SEEDS]
TRANSFERS = [
    *(Condition(seed, "airplane", "shepard_metzler") for seed in SEEDS),
    *(Condition(seed, "shepard_metzler", "airplane") for seed in SEEDS),
]
ARCHITECTURES = [
    *(Condition(seed, family="densenet121") for seed in SEEDS),
    *(Condition(seed, family="cornet_s") for seed in SEEDS),
    Condition(family="vit_base"),
]
CONTROLS = [
    *(Condition(seed, control="pretrained") for seed in SEEDS),
    *(Condition(seed, control="rotated") for seed in SEEDS),
    *(Condition(seed, control="half_data") for seed in SEEDS),
]

# What a scale runs: conditions, values of N, and repeats. The last row that fits holds.
# `small` is what results/ has, which a test checks.
_PARTS: dict[Scale, list[tuple[list[Condition], tuple[int, ...], int]]] = {
    "smoke": [
        ([Condition(seed) for seed in SEEDS], (40,), 1),
        (
            [each for each in CATEGORIES + TRANSFERS + ARCHITECTURES if each.seed == "alpha"],
            (40,),
            1,
        ),
        ([Condition(control="rotated"), Condition(control="half_data")], (40,), 1),
        ([Condition(control="plain_adam")], (40,), 1),
        ([Condition()], (10, 40), 2),
    ],
    "small": [
        (CATEGORIES, (10, 40), 1),
        ([Condition(seed) for seed in SEEDS], FULLY_SEEN, 1),
        ([each for each in CATEGORIES + TRANSFERS if each.seed == "alpha"], FULLY_SEEN, 1),
        ([each for each in ARCHITECTURES + CONTROLS if each.seed == "alpha"], (10, 40), 1),
        ([Condition(category="flightgear"), Condition(control="plain_adam")], (10, 40), 1),
        ([Condition(control="from_scratch")], (40,), 1),
        ([Condition()], FULLY_SEEN, 3),
    ],
    "paper": [(CATEGORIES + TRANSFERS + ARCHITECTURES + CONTROLS, FULLY_SEEN, 5)],
}


def repeats(scale: Scale, condition: Condition, fully_seen: int) -> int:
    """How often a scale runs a cell. An N that the paper lacks goes by N = 40."""
    count = fully_seen if fully_seen in FULLY_SEEN else 40
    fitting = [
        times
        for conditions, counts, times in _PARTS[scale]
        if condition in conditions and count in counts
    ]
    return fitting[-1] if fitting else 0


def _is_out_of_reach(spec: Spec) -> bool:
    return bool(spec.obstacle()) and spec not in store.published([spec])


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
                if not wanted and any(_is_out_of_reach(spec) for spec in specs):
                    specs = []
                self.cells.append(Cell(condition, count, specs))

    @property
    def predictions(self) -> list[Predictions]:
        return [spec for cell in self.cells for spec in cell.predictions]

    def labels(self, cell: Cell) -> dict[str, str | int]:
        """What tables call a cell."""
        return {
            "Experiment": names.experiment(self.setup, cell.condition),
            "Seed": SYMBOLS[cell.condition.seed],
            "N": cell.fully_seen,
        }

    def by_condition(self) -> dict[Condition, list[Cell]]:
        groups = groupby(self.cells, lambda cell: cell.condition)
        return {condition: list(cells) for condition, cells in groups}

    def fit(self, predictions: Predictions) -> Fit:
        cubelets = self.setup.sizes.cubelets
        return Fit(predictions=predictions, cubelets=cubelets, silhouette_axis=self.silhouette_axis)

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
