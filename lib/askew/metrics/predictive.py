"""The paper's predictive model (Eqs. 3 and 4), and fitting it to accuracy."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit
from threadpoolctl import threadpool_limits

Floats = NDArray[np.float64]

# The rows of `components` that the model and each of its ablations use.
MODELS = {"small_angle": [0], "in_plane": [1], "small_angle_in_plane": [0, 1], "all": [0, 1, 2, 3]}

# On a, log b and log c. As b and c stay positive, nearer to the seed never predicts worse.
_BOUNDS = [(-0.5, 2.0), (np.log(0.1), np.log(300)), (np.log(0.05), np.log(1000))]
# E crowds near 1, so the exponent matters: start from a small and a large one.
_STARTS = [(0.8, 10.0, 1.0), (0.8, 5.0, 20.0)]
_SILENT = (1.5, 10.0, 1.0)  # a component that adds almost nothing
_ABSENT = (2.0, 300.0, 1.0)  # one that adds nothing at all, and that the descent can't revive
# For one component alone: gentle and steep steps, at two heights and with three exponents.
_MORE_STARTS = [(a, b, c) for a in (0.5, 0.95) for b in (5.0, 30.0) for c in (1.0, 5.0, 50.0)]


def predict(components: Floats, weights: Floats) -> Floats:
    """Eq. 4: the sum of each component's logistic (Eq. 3), for rows of weights (a, b, c)."""
    a, b, c = np.asarray(weights).T[..., None]
    return np.asarray(expit(b * (components**c - a)).sum(axis=0))


def generalizable(model: Floats, from_zero: bool = False) -> NDArray[np.bool_]:
    """G: where f passes its minimum plus a tenth of its range, as in the authors' code.

    With `from_zero` it is where f passes a tenth of its maximum, as in their text.
    """
    floor = 0 if from_zero else model.min()
    return np.asarray(model > floor + 0.1 * (model.max() - floor))


def loss(flat: Floats, logs: Floats, target: Floats) -> tuple[float, Floats]:
    """1 − r and its gradient in each (a, log b, log c).

    `logs` holds the components' logarithms; `target` has mean 0 and length 1.
    """
    a, log_b, log_c = flat.reshape(-1, 3).T[..., None]
    b, c = np.exp(log_b), np.exp(log_c)
    powers = np.exp(c * logs)
    terms = expit(b * (powers - a))
    centred = terms.sum(axis=0) - terms.sum(axis=0).mean()
    length = np.sqrt(centred @ centred) + 1e-12
    r = centred @ target / length
    slope = (r * centred / length - target) / length * terms * (1 - terms) * b
    gradient = [-slope, slope * (powers - a), slope * powers * logs * c]
    return float(1 - r), np.column_stack([each.sum(axis=1) for each in gradient]).ravel()


@dataclass(frozen=True)
class _Descent:
    components: Floats
    target: Floats
    options: dict[str, float]

    def best(self, rows: list[int], starts: list[Floats]) -> Floats:
        from scipy.optimize import minimize  # here, as reading a stored fit needs none

        logs = np.log(np.maximum(self.components[rows], 1e-9))
        ends = [
            minimize(
                loss,
                np.column_stack([start[:, 0], np.log(start[:, 1:])]).ravel(),
                (logs, self.target),
                method="L-BFGS-B",
                jac=True,
                bounds=_BOUNDS * len(rows),
                options=self.options,
            )
            for start in starts
        ]
        best = min(ends, key=lambda end: end.fun).x.reshape(-1, 3)
        return np.column_stack([best[:, 0], np.exp(best[:, 1:])])


# Sums this short only lose time to more threads, and come out in another order.
@threadpool_limits.wrap(1)
def fit(components: Floats, accuracy: Floats, from_parts: bool = True) -> dict[str, Floats] | None:
    """The weights of each model that maximise r. None if accuracy doesn't vary.

    Cubelets whose accuracy is NaN are left out. The descent is L-BFGS on the exact gradient, from
    several starts. With `from_parts`, each part's optimum is among a larger model's starts, so
    that it never fits worse than a part. The pilot's published fits were made without.
    """
    known = ~np.isnan(accuracy)
    if known.sum() < 2 or not np.ptp(accuracy[known]):
        return None
    target = accuracy[known] - accuracy[known].mean()
    options = {"maxiter": 300, "ftol": 1e-9} if from_parts else {"maxiter": 150, "ftol": 1e-7}
    descent = _Descent(components[:, known], target / np.linalg.norm(target), options)
    small, large = np.array(_STARTS)[:, None]
    single = [small, large, *np.array(_MORE_STARTS)[:, None]] if from_parts else [small, large]
    angle, plane = (descent.best([row], single) for row in (0, 1))

    starts = [[small, small], [small, large], [angle, _SILENT], [_SILENT, plane]]
    if from_parts:
        starts += [[angle, plane], [angle, _ABSENT], [_ABSENT, plane]]
    both = descent.best(MODELS["small_angle_in_plane"], [np.vstack(each) for each in starts])

    starts = [[small] * 4, [small, large] * 2, [both, both], [both, _SILENT, _SILENT]]
    if from_parts:
        starts += [[angle, plane] * 2, [both, _ABSENT, _ABSENT]]
    every = descent.best(MODELS["all"], [np.vstack(each) for each in starts])
    return dict(zip(MODELS, [angle, plane, both, every], strict=True))
