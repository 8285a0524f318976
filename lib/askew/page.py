"""What chapters show: computed prose, tables, pictures and the charts' common look."""

import base64
import io
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import altair as alt
import numpy as np
import pandas as pd
from numpy.typing import NDArray
from PIL import Image

# JupyterLab draws this type itself, offline; the site turns it into HTML.
VEGA_LITE = "application/vnd.vegalite.v5+json"

alt.renderers.register("askew", lambda spec, **_: {VEGA_LITE: spec, "text/plain": "A chart"})
alt.renderers.enable("askew")
alt.data_transformers.disable_max_rows()  # a test bounds the size of pages instead


@alt.theme.register("askew", enable=True)
def _theme() -> alt.theme.ThemeConfig:
    text: Any = {"labelFontSize": 11, "titleFontSize": 12, "titleFontWeight": "normal"}
    return {
        "config": {
            "view": {"stroke": None, "continuousWidth": 320, "continuousHeight": 220},
            "axis": {**text, "gridColor": "#eeeeee"},
            "legend": {**text, "labelLimit": 260},
            "header": {**text, "labelFontSize": 12},
            "title": {"fontSize": 13},
        }
    }


@dataclass(frozen=True)
class Prose:
    """Markdown with computed numbers in it."""

    text: str

    def _repr_markdown_(self) -> str:
        return self.text


@dataclass(frozen=True)
class Table:
    """A data frame without its index. A missing value reads as `missing`."""

    frame: pd.DataFrame
    digits: int = 3
    missing: str = "–"

    def _repr_html_(self) -> str:
        html = self.frame.to_html(
            index=False,
            border=0,
            justify="left",
            na_rep=self.missing,
            float_format=f"{{:.{self.digits}f}}".format,
        )
        return f'<div class="askew-table">{html}</div>'


def not_run(title: str = "", size: int = 130) -> alt.Chart:
    """What stands in for a chart that has no runs."""
    view = alt.ViewBackground(fill="#f3f3f3")
    chart = alt.Chart(
        pd.DataFrame({"text": ["not run"]}), title=title, width=size, height=size, view=view
    )
    return chart.mark_text(fontSize=13, color="#555555").encode(text="text")


def listed(items: Iterable[object]) -> str:
    """As in "a, b and c"."""
    *first, last = map(str, items)
    return f"{', '.join(first)} and {last}" if first else last


def picture(image: NDArray[np.uint8], see_through: bool = False) -> str:
    """A grey image as a URL that holds it. `see_through` drops the black background."""
    file = io.BytesIO()
    Image.fromarray(image).save(file, "PNG", optimize=True, transparency=0 if see_through else None)
    return "data:image/png;base64," + base64.b64encode(file.getvalue()).decode()
