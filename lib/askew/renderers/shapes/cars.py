"""Cars: a body from -1 to 1 on wheels, in styles that differ at 32 px."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from askew.renderers.shapes.parts import Mesh, at_rest, box, loft, pair, prism
from askew.streams import Stream

# Where each style's cabin starts and ends, as ranges along the body.
CABINS = {
    "saloon": ((-0.7, -0.5), (0.3, 0.55)),
    "coupe": ((-0.95, -0.6), (0.1, 0.35)),
    "estate": ((-1.0, -0.95), (0.25, 0.55)),
    "van": ((-1.0, -0.98), (0.7, 0.95)),
    "pickup": ((-0.2, 0.05), (0.55, 0.7)),
    "lorry": ((0.35, 0.5), (0.9, 1.0)),
    "tanker": ((0.35, 0.5), (0.85, 1.0)),
    "roadster": ((0.05, 0.15), (0.3, 0.4)),
}


@dataclass(frozen=True)
class Body:
    """The lower body, whose floor is at height 0."""

    half_width: float
    height: float
    cabin_back: float
    cabin_front: float
    roof: float


def car(draw: Stream) -> Mesh:
    style = draw.choice(list(CABINS))
    low = style in ("coupe", "roadster")
    height = draw.uniform(0.17, 0.28) if low else draw.uniform(0.2, 0.42)
    roof = height + (draw.uniform(0.17, 0.27) if low else draw.uniform(0.22, 0.48))
    back, front = (draw.uniform(*limits) for limits in CABINS[style])
    body = Body(draw.uniform(0.28, 0.55), height, back, front, roof)
    return at_rest(
        [*_shell(draw, body, style), *_wheels(draw, body, style), *_load(draw, body, style)]
    )


def _section(forward: float, half_width: float, top: float) -> list[tuple[float, float, float]]:
    corners = [(-half_width, 0), (half_width, 0), (half_width, top), (-half_width, top)]
    return [(right, forward, up) for right, up in corners]


def _shell(draw: Stream, body: Body, style: str) -> Iterator[Mesh]:
    width, height = body.half_width, body.height
    back, front = body.cabin_back, body.cabin_front
    boot = draw.uniform(0.7, 1) if style in ("saloon", "coupe", "roadster") else 1
    bonnet = 1 if front > 0.85 else draw.uniform(0.55, 1)
    yield loft(
        [
            _section(-1, width * boot, height * boot),
            _section(-0.5, width, height),
            _section(max(front, 0.4), width, height),
            _section(1.01, width * bonnet, height * draw.uniform(0.5, 0.95)),
        ]
    )
    length = front - back
    windscreen = min(draw.uniform(0.1, 0.4), 0.4 * length)
    rear = length * (draw.uniform(0.2, 0.4) if style in ("saloon", "coupe") else 0.05)
    levels = [
        (0.95 * width, back, front, 0.7 * height),
        (draw.uniform(0.65, 0.9) * width, back + rear, front - windscreen, body.roof),
    ]
    yield loft([[(-w, b, up), (w, b, up), (w, f, up), (-w, f, up)] for w, b, f, up in levels])


def _wheels(draw: Stream, body: Body, style: str) -> Iterator[Mesh]:
    radius, base = draw.uniform(0.14, 0.28), draw.uniform(0.48, 0.72)
    outside = body.half_width + draw.uniform(0.02, 0.16)
    drop = draw.uniform(0, 0.6) * radius
    axles = [base, -base]
    if style in ("lorry", "tanker", "pickup") and draw.chance(0.4):
        axles.append(2.1 * radius - base)
    turn = np.arange(8) * np.pi / 4
    for axle in axles:
        rim = list(zip(axle + radius * np.cos(turn), radius * np.sin(turn) - drop, strict=True))
        yield pair(prism(rim, body.half_width - 0.1, outside))


def _load(draw: Stream, body: Body, style: str) -> Iterator[Mesh]:
    width, height, back = body.half_width, body.height, body.cabin_back
    if style == "lorry":
        top = draw.choice([height + 0.12, body.roof + draw.uniform(0.05, 0.3)])
        yield box((-1.08 * width, -1.02, height), (1.08 * width, back - 0.1, top))
    elif style == "tanker":
        turn = (np.arange(8) + 0.5) * np.pi / 4
        radius = draw.uniform(0.22, 0.34)
        ring = np.stack([width * np.sin(turn), 0 * turn, height + radius * (0.9 + np.cos(turn))], 1)
        yield loft([ring + (0, -1, 0), ring + (0, back - 0.1, 0)])
    elif style == "pickup":
        top = height + draw.uniform(0.1, 0.2)
        yield pair(box((width - 0.08, -1, height), (width, back, top)))
        yield box((-width, -1, height), (width, -0.92, top))
    elif style == "roadster":
        yield pair(box((0.08, -0.45, height), (0.8 * width, -0.3, height + 0.16)))
    elif draw.chance(0.4) and style != "coupe":
        middle, reach = (back + body.cabin_front) / 2 - 0.05, draw.uniform(0.08, 0.3)
        top = body.roof + draw.uniform(0.1, 0.18)
        yield box((-0.55 * width, middle - reach, body.roof), (0.55 * width, middle + reach, top))
    if style in ("coupe", "roadster", "saloon") and draw.chance(0.45):
        top = height + draw.uniform(0.15, 0.28)
        yield box((-width, -1.05, top - 0.05), (width, -0.83, top))
        yield pair(box((0.4 * width, -0.97, 0.5 * height), (0.4 * width + 0.06, -0.88, top)))
