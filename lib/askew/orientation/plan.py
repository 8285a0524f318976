"""Which runs the book has. plan.csv lists them, so a new study is new rows there.

A row has a scale, a stage, a condition, the values of N and the number of repeats. The stages are:

- *pilot:* the runs that we had seen before the protocol was written.
- *confirmation:* the protocol's fresh runs, which decide the claims.
- *grid:* one run for each other cell of the paper's figures. They decide nothing.
- *score, withheld, tuning, methods:* our own studies. The paper's figures don't draw them.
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
from askew.orientation.stimuli.objects import key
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
STUDIES = "score", "withheld", "tuning", "methods"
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
        return [staged(spec, self.stage, self.condition) for spec in specs]


def staged(spec: Predictions, stage: str, condition: Condition) -> Predictions:
    """After the pilot, each condition has random streams of its own."""
    run = spec.run
    if stage == "pilot":
        return spec
    if stage == "withdrawn":
        recipe = replace(run.recipe, checkpoint="", he_normal=False)
        return replace(spec, run=replace(run, recipe=recipe))
    twin = condition.family, _TWINS.get(condition.control, condition.control)
    if stage in STUDIES:  # all of their runs are paired with the usual network
        twin = "resnet18", "score"
    category = key(run.category)
    draw = " ".join([category, condition.tested_category or category, condition.seed, *twin])
    # Until it is enrolled, a network can name no tested instance.
    watched = 0 if run.enrolled else WATCHED_VIEWS
    return replace(spec, run=replace(run, draw=draw, watched_views=watched))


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


def conditions(*stages: str) -> list[Condition]:
    """Those that the published scale has at these stages."""
    return list(dict.fromkeys(row.condition for row in rows("small") if row.stage in stages))
