"""Which runs the book plans, and which of them a chapter draws.

The *pilot* is the runs that were seen before the protocol was written. The *confirmation* is the
protocol's. A chapter trains only what `repeats` lists. It draws the other planned runs once they
are published, so a fresh clone never trains.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from typing import TypeVar, get_args

from askew.metrics.seeds import SEEDS, Seed
from askew.orientation.setup import FULLY_SEEN, Condition, Setup
from askew.orientation.specs import Predictions, Training
from askew.orientation.specs.analyses import (
    Activity,
    Analysis,
    Cutoff,
    Embedding,
    Fit,
    Likeness,
    Silencing,
    SilhouetteAxis,
)
from askew.orientation.stimuli.objects import Named
from askew.renderers.shapes import Category
from askew.runs import store
from askew.runs.scales import Scale
from askew.runs.spec import Spec
from askew.runs.store import is_published

A = TypeVar("A", bound=Analysis)
# Rows of conditions, values of N, and repeats. The last row that fits holds.
Plan = list[tuple[list[Condition], tuple[int, ...], int]]

AIRPLANES, LONG = Condition(), Condition(control="long")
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


def _at_alpha(conditions: list[Condition]) -> list[Condition]:
    return [each for each in conditions if each.seed == "alpha"]


_DATA_CONTROLS = [Condition(control="rotated"), Condition(control="half_data")]
# Their pilot runs lacked He-normal initialisation, or the checkpoint's mean and deviation.
WITHDRAWN = [Condition(family="cornet_s"), Condition(control="pretrained")]

# What a chapter trains if it is missing. `small` is all in results/, which a test checks.
_REQUIRED: dict[Scale, Plan] = {
    "smoke": [
        ([Condition(seed) for seed in SEEDS], (40,), 1),
        (_at_alpha(CATEGORIES + TRANSFERS + ARCHITECTURES), (40,), 1),
        ([*_DATA_CONTROLS, Condition(control="plain_adam")], (40,), 1),
        ([AIRPLANES], (10, 40), 2),
    ],
    "small": [
        (CATEGORIES, (10, 40), 1),
        ([Condition(seed) for seed in SEEDS], FULLY_SEEN, 1),
        (_at_alpha(CATEGORIES + TRANSFERS), FULLY_SEEN, 1),
        (_at_alpha(ARCHITECTURES + CONTROLS), (10, 40), 1),
        (WITHDRAWN, (10, 40), 0),
        ([Condition(category="flightgear"), Condition(control="plain_adam")], (10, 40), 1),
        ([Condition(control="from_scratch")], (40,), 1),
        ([AIRPLANES], FULLY_SEEN, 3),
    ],
    "paper": [(CATEGORIES + TRANSFERS + ARCHITECTURES + CONTROLS, FULLY_SEEN, 5)],
}
# The pilot also fills the rest of the paper's Figure 4.
_PILOT: dict[Scale, Plan] = _REQUIRED | {
    "small": [(CATEGORIES + TRANSFERS, FULLY_SEEN, 1), *_REQUIRED["small"]]
}
# The protocol fixes this table, and the three numbers under it.
CONFIRMATION: dict[Scale, Plan] = {
    "smoke": [([AIRPLANES], (40, 10), 1), ([LONG], (40,), 1)],
    "small": [
        (CATEGORIES + _at_alpha(ARCHITECTURES), (40, 10), 2),
        ([Condition(control="pretrained"), Condition(control="from_scratch")], (40, 10), 2),
        (_at_alpha(CATEGORIES + TRANSFERS) + _DATA_CONTROLS, (40, 10), 3),
        ([AIRPLANES], (40, 10), 6),
        ([LONG], (40,), 3),
    ],
    "paper": [],
}
WATCHED_VIEWS = 500  # of each tested instance, for OoD accuracy after each epoch
SILENCED = 32  # neurons
POINTS_PER_INSTANCE = 60  # on a t-SNE map


def _planned(plan: Plan, condition: Condition, fully_seen: int) -> int:
    rows = [times for among, counts, times in plan if condition in among and fully_seen in counts]
    return rows[-1] if rows else 0


def repeats(scale: Scale, condition: Condition, fully_seen: int) -> int:
    """How often a chapter trains an experiment. An N that the paper lacks goes by N = 40."""
    return _planned(_REQUIRED[scale], condition, fully_seen if fully_seen in FULLY_SEEN else 40)


def pilot(setup: Setup, condition: Condition, fully_seen: int) -> list[Predictions]:
    times = _planned(_PILOT[setup.scale], condition, fully_seen)
    return setup.predictions(condition, [fully_seen], times)


def confirmation(setup: Setup, condition: Condition, fully_seen: int) -> list[Predictions]:
    """Each condition has random streams of its own, but for two that are paired with another."""
    times = _planned(CONFIRMATION[setup.scale], condition, fully_seen)
    return _with_own_streams(setup, condition, fully_seen, times)


def grid() -> list[Predictions]:
    """One run for each cell of the paper's grid that neither the pilot nor the confirmation has.

    It shares its random streams with the confirmation's first repeat of the same condition.
    """
    setup = Setup("small")
    return [
        spec
        for condition in CONTROLS + ARCHITECTURES
        for count in reversed(FULLY_SEEN)
        if not confirmation(setup, condition, count)
        for spec in _with_own_streams(setup, condition, count, 1)
    ]


def _with_own_streams(
    setup: Setup, condition: Condition, fully_seen: int, times: int
) -> list[Predictions]:
    control = {"from_scratch": "pretrained", "long": "none"}.get(condition.control)
    objects = condition.category, condition.tested_category or condition.category
    draw = " ".join([*objects, condition.seed, condition.family, control or condition.control])
    return [
        replace(spec, run=replace(spec.run, draw=draw, watched_views=WATCHED_VIEWS))
        for spec in setup.predictions(condition, [fully_seen], times)
    ]


def narrowed(
    conditions: list[Condition], category: str | None, seed: Seed | None
) -> list[Condition]:
    """Those at one seed; with a category, the usual network on those objects alone."""
    if category:
        conditions = [Condition(each, category) for each in SEEDS]
    return [each for each in conditions if seed in (None, each.seed)]


def conditions_of(plan: Plan) -> list[Condition]:
    return list(dict.fromkeys(each for conditions, _, _ in plan for each in conditions))


def withdrawn() -> dict[Predictions, Condition]:
    """The pilot's four runs with a fault. They stay in results/, and no figure draws them."""
    return {
        replace(spec, run=replace(spec.run, recipe=recipe)): condition
        for condition in WITHDRAWN
        for spec in Setup("small").predictions(condition, [10, 40])
        for recipe in [replace(spec.run.recipe, checkpoint="", he_normal=False)]
    }


