"""Reading a user's predictions: a CSV file with the columns alpha, beta, gamma and correct."""

import zlib
from pathlib import Path

import numpy as np
import pandas as pd

from askew.errors import InputError
from askew.orientation.outcomes import ANGLES

COLUMNS = [*ANGLES, "correct"]

_TRUTH = {"true": True, "1": True, "1.0": True, "false": False, "0": False, "0.0": False}
_ROUNDING = 0.005  # how far past its range an angle with two decimals may be


def read(file: Path, degrees: bool = False) -> pd.DataFrame:
    """The rows, with α and γ brought into [−π, π] and `correct` as a bool."""
    try:
        # Read as rows, header and all, so that pandas refuses one with a field too many.
        rows = pd.read_csv(
            file, header=None, dtype=str, keep_default_na=False, skip_blank_lines=False
        )
    except (OSError, ValueError, EOFError, zlib.error) as error:
        raise InputError(f"{file} can't be read as CSV: {str(error).strip()}") from error
    rows.index += 1  # line numbers
    header = rows.loc[1].str.strip().tolist()
    if any(header.count(name) != 1 for name in COLUMNS):
        raise InputError(
            f"{file} needs each of the columns {', '.join(COLUMNS)} once, and has {header}."
        )
    rows = rows.set_axis(header, axis="columns").drop(index=1)[COLUMNS]
    rows = rows[(rows != "").any(axis="columns")]
    if rows.empty:
        raise InputError(f"{file} has no rows below its header.")

    def require(column: str, valid: "pd.Series[bool]", rule: str) -> None:
        if not valid.all():
            line = valid.idxmin()
            raise InputError(
                f"{file}, line {line}: {column} is {rows[column][line]!r}, but {rule}."
            )

    views = pd.DataFrame({"correct": rows.correct.str.strip().str.lower().map(_TRUTH)})
    require("correct", views.correct.notna(), "must be true, false, 1 or 0")
    for name, limit in zip(ANGLES, (2 * np.pi, np.pi / 2, 2 * np.pi), strict=True):
        typed = pd.to_numeric(rows[name], errors="coerce")
        require(name, np.isfinite(typed), "must be a number")
        angle = np.radians(typed) if degrees else typed
        rule = (
            f"must be within ±{np.degrees(limit):.0f} degrees"
            if degrees
            else f"must be within ±{limit:.2f} radians (for degrees, add --degrees)"
        )
        require(name, angle.abs() <= limit + _ROUNDING, rule)
        views[name] = angle.where(angle.abs() <= np.pi, (angle + np.pi) % (2 * np.pi) - np.pi)
    views["beta"] = views.beta.clip(-np.pi / 2, np.pi / 2)
    if degrees and views[ANGLES].abs().max(axis=None) <= np.radians(2 * np.pi):
        raise InputError(
            f"No angle in {file} is over 2π, so they look like radians. Drop --degrees."
        )
    return views.astype({"correct": bool})
