"""The paper's predictive model (Eqs. 3 and 4), and fitting it to accuracy."""

from itertools import product
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit
from threadpoolctl import threadpool_limits

Floats = NDArray[np.float64]

# The rows of `components` that the model and each of its ablations use.
MODELS = {"small_angle": [0], "in_plane": [1], "small_angle_in_plane": [0, 1], "all": [0, 1, 2, 3]}

# On a, log b and log c. As b and c stay positive, nearer to the seed never predicts worse.
_BOUNDS = [(-0.5, 2.0), (np.log(0.1), np.log(300)), (np.log(0.05), np.log(1000))]
_ABSENT = np.array([[2.0, 300.0, 1.0]])  # the weights of a component that adds nothing
_GENTLE = np.array([[0.8, 10.0, 1.0]])  # those of one that rises evenly
_BRIEF, _FULL = 15, 300  # steps of descent: to try a start, and to reach a maximum

# The grid that a fit starts from. A logistic's step lies at a quantile of its component, or so many
# of its widths beyond 0 or 1. Only its tail is then used, which gives a component less weight.
_QUANTILES = 1 - np.geomspace(0.95, 0.002, 16)
_WIDTHS_BEYOND = np.array([0.0, 1.0, 2.0, 3.5])
_STEEPNESSES = 0.3, 1.5, 5.0, 12.0, 30.0, 90.0, 300.0
_EXPONENTS = 0.2, 0.5, 1.0, 2.5, 5.0, 10.0, 20.0, 50.0, 200.0, 1000.0  # E crowds near 1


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


class _Grid:
    """One component's logistic, for each of 1,680 rows of weights."""

    def __init__(self, component: Floats) -> None:
        self._component, steps = component, np.quantile(component, _QUANTILES)
        weights, terms = [], []
        for b, c in product(_STEEPNESSES, _EXPONENTS):
            a = np.hstack([steps**c, -_WIDTHS_BEYOND / b, 1 + _WIDTHS_BEYOND / b])
            a = a.clip(*_BOUNDS[0])
            weights += [(each, b, c) for each in a]
            # Further from the step, a logistic is flat, and its tiny numbers would be slow.
            terms.append(expit((b * (component**c - a[:, None])).clip(-20, 20).astype(np.float32)))
        self._weights, self._terms = np.array(weights), np.vstack(terms)
        self._terms -= self._terms.mean(axis=1, keepdims=True)
        self._squares = np.einsum("ij,ij->i", self._terms, self._terms)

    def starts(self, others: Floats, target: Floats) -> list[Floats]:
        """The gentle, middling, steep and sharp step that fit best beside the others' sum."""
        others = others - others.mean()
        with_target, with_others = np.array([target, others], np.float32) @ self._terms.T
        squares = np.maximum(self._squares + 2 * with_others + others @ others, 1e-9)
        best_first = self._weights[np.argsort(-(with_target + others @ target) / np.sqrt(squares))]
        kinds = np.digitize(best_first[:, 1], [3, 50])
        smooth = [best_first[kinds == each][0] for each in range(3)]
        return [*smooth, self._sharp_step(others, target)]

    def _sharp_step(self, others: Floats, target: Floats) -> Floats:
        """A sharp step has a maximum of r between any two cubelets, so all of those are tried."""
        order = np.argsort(-self._component)
        falling, above = self._component[order], np.arange(1, len(order))
        with_target, with_others = (np.cumsum(each[order])[:-1] for each in (target, others))
        squares = above * (1 - above / len(order)) + 2 * with_others + others @ others
        r = (with_target + others @ target) / np.sqrt(np.maximum(squares, 1e-9))
        best = np.argmax(np.where(falling[:-1] - falling[1:] > 1e-9, r, -1))
        step = np.clip(falling[best : best + 2].mean(), 1e-3, 0.999)
        c = -1 / np.log(step)  # the exponent at which it is steepest
        return np.array([step**c, 300.0, c])


class _End(NamedTuple):
    """Where a descent ended."""

    loss: float
    weights: Floats


_by_loss = attrgetter("loss")


class _Search:
    def __init__(self, components: Floats, accuracy: Floats) -> None:
        self._components = components
        self._logs = np.log(np.maximum(components, 1e-9))
        centred = accuracy - accuracy.mean()
        self._target = centred / np.linalg.norm(centred)
        self._grids = [_Grid(each) for each in components]

    def alone(self) -> list[Floats]:
        """For each kind of step, the weights with which each component fits best by itself."""
        nothing = np.zeros_like(self._target)
        return list(np.stack([grid.starts(nothing, self._target) for grid in self._grids], axis=1))

    def best(self, rows: list[int], starts: list[Floats]) -> Floats:
        """Each start gets one round of the search, and the best gets more while they help."""
        ends = [self._round(rows, self._descend(rows, each, _BRIEF)) for each in starts]
        best = self._descend(rows, min(ends, key=_by_loss).weights, _FULL)
        while True:
            last, best = best, self._descend(rows, self._round(rows, best).weights, _FULL)
            if last.loss - best.loss < 1e-4:
                return best.weights

    def _round(self, rows: list[int], best: _End) -> _End:
        """Start one component after the other anew from its grid, and keep what is better."""
        for place, row in enumerate(rows):
            kept = np.arange(len(rows)) != place
            others = predict(self._components[rows][kept], best.weights[kept])
            starts = self._grids[row].starts(others, self._target)
            starts = [np.where(kept[:, None], best.weights, each) for each in starts]
            best = min(best, *(self._descend(rows, each, _BRIEF) for each in starts), key=_by_loss)
        return best

    def _descend(self, rows: list[int], start: Floats, steps: int) -> _End:
        from scipy.optimize import minimize  # here, as reading a stored fit needs none

        end = minimize(
            loss,
            np.column_stack([start[:, 0], np.log(start[:, 1:])]).ravel(),
            args=(self._logs[rows], self._target),
            method="L-BFGS-B",
            jac=True,
            bounds=_BOUNDS * len(rows),
            options={"maxiter": steps},
        )
        found = end.x.reshape(-1, 3)
        return _End(float(end.fun), np.column_stack([found[:, 0], np.exp(found[:, 1:])]))


# Sums this short only lose time to more threads, and come out in another order.
@threadpool_limits.wrap(1)
def fit(components: Floats, accuracy: Floats) -> dict[str, Floats] | None:
    """The weights of each model that maximise r. None if accuracy doesn't vary.

    Cubelets whose accuracy is NaN are left out. r has many maxima, so the descent, which is L-BFGS
    on the exact gradient, starts from a grid of weights. Each part's optimum is among a larger
    model's starts, so that no model fits worse than one of its parts.
    """
    known = ~np.isnan(accuracy)
    if known.sum() < 2 or not np.ptp(accuracy[known]):
        return None
    search = _Search(components[:, known], accuracy[known])
    angle, plane = (search.best([row], [_ABSENT]) for row in (0, 1))
    starts = [[angle, _ABSENT], [_ABSENT, plane], [_GENTLE] * 2]
    both = search.best(MODELS["small_angle_in_plane"], [np.vstack(each) for each in starts])
    _, middling, _, sharp = search.alone()
    starts = [[both, _ABSENT, _ABSENT], [angle, plane] * 2, [_GENTLE] * 4, [middling], [sharp]]
    every = search.best(MODELS["all"], [np.vstack(each) for each in starts])
    return dict(zip(MODELS, [angle, plane, both, every], strict=True))
