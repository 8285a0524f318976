"""Single neurons: what drives each, and where."""

import altair as alt
import numpy as np
import pandas as pd

from askew import colours
from askew.metrics.cube import Cube
from askew.metrics.seeds import SEEDS
from askew.orientation.charts.heatmaps import heatmap, with_angles
from askew.orientation.jobs.outcomes import ANGLES
from askew.orientation.specs.analyses import Portraits
from askew.page import described, picture, tiles
from askew.runs.record import Record


def gallery(spec: Portraits, record: Record) -> alt.VConcatChart:
    """A row for each neuron: top views and heatmap, of a fully- and a partially-seen instance."""
    run, arrays = spec.run, record.arrays
    rows, data = [], []
    for row, neuron in enumerate(arrays["neurons"]):
        panels: list[alt.Chart | alt.LayerChart] = []
        for side, kind in enumerate(["fully seen", "partially seen"]):
            instance, poses = int(arrays["instances"][row, side]), arrays["top_views"][row, side]
            top = pd.DataFrame(poses.round(2), columns=ANGLES)
            top["row"], top["column"] = np.divmod(top.index, 3)
            top["url"] = [
                picture(image)
                for image in run.imaging.draw(run.category_of(instance), instance, poses)
            ]
            cells = pd.DataFrame(
                {
                    "value": arrays["heatmaps"][row, side].astype(float).round(2),
                    "images": arrays["images"][row, side],
                }
            )
            cells = cells.reset_index(names="cell")
            about = {"neuron": neuron, "instance": instance, "kind": kind}
            data.append(with_angles(cells, SEEDS[run.seed], Cube(spec.cubelets)).assign(**about))
            panels += [
                tiles(top, 38, 40, labels=False, tooltip=ANGLES).properties(
                    title=[f"Neuron {neuron},", kind]
                ),
                heatmap(
                    cells,
                    SEEDS[run.seed],
                    Cube(spec.cubelets),
                    title=f"Instance {instance}",
                    legend="Activity",
                    scheme=colours.ACTIVITY,
                    size=120,
                ),
            ]
        rows.append(alt.hconcat(*panels, spacing=8))
    chart = alt.vconcat(*rows).configure_title(fontSize=11).configure_legend(orient="bottom")
    alt_text = "For each neuron, the views that drive it most and a heatmap of its activity."
    return described(chart, alt_text, pd.concat(data).rename(columns={"value": "activity"}))
