"""Distorted images, made by the code that makes them for the networks."""

from itertools import product

import altair as alt
import numpy as np
import pandas as pd
import torch
from numpy.typing import NDArray

from askew.page import described, picture, tiles
from askew.perspective import names
from askew.perspective.data.renders import Renders
from askew.perspective.specs import Examples
from askew.renderers.geometry import DISTORTIONS, SEVERITIES, Camera, fixed_poses
from askew.renderers.warp import warp
from askew.runs import local
from askew.trainers.images import Images

LARGEST = 64  # pixels; larger images are shrunk, to keep the page light


def _warped(images: NDArray[np.uint8], homographies: NDArray[np.float64]) -> NDArray[np.uint8]:
    batch = next(Images([images], [0], torch.device("cpu")).in_order(len(images)))
    pixels = (255 * warp(batch, homographies)).round().to(torch.uint8)
    return np.asarray(pixels.permute(0, 2, 3, 1).squeeze(3))


def _row(name: str, severity: float, images: NDArray[np.uint8]) -> pd.DataFrame:
    urls = [picture(image, largest=LARGEST) for image in images]
    return pd.DataFrame(
        {"row": name, "column": range(len(urls)), "severity": severity, "url": urls}
    )


def _with_slider(rows: list[pd.DataFrame], alt_text: str) -> alt.Chart:
    table = pd.concat(rows)
    slider = alt.binding_range(min=0, max=1, step=0.2, name="Severity ")
    chart = (
        tiles(table, 64, 67, labels=True, tooltip=["severity"])
        .add_params(alt.param("severity", value=0.6, bind=slider))
        .transform_filter("abs(datum.severity - severity) < 0.01")
    )
    return described(chart, f"{alt_text} A slider sets the severity.", table)


def distortions(spec: Examples, camera: Camera) -> alt.Chart:
    images = local.load([spec])[spec].arrays["images"]
    rows = []
    for distortion, severity in product(DISTORTIONS, SEVERITIES):
        homographies = camera.homographies(fixed_poses(distortion, severity, len(images)))
        rows.append(_row(names.DISTORTIONS[distortion], severity, _warped(images, homographies)))
    return _with_slider(rows, f"Test images of {spec.dataset.title} under the four distortions.")


def flat_and_solid(datasets: list[Renders], camera: Camera, count: int = 6) -> alt.Chart:
    rows = []
    for dataset in datasets:
        still = dataset.turned("test", np.tile(np.eye(3), (count, 1, 1))).parts[0]
        for severity in SEVERITIES:
            poses = fixed_poses("pan", severity, count)
            solid = dataset.turned("test", camera.rotations(poses)).parts[0]
            name = names.CATEGORIES[dataset.category]
            rows.append(
                _row(f"{name}, warped", severity, _warped(still, camera.homographies(poses)))
            )
            rows.append(_row(f"{name}, turned", severity, solid))
    return _with_slider(rows, "Objects under a pan: their picture warped, and themselves turned.")
