"""Table 1: the orientations in which a partially-seen instance is trained."""

from dataclasses import dataclass
from math import pi
from typing import Literal

import numpy as np
from numpy.typing import NDArray

# Rows of (α, β, γ), in radians.
Angles = NDArray[np.float64]
Seed = Literal["alpha", "beta", "gamma", "alpha_prime"]

AXES = "α", "β", "γ"
SYMBOLS: dict[Seed, str] = {"alpha": "α̂", "beta": "β̂", "gamma": "γ̂", "alpha_prime": "α̂′"}


@dataclass(frozen=True)
class Region:
    """A box of orientations, by its lowest and highest (α, β, γ)."""

    low: tuple[float, ...]
    high: tuple[float, ...]

    def contains(self, angles: Angles) -> NDArray[np.bool_]:
        return np.asarray(((angles >= self.low) & (angles <= self.high)).all(axis=-1))

    @property
    def free_axis(self) -> int:
        """The axis along which a seed takes every value."""
        return int(np.argmax(np.subtract(self.high, self.low)))

    @property
    def share(self) -> float:
        """The region's part of all orientations, in the uniform measure on rotations."""
        (alpha, beta, gamma), (alpha_end, beta_end, gamma_end) = self.low, self.high
        volume = (alpha_end - alpha) * (np.sin(beta_end) - np.sin(beta)) * (gamma_end - gamma)
        return float(volume / (8 * pi**2))

    def with_half_width(self, half_width: float) -> "Region":
        """A seed with the same middle, that reaches this far on both of its narrow axes."""
        middle = np.add(self.low, self.high) / 2
        low, high = middle - half_width, middle + half_width
        free = self.free_axis
        low[free], high[free] = self.low[free], self.high[free]
        return Region(tuple(low), tuple(high))

    def spread(self, unit: NDArray[np.float64]) -> Angles:
        """Map points of the unit cube into the region so that equal volumes stay equal.

        That takes equal steps in α, γ and sin β.
        """
        low, high = np.array(self.low), np.array(self.high)
        low[1], high[1] = np.sin(low[1]), np.sin(high[1])
        angles = low + unit * (high - low)
        angles[..., 1] = np.arcsin(angles[..., 1])
        return np.asarray(angles)


EVERYWHERE = Region((-pi, -pi / 2, -pi), (pi, pi / 2, pi))

SEEDS: dict[Seed, Region] = {
    "alpha": Region((-pi, -0.1, -0.25), (pi, 0.1, 0.25)),
    "beta": Region((-0.25, -pi / 2, -0.25), (0.25, pi / 2, 0.25)),
    "gamma": Region((-0.25, -0.1, -pi), (0.25, 0.1, pi)),
    "alpha_prime": Region((-pi, -0.1, -1.8), (pi, 0.1, -1.3)),
}
