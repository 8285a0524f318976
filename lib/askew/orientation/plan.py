"""Which runs the book has. plan.csv lists them, so a new study is new rows there.

A row has a scale, a stage, a condition, the values of N and the number of repeats. The stages are:

- *pilot:* the runs that we had seen before the protocol was written.
- *confirmation:* the protocol's fresh runs, which decide the claims.
- *grid:* one run for each other cell of the paper's figures. They decide nothing.
- *score:* the fresh runs of the study of the offset. The paper's figures don't draw them.
- *withdrawn:* pilot runs with a fault. Their records stay, and no figure draws them.

A chapter trains the `required` rows if they are missing, as they are in a rerun with other
parameters. It draws the other rows once they are published.
"""

import csv
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, get_args

from askew.metrics.seeds import SEEDS
from askew.orientation.setup import Condition, Setup
from askew.orientation.specs import Predictions, Training
from askew.renderers.shapes import Category
from askew.runs.scales import Scale

AIRPLANES = Condition()
# The conditions of the paper's figures.
GROUPS = {
    "categories": [Condition(seed, category) for category in get_args(Category) for seed in SEEDS],
    "transfers": [
        *(Condition(seed, "airplane", "shepard_metzler") for seed in SEEDS),
        *(Condition(seed, "shepard_metzler", "airplane") for seed in SEEDS),
    ],
    "architectures": [
        *(Condition(seed, family="densenet121") for seed in SEEDS),
        *(Condition(seed, family="cornet_s") for seed in SEEDS),
        Condition(family="vit_base"),
    ],
    "controls": [
        *(Condition(seed, control="pretrained") for seed in SEEDS),
        *(Condition(seed, control="rotated") for seed in SEEDS),
        *(Condition(seed, control="half_data") for seed in SEEDS),
    ],
}
# Those of the study of the offset.
SCORED = [
    *(Condition(category=category) for category in get_args(Category)),
    Condition(control="smoothed"),
    Condition(control="from_scratch"),
]
WATCHED_VIEWS = 500  # of each tested instance, for OoD accuracy after each epoch
# These controls share their random streams with another, so that the two are paired.
_TWINS = {"from_scratch": "pretrained", "long": "none"}


class Row(NamedTuple):
    """For one value of N."""

    stage: str
    condition: Condition
    fully_seen: int
    repeats: int
    required: bool

    def predictions(self, setup: Setup) -> list[Predictions]:
        specs = setup.predictions(self.condition, [self.fully_seen], self.repeats)
        return [replace(spec, run=self._staged(spec.run)) for spec in specs]

    def _staged(self, run: Training) -> Training:
        if self.stage == "pilot":
            return run
        if self.stage == "withdrawn":
            return replace(run, recipe=replace(run.recipe, checkpoint="", he_normal=False))
        # After the pilot, each condition has random streams of its own.
        each = self.condition
        objects = each.category, each.tested_category or each.category
        # In the study of the offset, all controls are paired with the usual network.
        twin = "score" if self.stage == "score" else _TWINS.get(each.control, each.control)
        draw = " ".join([*objects, each.seed, each.family, twin])
        return replace(run, draw=draw, watched_views=WATCHED_VIEWS)


@cache
def rows(scale: Scale) -> list[Row]:
    lines = Path(__file__).with_suffix(".csv").read_text(encoding="utf-8").splitlines()
    table: list[dict[str, Any]] = list(csv.DictReader(lines))
    found = []
    for row in (each for each in table if each["scale"] == scale):
        objects = row["category"], row["tested_category"] or None
        condition = Condition(row["seed"], *objects, row["family"], row["control"])
        repeats, required = int(row["repeats"]), row["required"] == "yes"
        counts = map(int, row["fully_seen"].split())
        found += [Row(row["stage"], condition, count, repeats, required) for count in counts]
    return found


@cache
def runs(scale: Scale) -> dict[Training, Row]:
    """Each planned run, made or not."""
    setup = Setup(scale)
    return {spec.run: row for row in rows(scale) for spec in row.predictions(setup)}
