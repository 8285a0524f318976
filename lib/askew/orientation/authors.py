"""Numbers quoted from the paper's authors, to draw beside ours. None of them is ours.

They are means over the repeats in Cooper et al.'s 2021 results
(github.com/avicooper1/OOD_Orientation_Generalization, commit a1c4057): full-size networks,
ShapeNet objects at 224 px, and seeds of ±0.25 on both narrow axes. Their r leaves out the
seed's cubelets.
"""

from askew.orientation.grid import FULLY_SEEN
from askew.orientation.setup import Condition

CREDIT = "Authors' 2021 results"

_MEASURES = "ood_accuracy", "small_angle", "in_plane"

# For each condition, those three measures at each of the paper's four N.
# fmt: off
_MEANS = {
    Condition("alpha", family="cornet_s"):
        ((0.058, 0.082, 0.100, 0.156), (0.84, 0.86, 0.83, 0.70), (-0.02, 0.02, 0.09, 0.26)),
    Condition("alpha_prime", family="cornet_s"):
        ((0.118, 0.131, 0.138, 0.125), (0.28, 0.29, 0.32, 0.32), (0.32, 0.33, 0.35, 0.36)),
    Condition("beta", family="cornet_s"):
        ((0.209, 0.250, 0.240, 0.248), (0.51, 0.46, 0.46, 0.44), (0.46, 0.50, 0.54, 0.51)),
    Condition("gamma", family="cornet_s"):
        ((0.126, 0.165, 0.184, 0.212), (0.42, 0.46, 0.43, 0.43), (0.40, 0.39, 0.39, 0.45)),
    Condition("alpha", family="densenet121"):
        ((0.110, 0.364, 0.358, 0.432), (0.81, 0.42, 0.38, 0.34), (0.13, 0.61, 0.64, 0.70)),
    Condition("alpha_prime", family="densenet121"):
        ((0.164, 0.314, 0.277, 0.263), (0.35, 0.39, 0.39, 0.36), (0.39, 0.37, 0.36, 0.35)),
    Condition("beta", family="densenet121"):
        ((0.257, 0.299, 0.278, 0.303), (0.42, 0.41, 0.42, 0.41), (0.53, 0.55, 0.54, 0.54)),
    Condition("gamma", family="densenet121"):
        ((0.161, 0.364, 0.422, 0.474), (0.47, 0.38, 0.32, 0.29), (0.40, 0.53, 0.60, 0.65)),
    Condition("alpha", control="rotated"):
        ((0.365, 0.437, 0.421, 0.504), (0.36, 0.31, 0.37, 0.30), (0.69, 0.75, 0.69, 0.77)),
    Condition("alpha_prime", control="rotated"):
        ((0.074, 0.100, 0.100, 0.103), (0.28, 0.38, 0.39, 0.40), (0.32, 0.43, 0.43, 0.45)),
    Condition("beta", control="rotated"):
        ((0.269, 0.240, 0.276, 0.290), (0.39, 0.40, 0.40, 0.40), (0.55, 0.56, 0.55, 0.54)),
    Condition("gamma", control="rotated"):
        ((0.349, 0.391, 0.425, 0.478), (0.33, 0.28, 0.29, 0.25), (0.60, 0.64, 0.64, 0.68)),
    Condition("alpha", control="half_data"):
        ((0.062, 0.108, 0.197, 0.265), (0.87, 0.74, 0.62, 0.57), (-0.01, 0.10, 0.31, 0.49)),
    Condition("alpha_prime", control="half_data"):
        ((0.092, 0.073, 0.094, 0.091), (0.36, 0.32, 0.32, 0.39), (0.40, 0.36, 0.35, 0.44)),
    Condition("beta", control="half_data"):
        ((0.194, 0.227, 0.298, 0.274), (0.49, 0.47, 0.42, 0.44), (0.44, 0.48, 0.50, 0.55)),
    Condition("gamma", control="half_data"):
        ((0.116, 0.129, 0.194, 0.301), (0.39, 0.42, 0.48, 0.35), (0.43, 0.41, 0.42, 0.54)),
    Condition("alpha"):
        ((0.061, 0.090, 0.168, 0.239), (0.84, 0.82, 0.67, 0.53), (0.00, 0.06, 0.30, 0.49)),
    Condition("alpha_prime"):
        ((0.076, 0.093, 0.098, 0.102), (0.31, 0.35, 0.38, 0.41), (0.34, 0.39, 0.42, 0.43)),
    Condition("beta"):
        ((0.203, 0.253, 0.251, 0.254), (0.50, 0.45, 0.43, 0.44), (0.46, 0.51, 0.50, 0.52)),
    Condition("gamma"):
        ((0.116, 0.171, 0.199, 0.301), (0.39, 0.43, 0.42, 0.39), (0.41, 0.41, 0.44, 0.55)),
    Condition("alpha", "car"):
        ((0.087, 0.149, 0.183, 0.261), (0.70, 0.66, 0.65, 0.52), (0.03, 0.17, 0.24, 0.40)),
    Condition("alpha_prime", "car"):
        ((0.077, 0.063, 0.137, 0.203), (0.36, 0.44, 0.37, 0.39), (0.36, 0.44, 0.37, 0.36)),
    Condition("beta", "car"):
        ((0.070, 0.165, 0.130, 0.145), (0.74, 0.72, 0.68, 0.61), (0.68, 0.79, 0.76, 0.75)),
    Condition("gamma", "car"):
        ((0.108, 0.133, 0.168, 0.279), (0.44, 0.40, 0.36, 0.33), (0.28, 0.30, 0.31, 0.31)),
    Condition("alpha", "shepard_metzler"):
        ((0.093, 0.108, 0.131, 0.219), (0.66, 0.77, 0.72, 0.59), (0.06, 0.06, 0.15, 0.36)),
    Condition("alpha_prime", "shepard_metzler"):
        ((0.141, 0.121, 0.124, 0.135), (0.50, 0.59, 0.56, 0.53), (0.51, 0.61, 0.57, 0.54)),
    Condition("beta", "shepard_metzler"):
        ((0.101, 0.131, 0.123, 0.119), (0.47, 0.54, 0.55, 0.54), (0.36, 0.55, 0.57, 0.61)),
    Condition("gamma", "shepard_metzler"):
        ((0.092, 0.130, 0.159, 0.269), (0.70, 0.68, 0.65, 0.49), (0.09, 0.12, 0.21, 0.44)),
    Condition("alpha", control="pretrained"):
        ((0.069, 0.092, 0.142, 0.212), (0.85, 0.86, 0.77, 0.66), (-0.04, 0.00, 0.14, 0.28)),
    Condition("alpha_prime", control="pretrained"):
        ((0.121, 0.137, 0.129, 0.130), (0.40, 0.44, 0.45, 0.45), (0.43, 0.46, 0.47, 0.47)),
    Condition("beta", control="pretrained"):
        ((0.185, 0.223, 0.253, 0.239), (0.56, 0.52, 0.48, 0.46), (0.40, 0.48, 0.50, 0.50)),
    Condition("gamma", control="pretrained"):
        ((0.132, 0.179, 0.268, 0.278), (0.45, 0.48, 0.45, 0.41), (0.38, 0.39, 0.44, 0.49)),
}
# fmt: on


def quoted(condition: Condition, fully_seen: int, measure: str) -> float:
    """The authors' mean, or NaN where they have none."""
    if condition not in _MEANS or fully_seen not in FULLY_SEEN or measure not in _MEASURES:
        return float("nan")
    return _MEANS[condition][_MEASURES.index(measure)][FULLY_SEEN.index(fully_seen)]
