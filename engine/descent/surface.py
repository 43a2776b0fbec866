"""A loss over two variables, with the view that shows it."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np

from engine.arrays import Floats, Real, Span
from engine.controls import Numbers
from engine.descent.expression import FOR_ARRAYS, FOR_FLOATS, Library, as_function
from engine.descent.formula import read_formula
from engine.errors import InputError
from engine.text import N_, _

Point = tuple[float, float]
# What the float functions raise where a formula has no value.
NO_VALUE = (ArithmeticError, ValueError)
VERDICTS = {
    "minimum": N_("minimum"),
    "maximum": N_("maximum"),
    "saddle": N_("saddle"),
    "degenerate": N_("degenerate"),
}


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

    def holding(self, point: Point) -> "Box":
        """This box, widened about its centre if the point lies outside."""
        reach = max(abs(share - 0.5) for share in self.shares(*point))
        if reach <= 0.5:
            return self
        (left, bottom), (right, top) = (self.at(*[0.5 + side * reach] * 2) for side in (-1.1, 1.1))
        return Box(left, right, bottom, top)


@dataclass(frozen=True, eq=False)
class ViewRange(Numbers):
    def check(self, value: tuple[float, ...]) -> None:
        super().check(value)
        box = Box(*value)
        if min(box.width, box.height) < max(1e-9, 1e-9 * max(map(abs, box))):
            raise self.refusal(_("x from, x to, y from, y to, each pair rising"), self.show(value))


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
        if point is None or self.box.holding(point) != self.box or self.curvature(point).values[1] < -1e-9:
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


class FormulaSurface(Surface):
    """It has no rows. Its batches are pairs of noise, which are added to the gradient."""

    everything = (0.0, 0.0)

    def __init__(
        self,
        text: str,
        box: Box,
        start: Point | None = None,
        plain_rate: float | None = None,
        library: Library = FOR_FLOATS,
    ) -> None:
        formula = read_formula(text)
        self.text, self.box = text, box
        self.equal_axes = 0.5 <= box.width / box.height <= 2
        self.is_quadratic = all(node.value is not None for node in formula.hessian)
        self._loss = as_function(formula.value, FOR_ARRAYS)
        self._dx, self._dy = (as_function(node, library) for node in formula.gradient)
        self._second = [as_function(node, library) for node in formula.hessian]
        if np.isnan(self.survey).all():
            raise InputError(_("The formula has no value anywhere in the view range."))
        if self.levels[0] == self.levels[1]:
            raise InputError(_("The formula has the same value all over the view, so there is no slope to follow."))
        self.start = start or self._high_point()
        self.plain_rate = plain_rate or self._gentle_rate()

    def cost(self, batch_size: int) -> float:
        return 1 + sum(node.size for node in read_formula(self.text).gradient) / 20

    @cached_property
    def for_swarm(self) -> "FormulaSurface":
        return FormulaSurface(self.text, self.box, self.start, self.plain_rate, FOR_ARRAYS)

    def loss(self, x: Real, y: Real) -> Real:
        with np.errstate(all="ignore"):
            return self._loss(x, y) + np.zeros(np.broadcast(x, y).shape)

    def sketch(self, x: Floats, y: Floats) -> Floats:
        loss = self.loss(x, y)
        return np.where(np.abs(loss) < 1e150, loss, np.nan)

    def gradient(self, x: Real, y: Real, batch: tuple[Real, Real]) -> tuple[Real, Real]:
        return self._dx(x, y) + batch[0], self._dy(x, y) + batch[1]

    def hessian(self, x: Real, y: Real) -> tuple[Real, Real, Real]:
        xx, xy, yy = self._second
        return xx(x, y), xy(x, y), yy(x, y)

    def _high_point(self) -> Point:
        """A start high on the surface, clear of the edges and off the axes of symmetry."""
        inner = np.full_like(self.survey, np.nan)
        inner[7:-7:2, 7:-7:2] = self.survey[7:-7:2, 7:-7:2]
        heights = self.survey if np.isnan(inner).all() else inner
        target = np.nanquantile(heights, 0.97)
        row, column = np.unravel_index(np.nanargmin(np.abs(heights - target)), heights.shape)
        return self.box.at(int(column) / 64, int(row) / 64)

    def _gentle_rate(self) -> float:
        """Crosses the view in some dozens of steps, and stays stable where it curves most."""
        steps = self.box.width / 64, self.box.height / 64
        bends = [np.diff(self.survey, 2, axis).ravel() / step**2 for axis, step in zip((1, 0), steps, strict=True)]
        known = np.abs(np.nan_to_num(np.concatenate(bends)))
        overall = (self.levels[1] - self.levels[0]) / min(self.box.width, self.box.height) ** 2
        return 0.2 / max(float(np.quantile(known, 0.9)), 4 * overall)
