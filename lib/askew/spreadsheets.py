"""Tables as CSV that a spreadsheet opens safely."""

import re

import pandas as pd

_FORMULA = re.compile(r"\s*(?:[=+@]|-(?![\d.]+$))")


def as_csv(frame: pd.DataFrame) -> str:
    """A text that a spreadsheet would take for a formula gets an apostrophe in front."""
    frame = frame.map(
        lambda each: f"'{each}" if isinstance(each, str) and _FORMULA.match(each) else each
    )
    return str(frame.to_csv(index=False, float_format="%.8g", lineterminator="\n"))
