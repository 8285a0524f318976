"""The formats in which a chapter's outputs carry what the site, `verify` and readers take."""

import re
from typing import Any

import pandas as pd

# JupyterLab draws this type itself, offline; the site turns it into HTML.
VEGA_LITE = "application/vnd.vegalite.v5+json"
# A table's numbers. A chart has its own under `usermeta`.
TABLE = "text/csv"
# A chapter's entries for claims.json, without their `chapter`.
CLAIMS = "application/vnd.askew.claims+json"
# Prose whose condition is false.
UNMET = "application/vnd.askew.unmet+json"
# Where the site puts a `part` of the front page, or without one the table of all verdicts.
OVERVIEW = "application/vnd.askew.overview+json"

_FORMULA = re.compile(r"\s*(?:[=+@]|-(?![\d.]+$))")


def as_cell(value: Any) -> Any:
    """A text that a spreadsheet would take for a formula gets an apostrophe in front."""
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def as_csv(frame: pd.DataFrame) -> str:
    frame = frame.map(as_cell)
    return str(frame.to_csv(index=False, float_format="%.8g", lineterminator="\n"))
