"""Distorted images, made by the code that makes them for the networks."""

from collections.abc import Mapping

import altair as alt
import numpy as np
import pandas as pd
import torch
from numpy.typing import NDArray

from askew.page import described, picture, tiles
from askew.renderers.warp import warp
from askew.trainers.images import Images

LARGEST = 64  # pixels; larger images are shrunk, to keep the page light


def warped(images: NDArray[np.uint8], homographies: NDArray[np.float64]) -> NDArray[np.uint8]:
    batch = next(Images([images], [0], torch.device("cpu")).in_order(len(images)))
    pixels = (255 * warp(batch, homographies)).round().to(torch.uint8)
    return np.asarray(pixels.permute(0, 2, 3, 1).squeeze(3))


def with_slider(rows: Mapping[tuple[str, float], NDArray[np.uint8]], alt_text: str) -> alt.Chart:
    """Rows of images, each given by its label and its severity."""
    table = pd.DataFrame(
        [
            (label, column, severity, picture(image, largest=LARGEST))
            for (label, severity), images in rows.items()
            for column, image in enumerate(images)
        ],
        columns=["row", "column", "severity", "url"],
    )
    slider = alt.binding_range(min=0, max=1, step=0.2, name="Severity ")
    chart = (
        tiles(table, 64, 67, labels=True, tooltip=["severity"])
        .add_params(alt.param("severity", value=0.6, bind=slider))
        .transform_filter("abs(datum.severity - severity) < 0.01")
    )
    return described(chart, f"{alt_text} A slider sets the severity.", table)
