"""Airplanes: a fuselage from -1 to 1, and wings, tail and engines that differ at 32 px."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from askew.renderers.shapes.parts import Mesh, Point, at_rest, box, loft, pair, tube
from askew.streams import Stream


@dataclass(frozen=True)
class Surface:
    """A right wing, tailplane or fin."""

    root: Point  # where the leading edge starts
    span: float
    chord: float  # at the root
    taper: float  # the tip's chord over the root's
    sweep: float  # how far the leading edge falls back per unit of span
    tilt: float = 0.0  # in radians: 0 is level, π/2 upright
    thickness: float = 0.05

    def leading_edge(self, share: float) -> Point:
        """The point `share` of the way from root to tip."""
        right, forward, up = self.root
        reach = share * self.span
        return (
            right + reach * np.cos(self.tilt),
            forward - reach * self.sweep,
            up + reach * np.sin(self.tilt),
        )

    def mesh(self) -> Mesh:
        back = np.array([0.0, -1.0, 0.0])
        bulge = np.array([-np.sin(self.tilt), 0.0, np.cos(self.tilt)]) * self.thickness / 2
        rings = []
        for share, chord in (0, self.chord), (1, self.chord * self.taper):
            edge = np.array(self.leading_edge(share))
            rings.append([edge + bulge, edge + chord * back, edge - bulge])
        return loft(rings)


def airplane(draw: Stream) -> Mesh:
    radius = draw.uniform(0.08, 0.21)
    plan = draw.choice(["straight", "straight", "swept", "swept", "delta", "forward", "biplane"])
    wing = _wing(draw, plan, radius)
    return at_rest(
        [
            *_fuselage(draw, radius),
            *_wings(draw, wing, plan),
            *_engines(draw, wing, radius),
            *_tail(draw, plan, radius),
        ]
    )


def _fuselage(draw: Stream, radius: float) -> Iterator[Mesh]:
    nose, tail = draw.uniform(0.2, 0.7), draw.uniform(0.4, 1.1)
    profile = [(-1, draw.uniform(0.3, 0.7)), (tail - 1, 1), (1 - nose, 1), (1 - nose / 3, 0.65)]
    yield tube((0, 0, 0), [*((ahead, share * radius) for ahead, share in profile), (1, 0)])
    extra = draw.choice(["none", "canopy", "hump", "floats"])
    if extra == "canopy":
        centre = (0, draw.uniform(0.3, 0.55), radius * 0.8)
        yield tube(centre, [(-0.35, 0), (0.05, 0.12), (0.22, 0)], sides=4)
    elif extra == "hump":
        centre = (0, draw.uniform(-0.1, 0.35), radius * 0.7)
        yield tube(centre, [(-0.6, 0), (-0.2, radius), (0.25, radius), (0.5, 0)], sides=4)
    elif extra == "floats":
        right, depth = draw.uniform(0.2, 0.4), -radius - draw.uniform(0.15, 0.3)
        yield pair(tube((right, 0.2, depth), [(-0.5, 0), (0.3, 0.1), (0.55, 0)], sides=4))
        yield pair(
            Surface(
                (0, 0.35, 0), np.hypot(right, depth), 0.15, 1, 0, np.arctan2(depth, right)
            ).mesh()
        )


def _wing(draw: Stream, plan: str, radius: float) -> Surface:
    height = draw.choice([-0.6, 0.0, 0.75]) * radius
    tilt = draw.uniform(-0.2, 0.3)
    if plan == "delta":
        span, chord = draw.uniform(0.55, 1.0), draw.uniform(0.9, 1.5)
        root = (0, chord - draw.uniform(0.65, 0.9), height)
        return Surface(root, span, chord, 0.1, 0.9 * chord / span, tilt, 0.08)
    span, chord = draw.uniform(0.7, 1.3), draw.uniform(0.3, 0.7)
    if plan == "biplane":
        root = (0, draw.uniform(0.4, 0.65), -0.7 * radius)
        return Surface(root, span, 0.7 * chord, 0.9, draw.uniform(0, 0.15), tilt / 3, 0.06)
    sweep, taper, ahead = {
        "straight": ((0, 0.15), (0.4, 1), (0.15, 0.6)),
        "swept": ((0.4, 0.95), (0.25, 0.6), (0.25, 0.6)),
        "forward": ((-0.45, -0.2), (0.35, 0.6), (-0.2, 0.15)),
    }[plan]
    root = (0, draw.uniform(*ahead), height)
    return Surface(root, span, chord, draw.uniform(*taper), draw.uniform(*sweep), tilt, 0.08)


def _wings(draw: Stream, wing: Surface, plan: str) -> Iterator[Mesh]:
    yield pair(wing.mesh())
    if plan == "biplane":
        gap = draw.uniform(0.35, 0.5)
        right, forward, up = wing.leading_edge(0.7)
        yield pair(wing.mesh()) + (0, 0.1, gap)
        yield pair(box((right - 0.02, forward - 0.12, up), (right + 0.02, forward, up + gap)))
        return
    tip = draw.choice(["plain", "plain", "tank", "winglet"])
    if tip == "tank":
        yield pair(tube(wing.leading_edge(1), [(-0.4, 0), (0, 0.1), (0.25, 0)], sides=4))
    elif tip == "winglet":
        chord = max(wing.chord * wing.taper, 0.18)
        winglet = Surface(wing.leading_edge(1), draw.uniform(0.18, 0.32), chord, 0.6, 0.5, 1.35)
        yield pair(winglet.mesh())


def _engines(draw: Stream, wing: Surface, radius: float) -> Iterator[Mesh]:
    size, length = draw.uniform(0.07, 0.14), draw.uniform(0.16, 0.3)
    pod = [(-length, 0.6 * size), (length, size)]
    layout = draw.choice(["none", "two", "two", "four", "rear", "propeller"])
    if layout == "rear":
        yield pair(tube((radius + 0.6 * size, -0.5, 0.6 * radius), pod, sides=5))
    elif layout == "propeller":
        reach = draw.uniform(0.25, 0.38)
        yield box((-reach, 0.92, -0.035), (reach, 0.97, 0.035))
        yield box((-0.035, 0.92, -reach), (0.035, 0.97, reach))
    elif layout != "none":
        drop = draw.choice([0.0, 0.9]) * size
        for share in [draw.uniform(0.35, 0.6)] if layout == "two" else [0.38, 0.72]:
            right, forward, up = wing.leading_edge(share)
            yield pair(tube((right, forward, up - drop), pod, sides=5))


def _tail(draw: Stream, plan: str, radius: float) -> Iterator[Mesh]:
    height, chord = draw.uniform(0.3, 0.62), draw.uniform(0.28, 0.5)
    span, sweep = draw.uniform(0.3, 0.6), draw.uniform(0.1, 0.8)
    root = (0.0, chord - 1, 0.0)
    fin = Surface(root, height, chord, 0.55, sweep, np.pi / 2)
    tailplane = Surface(root, span, 0.8 * chord, 0.6, 0.7 * sweep)
    layout = draw.choice(["plain", "vee"] if plan == "delta" else ["plain", "tee", "vee", "twin"])
    if layout == "vee":
        yield pair(Surface(root, 1.15 * height, chord, 0.55, sweep, draw.uniform(0.6, 1.1)).mesh())
    elif layout == "twin":
        right, forward, up = tailplane.leading_edge(1)
        plate = Surface((right, forward + 0.05, up - 0.1), height, 0.3, 0.7, 0.2, np.pi / 2)
        yield from (pair(tailplane.mesh()), pair(plate.mesh()))
    elif layout == "tee":
        top = Surface(fin.leading_edge(1), span, 0.6 * chord, 0.7, 0.5 * sweep)
        yield from (fin.mesh(), pair(top.mesh()))
    else:
        yield fin.mesh()
        if plan != "delta":
            yield pair(tailplane.mesh())
    if draw.chance(0.6 if plan in ("delta", "forward") else 0.12):
        canard = Surface((0, 0.8, 0), radius + draw.uniform(0.18, 0.32), 0.25, 0.5, 0.45)
        yield pair(canard.mesh())
