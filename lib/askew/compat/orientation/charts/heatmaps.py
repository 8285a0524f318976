"""A study's heatmaps, loaded by the chart itself."""

import altair as alt

from askew.compat.orientation.grid import Study
from askew.metrics.cube import Cube
from askew.orientation import wording
from askew.orientation.charts.heatmaps import by_experiment
from askew.orientation.tables import load


def of_study(study: Study, column: str = "correct") -> alt.TopLevelMixin:
    experiments = {
        wording.heading(study.setup, condition): load(
            [spec for cell in cells for spec in cell.predictions]
        )
        for condition, cells in study.by_condition().items()
    }
    return by_experiment(experiments, Cube(study.setup.sizes.cubelets), column)
