"""Fitting the predictive model to a run, and the split of orientations that follows from it."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from askew.metrics import or_null, predictive
from askew.metrics.components import components
from askew.metrics.correlation import pearson
from askew.metrics.cube import Cube
from askew.metrics.predictive import MODELS, Floats
from askew.metrics.seeds import SEEDS, Angles
from askew.orientation.jobs import outcomes
from askew.orientation.specs.analyses import Cutoff, Fit
from askew.runs.job import Job
from askew.runs.record import Outcome, Record
from askew.streams import Stream

SETS = "seed", "G", "not G"


def accuracy_cube(views: pd.DataFrame, cube: Cube) -> Floats:
    """The paper's Ψ, flat, with NaN for an empty cubelet."""
    return cube.mean(outcomes.angles(views), views.correct)[0].ravel()


def held_out(spec: Fit) -> NDArray[np.bool_]:
    """The half of the cubelets that the fit doesn't see. It is the same at every N."""
    return np.asarray(Stream(*spec.run.key, "held out").permutation(spec.cubelets**3) % 2 == 0)


def reliability(views: pd.DataFrame, cube: Cube, draw: Stream) -> float | None:
    """How well Ψ would correlate with itself on new images: split-half, by Spearman-Brown.

    No model can expect an r above its square root. It is None where most cubelets lack an image in
    one half, or where the halves agree no better than chance would have them.
    """
    half = draw.permutation(len(views)) % 2 == 0
    first, second = accuracy_cube(views[half], cube), accuracy_cube(views[~half], cube)
    both, either = np.isfinite(first + second).sum(), np.isfinite(np.fmax(first, second)).sum()
    r = pearson(first, second)
    if both < either / 2 or not r * np.sqrt(both) > 3:  # three standard errors
        return None
    return 2 * r / (1 + r)


def _components(spec: Fit) -> Floats:
    return components(SEEDS[spec.run.seed], Cube(spec.cubelets), spec.silhouette_axis)


class Target:
    """One run's accuracy, to fit the model to and to score it on."""

    def __init__(self, spec: Fit, predictions: Record) -> None:
        self.spec, self.cube = spec, Cube(spec.cubelets)
        self.views = outcomes.outcomes(spec.predictions, predictions)
        self.tested = outcomes.tested(self.views)
        self.accuracy, self.held = accuracy_cube(self.tested, self.cube), held_out(spec)

    def fit(self) -> dict[str, Floats]:
        """Each model's weights."""
        seen = np.where(self.held, np.nan, self.accuracy)
        return predictive.fit(_components(self.spec), seen) or {}

    def fitted_r(self, weights: Mapping[str, Floats]) -> dict[str, float]:
        """What the fit maximises: each model's r on the half of the cubelets that it sees."""
        return {
            name: pearson(guess[~self.held], self.accuracy[~self.held])
            for name, guess in self._guesses(weights).items()
        }

    def _guesses(self, weights: Mapping[str, Floats]) -> dict[str, Floats]:
        parts = _components(self.spec)
        return {
            name: predictive.predict(parts[MODELS[name]], each) for name, each in weights.items()
        }

    def values(self, weights: Mapping[str, Floats]) -> dict[str, Any]:
        """What a record says of these weights."""
        key, in_seed = self.spec.run.key, self.cube.touching(SEEDS[self.spec.run.seed])
        guesses = {
            **self._guesses(weights),
            "random_uniform": Stream(*key, "null").array(len(self.accuracy), 1).ravel(),
            # The paper's "in-distribution" null can be read in two ways.
            "fully_seen_accuracy": accuracy_cube(outcomes.fully_seen(self.views), self.cube),
            "seed_indicator": in_seed.astype(float),
        }

        def scores(where: NDArray[np.bool_]) -> dict[str, float | None]:
            return {
                name: or_null(pearson(guess[where], self.accuracy[where]))
                for name, guess in guesses.items()
            }

        return {
            "weights": {name: np.asarray(each).tolist() for name, each in weights.items()},
            "r": scores(self.held),
            "r_outside_seed": scores(self.held & ~in_seed),
            "reliability": reliability(self.tested, self.cube, Stream(*key, "halves")),
            "images_per_cubelet": len(self.tested) / len(self.accuracy),
        }


def make(spec: Fit, job: Job) -> Outcome:
    target = Target(spec, job.sources[spec.predictions])
    return Outcome(target.values(target.fit()))


def prediction(spec: Fit, record: Record) -> Floats:
    """The full model's f in each cubelet. It is NaN if there was nothing to fit."""
    if not record.values["weights"]:
        return np.full(spec.cubelets**3, np.nan)
    return predictive.predict(_components(spec), np.array(record.values["weights"]["all"]))


def orientation_sets(views: Angles, spec: Fit, record: Record, cutoff: Cutoff) -> NDArray[np.str_]:
    """Which of SETS each orientation is in. Without a fit, those outside the seed are in none."""
    return np.array([*SETS, ""])[set_numbers(views, spec, record, cutoff)]


def set_numbers(views: Angles, spec: Fit, record: Record, cutoff: Cutoff) -> NDArray[np.int64]:
    """The same as places in SETS, with -1 for none."""
    model = prediction(spec, record)
    in_g = predictive.generalizable(model, cutoff == "maximum")[Cube(spec.cubelets).index(views)]
    in_seed = SEEDS[spec.run.seed].contains(views)
    return np.select([in_seed, in_g, ~in_g & np.isfinite(model).all()], range(len(SETS)), -1)
