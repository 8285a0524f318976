"""Marks that the perspective charts share."""

from typing import Literal

import altair as alt

from askew import colours

REGIMES = alt.Scale(domain=["diverse", "restricted"], range=[colours.TOTAL, colours.INNATE])
DASHES = alt.Scale(domain=["diverse", "restricted"], range=[[1, 0], [5, 3]])
KEY = alt.Title(
    "Colour: ours.  White diamonds: the paper's printed values.",
    orient="bottom",
    anchor="middle",
    fontSize=11,
    fontWeight="normal",
    offset=8,
)


def circles(base: alt.Chart, colour: str) -> alt.Chart:
    return base.mark_point(filled=True, size=70, opacity=1, color=colour)


def diamonds(base: alt.Chart) -> alt.Chart:
    """For the column `paper`. A chart that has them takes KEY as its title."""
    return base.mark_point(
        shape="diamond", fill="white", stroke="black", strokeWidth=1.2, size=60, opacity=1
    )


def whiskers(base: alt.Chart, axis: Literal["x", "y"]) -> alt.Chart:
    """One standard deviation over repeats either side of `mean`. A single run's has no length."""
    ends = {"low": "datum.mean - (datum.sd || 0)", "high": "datum.mean + (datum.sd || 0)"}
    return (
        base.transform_calculate(
            **{name: f"isValid(datum.mean) ? {end} : null" for name, end in ends.items()}
        )
        .mark_rule(color="black", strokeWidth=1.5)
        .encode(**{axis: "low:Q", f"{axis}2": "high:Q"})
    )
