"""A rectangle of the plane, such as the part that a plot shows."""

import math
from typing import NamedTuple

import numpy as np

from engine.arrays import Floats, Real, Span

Point = tuple[float, float]


class Box(NamedTuple):
    left: float
    right: float
    bottom: float
    top: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom

    @property
    def spans(self) -> tuple[Span, Span]:
        return (self.left, self.right), (self.bottom, self.top)

    def at(self, across: Real, up: Real) -> tuple[Real, Real]:
        return self.left + across * self.width, self.bottom + up * self.height

    def shares(self, x: Real, y: Real) -> tuple[Real, Real]:
        return (x - self.left) / self.width, (y - self.bottom) / self.height

    def grid(self, count: int) -> tuple[Floats, Floats]:
        steps = np.linspace(0, 1, count)
        return self.at(steps[None, :], steps[:, None])

    def rounded(self, point: Point) -> Point:
        """Without the digits that a pointer cannot mean."""
        x, y = (
            round(value, 3 - math.floor(math.log10(side)))
            for value, side in zip(point, (self.width, self.height), strict=True)
        )
        return x, y

    def has(self, x: Real, y: Real) -> Real:
        return (self.left <= x) & (x <= self.right) & (self.bottom <= y) & (y <= self.top)

    def crossing(self, inside: Point, outside: Point) -> Point:
        """Where the line between the two meets the edge."""
        share = min(
            (min(max(end, low), high) - start) / (end - start)
            for start, end, (low, high) in zip(inside, outside, self.spans, strict=True)
            if end != start
        )
        return inside[0] + share * (outside[0] - inside[0]), inside[1] + share * (outside[1] - inside[1])

    def holding(self, point: Point) -> "Box":
        """This box, widened about its centre if the point lies outside."""
        reach = max(abs(share - 0.5) for share in self.shares(*point))
        if reach <= 0.5:
            return self
        (left, bottom), (right, top) = (self.at(*[0.5 + side * reach] * 2) for side in (-1.1, 1.1))
        return Box(left, right, bottom, top)
