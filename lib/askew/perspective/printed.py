"""The numbers that "Learned vs Innate Tolerance for Incorrect Perspective" prints. None is ours."""

import pandas as pd

CREDIT = "The paper's"

# Its Tables 1 to 3. A ± is a standard deviation over conditions.
ARCHITECTURES = pd.DataFrame(
    [
        ("resnet50", 0.72, 50, 25.6, 0.764, 0.6432, 0.1307, 0.1197, 0.0357, 0.1646),
        ("convnext_tiny", 0.68, 28, 28.6, 0.8173, 0.6322, 0.1300, 0.1208, 0.0313, 0.1680),
        ("vit_base", 0.45, 12, 86.6, 0.8101, 0.5658, 0.1431, 0.1377, 0.0432, 0.2078),
        ("deit_small", 0.48, 12, 22.1, 0.798, 0.5759, 0.1394, 0.1335, 0.0337, 0.1990),
        ("swin_tiny", 0.61, 24, 28.3, 0.8211, 0.6171, 0.1422, 0.1310, 0.0421, 0.1850),
        ("mixer_base", 0.35, 12, 59.9, 0.748, 0.5405, 0.1383, 0.1475, 0.0417, 0.2259),
    ],
    columns=[
        *("design", "sigma", "depth", "millions", "a0"),
        *("innate", "innate_sd", "learned", "learned_sd", "fraction"),
    ],
).set_index("design")

# Its Table 4.
DISTORTIONS = pd.DataFrame(
    [
        ("Tilt", 0.6148, 0.1344, 0.1329, 0.0366, 0.1867),
        ("Pan", 0.5823, 0.1367, 0.1324, 0.0389, 0.1957),
        ("Off-axis", 0.6509, 0.1299, 0.1299, 0.0428, 0.1740),
        ("Combined", 0.5352, 0.1422, 0.1317, 0.0390, 0.2104),
    ],
    columns=["Distortion", "innate", "innate_sd", "learned", "learned_sd", "fraction"],
).set_index("Distortion")

# Its sections 4.2 and 4.7: the combined distortion at severity 1.
SEVEREST = pd.DataFrame(
    [
        ("resnet50", 0.4539, 0.3133, 0.1406),
        ("swin_tiny", None, None, 0.1502),
        ("mixer_base", 0.3881, 0.2605, 0.1276),
    ],
    columns=["design", "diverse", "restricted", "gap"],
).set_index("design")

CORRELATION = -0.9937  # between σ and φ
