"""A loss over two variables, with the view that shows it."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import repeat
from typing import Any

import numpy as np

from engine.arrays import Floats, Real, Span
from engine.box import Box, Point
from engine.text import N_

# What the float functions raise where a formula has no value.
NO_VALUE = (ArithmeticError, ValueError)
VERDICTS = {
    "minimum": N_("minimum"),
    "maximum": N_("maximum"),
    "saddle": N_("saddle"),
    "degenerate": N_("degenerate"),
}


@dataclass(frozen=True)
class Curvature:
    """The Hessian's eigenvalues, largest first, with their directions."""

    values: Point
    directions: tuple[Point, Point]

    def verdict(self, flat: float = 0.0) -> str:
        """What a point with no slope and this curvature is. Below `flat`, a curvature counts as none."""
        high, low = self.values
        if min(abs(high), abs(low)) <= flat:
            return "degenerate"
        return "minimum" if low > 0 else "maximum" if high < 0 else "saddle"


class Surface(ABC):
    box: Box
    start: Point
    # A rate that gives plain descent a good race.
    plain_rate: float
    axes: tuple[str, str] = ("x", "y")
    equal_axes = True
    is_quadratic = False
    rows = 0
    # The batch that stands for the whole loss.
    everything: Any

    @abstractmethod
    def loss(self, x: Real, y: Real) -> Real:
        """For floats or arrays. NaN where the loss is undefined."""

    @abstractmethod
    def gradient(self, x: Real, y: Real, batch: Any) -> tuple[Real, Real]: ...

    @abstractmethod
    def hessian(self, x: Real, y: Real) -> tuple[Real, Real, Real]: ...

    def sketch(self, x: Floats, y: Floats) -> Floats:
        """The loss at many points, good enough to draw."""
        return np.asarray(self.loss(x, y))

    def has_value(self, point: Point) -> bool:
        return bool(np.isfinite(self.sketch(*np.array(point))))

    def batches(self, size: int, seed: int | None, first: int, count: int) -> Iterable[Any]:
        """What updates number `first` and on are to see. A seed of None keeps the rows in order."""
        return repeat(self.everything, count)

    def cost(self, batch_size: int) -> float:
        """Roughly the microseconds that one update takes, to pace the streaming."""
        return 1.0

    def newton_step(self, x: Real, y: Real, batch: Any) -> tuple[Real, Real]:
        """The gradient times the inverse Hessian, or its pseudo-inverse where it has none."""
        (gx, gy), (a, b, c) = self.gradient(x, y, batch), self.hessian(x, y)
        determinant, trace = a * c - b * b, a + c
        # Truth values as factors choose between the two, for floats and arrays alike.
        singular = abs(determinant) <= 1e-15 * (abs(a * c) + b * b)
        full = (1 - singular) / (determinant + singular)
        part = singular / (trace * trace + (trace * trace == 0))
        return (
            full * (c * gx - b * gy) + part * (a * gx + b * gy),
            full * (a * gy - b * gx) + part * (b * gx + c * gy),
        )

    def curvature(self, point: Point) -> Curvature:
        a, b, c = self.hessian(*point)
        values, vectors = np.linalg.eigh([[a, b], [b, c]])
        low, high = (tuple((vector * np.sign(vector[np.abs(vector).argmax()])).tolist()) for vector in vectors.T)
        return Curvature((float(values[1]), float(values[0])), (high, low))

    def verdict(self, point: Point) -> str:
        lowest, highest = self.levels
        return self.curvature(point).verdict(1e-9 * (highest - lowest) / (self.box.width * self.box.height))

    def flat_point_near(self, point: Point) -> Point | None:
        """Where Newton's method finds no slope, if it does."""
        x, y = point
        width, height = self.box.width, self.box.height
        try:
            for _step in range(80):
                dx, dy = self.newton_step(x, y, self.everything)
                x, y = x - dx, y - dy
                if not abs(dx) / width + abs(dy) / height > 1e-13:
                    break
            gx, gy = self.gradient(x, y, self.everything)
            bends = sum(self.hessian(x, y))
        except NO_VALUE:
            return None
        is_flat = abs(gx) * width + abs(gy) * height <= 1e-9 * (self.levels[1] - self.levels[0])
        return (x, y) if is_flat and math.isfinite(bends + self.loss(x, y)) else None

    @cached_property
    def survey(self) -> Floats:
        return self.sketch(*self.box.grid(65))

    @cached_property
    def levels(self) -> Span:
        """The lowest and the highest loss in view."""
        known = self.survey[np.isfinite(self.survey)]
        return float(known.min()), float(known.max())

    @cached_property
    def minimum(self) -> Point | None:
        """The lowest point in view, if the surface has a minimum there."""
        row, column = np.unravel_index(np.nanargmin(self.survey), self.survey.shape)
        point = self.flat_point_near(self.box.at(int(column) / 64, int(row) / 64))
        if point is None or not self.box.has(*point) or self.curvature(point).values[1] < -1e-9:
            return None
        return point if self.loss(*point) <= self.levels[0] + 1e-9 * abs(self.levels[1]) else None

    @cached_property
    def floor(self) -> float:
        return self.levels[0] if self.minimum is None else float(self.loss(*self.minimum))

    @cached_property
    def stable_rate(self) -> float | None:
        """2 over the largest curvature at the minimum."""
        if self.minimum is None or self.verdict(self.minimum) == "maximum":
            return None
        steepest = self.curvature(self.minimum).values[0]
        return 2 / steepest if steepest * self.box.width**2 > 1e-9 * (self.levels[1] - self.floor) else None

    @property
    def condition(self) -> float | None:
        """The largest curvature at the minimum over the smallest."""
        if self.minimum is None:
            return None
        high, low = self.curvature(self.minimum).values
        return high / low if low > 1e-14 * high else None