@cache
def planned_runs() -> dict[Training, tuple[str, Condition]]:
    """Each run of the published book, made or not, with its stage and condition."""
    stages = {"pilot": (pilot, _PILOT), "confirmation": (confirmation, CONFIRMATION)}
    return {
        spec.run: (stage, condition)
        for stage, (specs, plan) in stages.items()
        for condition in conditions_of(plan["small"])
        for count in FULLY_SEEN
        for spec in specs(Setup("small"), condition, count)
    } | {spec.run: ("withdrawn", condition) for spec, condition in withdrawn().items()}


def withdrawn_records() -> list[Spec]:
    """What results/ keeps of the withdrawn runs."""
    fits = [Fit(predictions=each, cubelets=20) for each in withdrawn()]
    partitions = [each.at_most_fully_seen() for each in fits]
    pairs = zip(withdrawn(), partitions, strict=True)
    return [*fits, *(Activity(predictions=each, partition=fit) for each, fit in pairs)]


def is_out_of_reach(spec: Spec) -> bool:
    return bool(spec.obstacle()) and spec not in store.published([spec])


class Study:
    """The runs that a chapter draws, and the specs that it may ask for.

    With `whole_grid`, experiments that the scale leaves out are trained too; a user's meshes
    always are. With `one_each`, each experiment is trained just once, whatever the scale plans.
    With `unfinished`, all planned runs are asked for, published or not.
    """

    def __init__(
        self,
        setup: Setup,
        conditions: Iterable[Condition],
        fully_seen: Iterable[int] = FULLY_SEEN,
        *,
        whole_grid: bool = False,
        one_each: bool = False,
        unfinished: bool = False,
        silhouette_axis: SilhouetteAxis = "z",
        cutoff: Cutoff = "range",
    ) -> None:
        self.setup, self.conditions = setup, list(conditions)
        self.silhouette_axis, self.cutoff = silhouette_axis, cutoff
        # Other training than the scale's is no part of the pilot or the protocol.
        self.is_planned = replace(setup, cubelets=None) == Setup(setup.scale)
        self.runs: dict[Predictions, Condition] = {}
        self.experiments: list[tuple[Condition, int]] = []  # with and without runs
        self._trainable: set[Predictions] = set()
        counts = sorted(fully_seen)
        for condition in self.conditions:
            wanted = whole_grid or one_each or condition.category not in get_args(Named)
            for count in setup.fitted(condition.category, counts):
                times = 1 if one_each else repeats(setup.scale, condition, count) or int(wanted)
                own = setup.predictions(condition, [count], setup.repeats or times) if times else []
                if not wanted and any(is_out_of_reach(spec) for spec in own):
                    own = []
                self._trainable.update(own)
                if self.is_planned:
                    later = confirmation(setup, condition, count)
                    planned = pilot(setup, condition, count) + later
                    if unfinished or setup.scale == "smoke":
                        self._trainable.update(planned if unfinished else later)
                    own += [each for each in planned if self._may_ask(each, each)]
                self.runs |= dict.fromkeys(own, condition)
                self.experiments.append((condition, count))
        self.counts = sorted({count for _, count in self.experiments})

    def _may_ask(self, predictions: Predictions, spec: Spec) -> bool:
        return predictions in self._trainable or is_published(spec)

    def _available(self, specs: Iterable[A]) -> list[A]:
        """Less those that would have a run trained again that is only drawn because it is there."""
        return [
            each for each in specs if not each.network() or self._may_ask(each.predictions, each)
        ]

    @property
    def predictions(self) -> list[Predictions]:
        return list(self.runs)

    @property
    def left_out(self) -> int:
        """How many experiments have no run."""
        run = {(condition, spec.run.fully_seen) for spec, condition in self.runs.items()}
        return len(set(self.experiments) - run)

    @property
    def awaited(self) -> list[Condition]:
        """The conditions whose confirmation is not all in, with the one that lends its spread."""
        experiments = [*self.experiments, *((AIRPLANES, count) for count in self.counts)]
        return [
            condition
            for condition, count in experiments
            for spec in confirmation(self.setup, condition, count)
            if not (spec in self.runs or is_published(spec))
        ]

    def lender(self) -> "Study | None":
        """The published airplanes, whose spread others borrow, if this study lacks them."""
        counts = [each for each in self.counts if each in FULLY_SEEN]
        if self.setup.scale != "small" or not counts:
            return None
        lender = Study(Setup("small"), [AIRPLANES], counts)
        return None if lender.runs.keys() <= self.runs.keys() else lender

    def fit(self, predictions: Predictions, coarse: bool = False) -> Fit:
        """The confirmation judges r on coarse cubelets: half as many along each side."""
        cubelets = max(2, self.setup.sizes.cubelets // 2) if coarse else self.setup.sizes.cubelets
        return Fit(predictions=predictions, cubelets=cubelets, silhouette_axis=self.silhouette_axis)

    def partition(self, predictions: Predictions) -> Fit:
        """The fit that says which orientations are generalizable for this run."""
        return self.fit(self.fit(predictions).at_most_fully_seen().predictions)

    def fits(self) -> list[Fit]:
        return [self.fit(each, coarse) for each in self.runs for coarse in (False, True)]

    def partitions(self) -> list[Spec]:
        return [spec for each in self.runs for spec in (self.partition(each), each)]

    def activities(self, untrained: bool = False) -> list[Activity]:
        return self._available(
            Activity(
                predictions=each,
                partition=self.partition(each),
                cutoff=self.cutoff,
                untrained=untrained,
            )
            for each in self.runs
        )

    def examined(self) -> Iterator[Predictions]:
        """The runs whose single neurons are looked at. Of the pilot, only the first has weights."""
        return (
            each
            for each in self.runs
            if each.run.draw or each.run.repeat < (self.setup.repeats or 1)
        )

    def likenesses(self) -> list[Likeness]:
        cubelets = self.setup.sizes.cubelets
        trained = (Likeness(predictions=each, cubelets=cubelets) for each in self.examined())
        return [
            spec
            for each in self._available(trained)
            for spec in (each, replace(each, untrained=True))
        ]

    def embeddings(self, points: int = POINTS_PER_INSTANCE) -> list[Embedding]:
        trained = (
            Embedding(predictions=each, points_per_instance=points) for each in self.examined()
        )
        return [
            spec for each in self._available(trained) for spec in (each, replace(each, pixels=True))
        ]

    def silencings(self, silenced: int = SILENCED) -> list[Silencing]:
        return self._available(
            Silencing(predictions=each, partition=self.partition(each), silenced=silenced)
            for each in self.examined()
        )


def everything(scale: Scale, unfinished: bool) -> list[Spec]:
    """The planned runs with all that needs their weights, in the order in which to make them."""
    specs: list[Spec] = []
    for condition in dict.fromkeys(
        [AIRPLANES, *CATEGORIES, *TRANSFERS, *conditions_of(CONFIRMATION[scale])]
    ):
        own: list[Spec] = []
        for count in reversed(FULLY_SEEN):  # G comes from the run at N = 40
            study = Study(Setup(scale), [condition], [count], unfinished=unfinished)
            own += study.fits()
            # No figure has the neurons of this control, and its pilot run's weights are gone.
            own += [] if condition.control == "from_scratch" else study.activities()
            if (condition, count) == (AIRPLANES, 40):
                own += [*study.activities(untrained=True), *study.likenesses()]
                own += [*study.embeddings(), *study.silencings()]
        specs += sorted(own, key=lambda spec: spec.run.repeat)  # type: ignore[attr-defined]
    return specs
