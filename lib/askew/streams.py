"""Random numbers that depend on a key and on nothing else.

A key says what the numbers are for, such as `(random_seed, repeat, "batches", epoch)`.
It never holds a run's name, so runs that differ in N draw the same numbers for the
same purpose. The source is `random.Random.random`, whose output Python promises to
keep; NumPy makes no such promise.
"""

import json
import random
from collections.abc import Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

T = TypeVar("T")


class Stream:
    """The sequence of draws that belongs to one key."""

    def __init__(self, *key: str | int) -> None:
        self._next = random.Random(json.dumps(key)).random

    def uniform(self, low: float = 0.0, high: float = 1.0) -> float:
        return low + (high - low) * self._next()

    def chance(self, probability: float) -> bool:
        return self._next() < probability

    def choice(self, options: Sequence[T]) -> T:
        return options[int(self._next() * len(options))]

    def array(self, rows: int, columns: int) -> NDArray[np.float64]:
        """Uniform numbers in [0, 1). Asking for more rows leaves the first ones as they were."""
        return np.array([self._next() for _ in range(rows * columns)]).reshape(rows, columns)

    def permutation(self, count: int) -> NDArray[np.intp]:
        return np.argsort(self.array(count, 1).ravel(), kind="stable")

    def seed(self) -> int:
        """A seed for another library's generator."""
        return int(self._next() * 2**53)
