"""How far an object is turned within the picture, whichever side it shows."""

from typing import Literal

import numpy as np
from numpy.typing import NDArray

from askew.metrics.seeds import Angles

Window = Literal["all", "right", "left"]
# The least and the greatest turn of each, in degrees.
WINDOWS: dict[Window, tuple[int, int]] = {
    "all": (-180, 180),
    "right": (-20, 100),
    "left": (-100, 20),
}


def turns(views: Angles) -> NDArray[np.float64]:
    """Degrees clockwise, from the picture's vertical to the axis of α: an airplane's fuselage."""
    _, beta, gamma = views.T
    return np.asarray(np.degrees(np.arctan2(np.sin(beta), np.cos(gamma) * np.cos(beta))))


def in_window(views: Angles, window: Window) -> NDArray[np.bool_]:
    (least, greatest), found = WINDOWS[window], turns(views)
    return (least <= found) & (found <= greatest)
