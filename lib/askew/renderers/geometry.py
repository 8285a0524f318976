"""The four distortions, as homographies of a picture that turns before a pinhole camera.

Space is the renderer's: the camera looks along +y, with +x to the right and +z up. The picture
lies in the plane y = 0 and just fills the frame. A place in it runs from -1 to 1, rightward
and downward.
"""

from dataclasses import dataclass
from typing import Annotated, Literal, get_args

import numpy as np
from numpy.typing import NDArray

from askew.settings import Range, Settings
from askew.streams import Stream

Distortion = Literal["tilt", "pan", "off_axis", "combined"]
DISTORTIONS: tuple[Distortion, ...] = get_args(Distortion)
SEVERITIES = 0.0, 0.2, 0.4, 0.6, 0.8, 1.0

# A shorter lens would let a corner of the turned picture pass behind the camera.
FocalLength = Annotated[float, Range(0.75, 100)]
Angle = Annotated[float, Range(0, 85)]
Offset = Annotated[float, Range(0, 0.5)]
Severity = Annotated[float, Range(0, 1)]

# A row for each image: its tilt, pan, shift to the right and shift down, each from -1 to 1.
Poses = NDArray[np.float64]

_MOVES: dict[Distortion, tuple[int, ...]] = {
    "tilt": (1, 0, 0, 0),
    "pan": (0, 1, 0, 0),
    "off_axis": (0, 0, 1, 1),
    "combined": (1, 1, 1, 1),
}


@dataclass(frozen=True, kw_only=True)
class Camera(Settings):
    """What severity 1 means. The paper gives only the angle."""

    focal_length: FocalLength = 1.0  # in image widths
    max_angle: Angle = 60.0  # in degrees
    off_axis: Offset = 0.175  # along each axis, in image widths
    revision: int = 1

    def rotations(self, poses: Poses) -> NDArray[np.float64]:
        """A tilt about the horizontal axis, then a pan about the vertical one."""
        from scipy.spatial.transform import Rotation  # here, as it would slow `--list` down

        angles = self.max_angle * poses[:, :2]
        return np.asarray(Rotation.from_euler("xz", angles, degrees=True).as_matrix())

    def homographies(self, poses: Poses) -> NDArray[np.float64]:
        """Matrices that take a place `(right, down, 1)` in the picture to its place in the view."""
        # Where the picture's rightward and downward directions point once it has turned.
        x, y, z = (self.rotations(poses)[:, :, [0, 2]] * [1, -1]).swapaxes(0, 1)
        turn = np.zeros((len(poses), 3, 3))
        turn[:, :, :2] = np.stack([x, -z, y / (2 * self.focal_length)], axis=1)
        turn[:, 2, 2] = 1
        # Moving the principal point moves the whole view, and changes nothing else.
        shift = np.tile(np.eye(3), (len(poses), 1, 1))
        shift[:, :2, 2] = 2 * self.off_axis * poses[:, 2:]
        return shift @ turn


def training_poses(draw: Stream, count: int, max_severity: float) -> Poses:
    """Any distortion, in any direction, at a severity drawn evenly up to `max_severity`."""
    numbers = draw.array(count, 6)
    moves = np.array(list(_MOVES.values()))[(len(_MOVES) * numbers[:, 0]).astype(int)]
    return np.asarray(moves * max_severity * numbers[:, 1:2] * _signs(numbers[:, 2:]))


def fixed_poses(distortion: Distortion, severity: float, count: int) -> Poses:
    """One test condition. Each image keeps its own directions in all conditions and runs."""
    return severity * _signs(Stream("directions").array(count, 4)) * _MOVES[distortion]


def _signs(numbers: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.where(numbers < 0.5, -1.0, 1.0)
