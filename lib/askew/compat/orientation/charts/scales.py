"""The colour scales that several charts share."""

import altair as alt

from askew import colours
from askew.orientation import wording

SETS = alt.Scale(domain=["G", "not G"], range=[colours.GENERALIZABLE, colours.NOT_GENERALIZABLE])
MODELS = alt.Scale(
    domain=list(wording.MODELS.values()),
    range=[
        *colours.NULLS,
        colours.SMALL_ANGLE,
        colours.IN_PLANE,
        colours.BOTH_COMPONENTS,
        colours.ALL_COMPONENTS,
    ],
)
