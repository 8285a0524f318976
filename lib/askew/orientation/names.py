"""What pages call things."""

from askew.metrics.seeds import SYMBOLS
from askew.orientation.setup import Condition, Setup
from askew.trainers.networks.architectures import title

CATEGORIES = {
    "airplane": "Airplanes",
    "car": "Cars",
    "shepard_metzler": "Shepard-Metzler",
    "flightgear": "FlightGear aircraft",
}
OBJECTS = {
    "meshes": "meshes of your own",
    "airplane": "generated airplanes",
    "car": "generated cars",
    "flightgear": "FlightGear aircraft",
    "shepard_metzler": "Shepard-Metzler objects",
}
CONTROLS = {
    "pretrained": "pretrained",
    "rotated": "rotated images",
    "half_data": "half the data",
    "plain_adam": "plain Adam",
    "from_scratch": "from scratch",
}
MODELS = {
    "random_uniform": "Null: random",
    "fully_seen_accuracy": "Null: fully-seen accuracy",
    "seed_indicator": "Null: in the seed or not",
    "small_angle": "Small angle",
    "in_plane": "In-plane",
    "small_angle_in_plane": "Small angle + in-plane",
    "all": "All components",
}


def experiment(setup: Setup, condition: Condition) -> str:
    """What sets a condition apart, other than its seed. A narrow network is called so."""
    if condition.family == "resnet18" and condition.control == "none":
        objects = filter(None, [condition.category, condition.tested_category])
        return " → ".join(CATEGORIES.get(each, "Your meshes") for each in objects)
    parts = title(setup.recipe(condition).architecture), CONTROLS.get(condition.control)
    name = ", ".join(filter(None, parts))
    return name[0].upper() + name[1:]


def heading(setup: Setup, condition: Condition) -> str:
    return f"{experiment(setup, condition)}, seed {SYMBOLS[condition.seed]}"
