"""What pages call things."""

from askew.perspective import setup, wording
from askew.perspective.specs import Training

DISTORTIONS, CATEGORIES = wording.LABELS["distortion"], wording.LABELS["category"]
FULL_SIZE = wording.LABELS["design"]
FAMILIES = {design: wording.LABELS["family"][key] for design, key in setup.FAMILIES.items()}
MEASURES = {
    key: wording.LABELS["measure"][key] for key in ("innate", "learned", "total", "fraction")
}


def network(run: Training) -> str:
    return wording.network(run.recipe.architecture)
