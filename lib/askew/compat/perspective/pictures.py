"""Distorted images, made by the code that makes them for the networks."""

from itertools import product

import altair as alt
import numpy as np

from askew.compat.perspective import names
from askew.perspective.charts.pictures import warped, with_slider
from askew.perspective.data.renders import Renders
from askew.perspective.specs import Examples
from askew.renderers.geometry import DISTORTIONS, SEVERITIES, Camera, fixed_poses
from askew.runs import local


def distortions(spec: Examples, camera: Camera) -> alt.Chart:
    images = local.load([spec])[spec].arrays["images"]
    rows = {}
    for distortion, severity in product(DISTORTIONS, SEVERITIES):
        homographies = camera.homographies(fixed_poses(distortion, severity, len(images)))
        rows[names.DISTORTIONS[distortion], severity] = warped(images, homographies)
    return with_slider(rows, f"Test images of {spec.dataset.title} under the four distortions.")


def flat_and_solid(datasets: list[Renders], camera: Camera, count: int = 6) -> alt.Chart:
    rows = {}
    for dataset in datasets:
        still = dataset.turned("test", np.tile(np.eye(3), (count, 1, 1))).parts[0]
        for severity in SEVERITIES:
            poses = fixed_poses("pan", severity, count)
            solid = dataset.turned("test", camera.rotations(poses)).parts[0]
            name = names.CATEGORIES[dataset.category]
            rows[f"{name}, warped", severity] = warped(still, camera.homographies(poses))
            rows[f"{name}, turned", severity] = solid
    return with_slider(rows, "Objects under a pan: their picture warped, and themselves turned.")
