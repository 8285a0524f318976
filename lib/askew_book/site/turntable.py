"""An object that the reader turns, while a marker follows its pose on the heatmaps."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import degrees, pi, radians
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from askew.metrics.cube import Cube, unit
from askew.metrics.seeds import SEEDS
from askew.orientation.charts import heatmaps
from askew.orientation.offsets import Scored
from askew.orientation.stimuli import objects
from askew.page import described
from askew.renderers import scene
from askew_book.site import templates

SEED = SEEDS["alpha"]  # the words below are true of this one only
# A pose in each of three zones, as (α, β, γ) in degrees.
POSES = {
    "seed": ("A pose it was trained in", (20, 2, 5)),
    "band": ("That picture, turned", (20, 50, 5)),
    "holes": ("A side it never saw", (20, 20, -80)),
}
# What α, β and γ do to an airplane that is seen from above, nose down, and how far.
MOVES = {"Roll": 180, "Turn": 90, "Tip": 180}
OFFSETS = range(13)  # of the slider
_ACCURACIES = ["accuracy", *(f"with_offset_{each}" for each in OFFSETS[1:])]
_STEPS = 10_000  # of a corner's coordinate, from the centre to the unit sphere
_ALT = (
    "Heatmaps of how often the tested airplanes are recognised, by how they are turned and tipped."
)


@dataclass(frozen=True)
class Turntable:
    """static/turntable.js brings the HTML to life, and moves the marker of the chart after it."""

    html: str
    chart: alt.ConcatChart

    def _ipython_display_(self) -> None:
        from IPython.display import display

        display({"text/html": self.html}, raw=True)
        display(self.chart)


def turn_it_yourself(networks: Mapping[int, Sequence[Scored]], cube: Cube) -> Turntable:
    """From runs at the seed α̂, by N. It shows a tested instance, and a heatmap for each N."""
    squares = {count: _squares(own, cube) for count, own in networks.items()}
    most = networks[max(networks)]
    run = most[0].spec.run
    instance = run.tested_instances[0]
    mesh = objects.mesh(run.category_of(instance), instance)
    data = {
        "corners": np.round(_STEPS * mesh).astype(int).ravel().tolist(),
        "steps": _STEPS,
        "distance": scene.DISTANCE,
        "focalLength": 1 / np.tan(scene.FIELD_OF_VIEW / 2),
        "lights": (scene.LIGHT_DIRECTIONS * scene.LIGHT_STRENGTHS[:, None]).tolist(),
        "ambient": scene.AMBIENT,
        "gamma": scene.GAMMA,
        "side": cube.cubelets,
        "accuracies": [
            json.loads(each[_ACCURACIES].T.to_json(orient="values")) for each in squares.values()
        ],
        "fullySeen": [
            np.mean([each.accuracies(offset)["fully_seen_accuracy"] for each in most]).round(4)
            for offset in OFFSETS
        ],
    }
    html = templates.render(
        "turntable.html",
        data=data,
        counts=list(squares),
        chance=1 / run.instances,
        most_offset=OFFSETS[-1],
        poses=POSES,
        moves=MOVES,
    )
    table = pd.concat(
        heatmaps.with_angles(squares[count], SEED, cube).assign(
            seed="alpha", fully_seen=count, runs=" ".join(each.spec.run.name for each in own)
        )
        for count, own in networks.items()
    )
    chart = _chart(squares, heatmaps.drawing(run), cube)
    return Turntable(str(html), described(chart, _ALT, table))


def _squares(networks: Sequence[Scored], cube: Cube) -> pd.DataFrame:
    """The heatmap's cells, with a column of accuracies for each offset."""
    cells = [heatmaps.offset_cells(networks, cube, offset) for offset in OFFSETS]
    accuracies = {name: each.value for name, each in zip(_ACCURACIES, cells, strict=True)}
    return cells[0].drop(columns="value").assign(**accuracies)


def _chart(squares: dict[int, pd.DataFrame], draw: heatmaps.Draw, cube: Cube) -> alt.ConcatChart:
    """Figure 3's heatmaps, with words and degrees in place of its symbols, and with the marker."""
    x = _in_degrees(alt.X, "x", "Turned in the picture", 1, [-90, -30, 0, 30, 90])
    y = _in_degrees(alt.Y, "y", "Tipped", 2, [-180, -90, 0, 90, 180])
    marker = (
        alt.Chart(pd.DataFrame({"marker": [0]}))
        .transform_calculate(x="poseX", y="poseY")
        .transform_filter("datum.x >= 0")
    )
    rings = [
        marker.mark_point(size=130, opacity=1, stroke=colour, strokeWidth=width, aria=False)
        for colour, width in ((heatmaps.SHADOW, 5), ("white", 2.5))
    ]
    panels: list[Any] = []
    for count, values in squares.items():
        title = f"With {count} other airplanes fully seen"
        cells, outline = heatmaps.heatmap(values, SEED, cube, title=title, draw=draw).layer
        tooltip = [alt.Tooltip("image:N"), alt.Tooltip("value:Q", title="Recognised", format=".0%")]
        cells = cells.transform_calculate(value=f"toNumber(datum[{_ACCURACIES}[added]])").encode(
            tooltip=tooltip,
            fill=alt.Fill("value:Q", title="Recognised", scale=cells.encoding.fill["scale"]).legend(
                format=".0%", gradientLength=120
            ),
        )
        up = y.axis(None) if panels else y
        layers = [each.encode(x=x, y=up) for each in (cells, outline, *rings)]
        layers[2:2] = heatmaps.zone_labels(SEED, x, up)
        panels.append(alt.layer(*layers, title=title, width=230, height=230))
    pose = [alt.param(name, value=-1) for name in ("poseX", "poseY")]
    return alt.concat(*panels, columns=2, spacing=14).add_params(*pose, alt.param("added", value=0))


def _in_degrees(channel: Any, field: str, title: str, axis: int, ticks: list[int]) -> Any:
    places = [round(float(unit([radians(each)] * 3)[axis]), 9) for each in ticks]
    angle = "asin(2 * datum.value - 1)" if axis == 1 else f"(2 * datum.value - 1) * {pi}"
    labels = f"format({degrees(1)} * {angle}, '.0f') + '°'"
    style = alt.Axis(values=places, labelExpr=labels, grid=False, labelFlush=True)
    # Tipping grows downwards, so that the ring follows a drag.
    scale = alt.Scale(domain=[0, 1], nice=False, reverse=field == "y")
    return channel(f"{field}:Q", title=title, axis=style, scale=scale)
