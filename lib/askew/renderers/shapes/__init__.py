"""The three categories of 50 generated objects."""

from collections.abc import Callable
from typing import Literal

from askew.renderers.shapes.airplanes import airplane
from askew.renderers.shapes.cars import car
from askew.renderers.shapes.chosen import CHOSEN
from askew.renderers.shapes.parts import Mesh
from askew.renderers.shapes.shepard_metzler import shepard_metzler
from askew.streams import Stream

INSTANCES = 50

Category = Literal["airplane", "car", "shepard_metzler"]

_GENERATORS: dict[Category, Callable[[Stream], Mesh]] = {
    "airplane": airplane,
    "car": car,
    "shepard_metzler": shepard_metzler,
}


def candidate(category: Category, seed: int) -> Mesh:
    """The object that a category's generator makes from a seed."""
    return _GENERATORS[category](Stream("shape", category, seed))


def instance(category: Category, number: int) -> Mesh:
    """One of a category's 50 objects: at rest, centred, and filling the unit sphere."""
    return candidate(category, CHOSEN[category][number])
