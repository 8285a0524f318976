"""Reading a user's predictions, as spreadsheets and scripts save them."""

import gzip
import re
import zlib
from itertools import islice
from pathlib import Path
from typing import TextIO

import numpy as np
import pandas as pd

from askew.errors import InputError
from askew.orientation.outcomes import ANGLES

COLUMNS = [*ANGLES, "correct"]
MOST_ROWS = 20_000_000

_TRUTH = {
    **dict.fromkeys(["true", "t", "yes", "y", "1", "1.0", "1.00"], True),
    **dict.fromkeys(["false", "f", "no", "n", "0", "0.0", "0.00"], False),
}
_SEPARATORS = ";", "\t", ",", r"\|", r"\s+"
_ROUNDING = 0.005  # how far past its range an angle with two decimals may be
_HEADER_WITHIN, _AT_ONCE = 100, 250_000  # lines


def read(file: Path, degrees: bool = False) -> pd.DataFrame:
    """The rows, with each angle brought into [−π, π] and `correct` as a bool."""
    try:
        with _opened(file) as text:
            above, separator, names = _header(file, text)
            lines = text.seek(0)
            while block := text.read(2**22):
                if (lines := lines + block.count("\n")) > MOST_ROWS:
                    raise InputError(f"{file} has over {MOST_ROWS:,} rows, the most that we read.")
        with _opened(file) as text:
            # Read as rows, header and all, so that pandas refuses one with a field too many.
            chunks = pd.read_csv(
                text,
                sep=separator if separator == r"\s+" else separator[-1],
                skiprows=above,
                header=None,
                names=range(len(names)),
                dtype=object,
                na_filter=False,
                skip_blank_lines=False,
                skipinitialspace=True,
                chunksize=_AT_ONCE,
            )
            parts = []
            for rows in chunks:
                rows = rows.set_axis(names, axis="columns")[COLUMNS].drop(index=0, errors="ignore")
                parts.append(_views(file, rows.set_axis(rows.index + above + 1), degrees))
    except InputError:
        raise
    except (OSError, ValueError, EOFError, zlib.error) as error:
        raise InputError(f"{file} can't be read as CSV: {str(error).strip()}") from error
    views = pd.concat(parts)
    if views.empty:
        raise InputError(f"{file} has no rows below its header.")
    if degrees and views.pop("largest").max() <= 2 * np.pi + _ROUNDING:
        raise InputError(
            f"No angle in {file} is over 2π, so they look like radians. Drop --degrees."
        )
    return views[COLUMNS]


def _opened(file: Path) -> TextIO:
    """Only ASCII matters here, so a title or a note in another encoding does no harm."""
    opener = gzip.open if file.suffix.lower() == ".gz" else open
    text: TextIO = opener(file, "rt", encoding="utf-8-sig", errors="replace")  # type: ignore[assignment]
    return text


def _header(file: Path, text: TextIO) -> tuple[int, str, list[str]]:
    """How many lines are above it, its separator, and its names."""
    lines = list(islice(iter(lambda: text.readline(2**16), ""), _HEADER_WITHIN))
    for above, line in enumerate(lines):
        for separator in _SEPARATORS:
            # A separator inside quotes is part of a name.
            fields = re.split(rf'{separator}(?=(?:[^"]*"[^"]*")*[^"]*$)', line.strip(" \n"))
            names = [field.strip().strip("\"'# ").lower() for field in fields]
            if set(COLUMNS) <= set(names):
                if twice := [name for name in COLUMNS if names.count(name) > 1]:
                    raise InputError(f"{file} has more than one column {twice[0]}.")
                return above, separator, names
    raise InputError(
        f"{file} can't be read: it needs each of the columns {', '.join(COLUMNS)} in a header "
        f"line, in UTF-8. It begins with {''.join(lines)[:80]!r}."
    )


def _views(file: Path, rows: pd.DataFrame, degrees: bool) -> pd.DataFrame:
    """`rows` are texts, by line number."""
    rows = rows[(rows != "").any(axis="columns")]

    def require(column: str, valid: "pd.Series[bool]", rule: str) -> None:
        if not valid.all():
            line = valid.idxmin()
            raise InputError(
                f"{file}, line {line}: {column} is {rows[column][line]!r}, but {rule}."
            )

    correct = rows.correct.map({each: _TRUTH.get(_plain(each)) for each in rows.correct.unique()})
    require("correct", correct.notna(), "must be true, false, yes, no, 1 or 0")
    views = pd.DataFrame({"correct": correct.astype(bool), "largest": 0.0})
    for name, limit in zip(ANGLES, (np.pi, np.pi / 2, np.pi), strict=True):
        typed = pd.to_numeric(rows[name].map(_plain), errors="coerce").astype(float)
        require(name, np.isfinite(typed), "must be a number")
        angle = np.radians(typed) if degrees else typed
        wrapped = angle.where(angle.abs() <= np.pi, (angle + np.pi) % (2 * np.pi) - np.pi)
        rule = (
            f"must be within ±{np.degrees(limit):.0f} degrees, give or take one full turn"
            if degrees
            else f"must be within ±{limit:.2f} radians, give or take one full turn "
            "(for degrees, add --degrees)"
        )
        require(
            name,
            (angle.abs() <= 2 * np.pi + _ROUNDING) & (wrapped.abs() <= limit + _ROUNDING),
            rule,
        )
        views[name], views["largest"] = (
            wrapped.clip(-limit, limit),
            np.maximum(views.largest, typed.abs()),
        )
    return views


def _plain(text: str) -> str:
    """No angle needs a separator of thousands, so a comma is a decimal one."""
    return text.strip().lower().replace(",", ".").replace("−", "-")
