"""Surfaces with a saddle, and what it means to have left it."""

from dataclasses import dataclass
from functools import cache, cached_property, lru_cache

import numpy as np

from engine.arrays import Floats, Real
from engine.box import Box, Point
from engine.descent.formula_surface import FormulaSurface
from engine.descent.surface import Curvature
from engine.errors import InputError
from engine.text import N_, _, rounded

BOX = Box(-1.7, 1.7, -1.7, 1.7)
RATE = 0.05
# Each has its saddle at the origin and its ridge along y = 0.
PRESETS = {
    "two-minima": (N_("Between two minima"), "x^2/2 + y^4/4 - y^2/2"),
    "simple": (N_("x² − y²"), "x^2 - y^2"),
    "monkey": (N_("Monkey saddle"), "x^3/3 - xy^2"),
    "flat": (N_("Long flat saddle"), "x^2/2 - y^2/10"),
}


@dataclass(frozen=True, eq=False)
class Saddle:
    surface: FormulaSurface
    point: Point
    # The distance from the ridge at which a runner has escaped.
    reach: float
    # Unit directions: along the ridge, where the surface curves up, and across it.
    along: Point = (1.0, 0.0)
    across: Point = (0.0, 1.0)

    @cached_property
    def curvature(self) -> Curvature:
        return Curvature(self.surface.curvature(self.point).values, (self.along, self.across))

    @cached_property
    def level(self) -> float:
        return float(self.surface.loss(*self.point))

    def place(self, along: Real, across: Real) -> tuple[Real, Real]:
        return (
            self.point[0] + along * self.along[0] + across * self.across[0],
            self.point[1] + along * self.along[1] + across * self.across[1],
        )

    def coordinates(self, x: Real, y: Real) -> tuple[Real, Real]:
        """How far along the ridge from the saddle, and how far off it."""
        dx, dy = x - self.point[0], y - self.point[1]
        return dx * self.along[0] + dy * self.along[1], dx * self.across[0] + dy * self.across[1]

    def onto_ridge(self, point: Point) -> Point:
        return self.place(self.coordinates(*point)[0], 0.0)

    def has_escaped(self, x: Floats, y: Floats, loss: Floats, first_loss: float) -> Real:
        """Clear of the ridge without having been thrown uphill, or down a ridge that falls behind the saddle."""
        along, across = self.coordinates(x, y)
        escaped = (np.abs(across) > self.reach) & (loss <= max(self.level, first_loss))
        for side in self.falling_sides:
            escaped |= side * along > self.reach
        return escaped

    @cached_property
    def falling_sides(self) -> list[int]:
        return [side for side in (1, -1) if self.surface.loss(*self.place(side * self.reach, 0.0)) < self.level]

    def _stretch(self, past: float) -> Floats:
        """Distances along the ridge. Where it falls away, they end `past` reaches behind the saddle."""
        back, ahead = (past if side in self.falling_sides else 12 for side in (-1, 1))
        return np.linspace(-back, ahead, round(10 * (back + ahead)) + 1) * self.reach

    def ridge(self) -> tuple[Floats, Floats]:
        return self.place(self._stretch(0), 0.0)

    def finish_lines(self) -> list[tuple[Floats, Floats]]:
        """The lines beyond which a runner has escaped."""
        lines = [self.place(self._stretch(1), side * self.reach) for side in (1, -1)]
        across = np.linspace(-1, 1, 21) * self.reach
        return lines + [self.place(side * self.reach, across) for side in self.falling_sides]

    @cached_property
    def sections(self) -> tuple[Floats, Floats, Floats]:
        """Distances from the saddle, with the heights there along the ridge and across it."""
        distance = np.linspace(-3.2, 3.2, 81) * self.reach
        heights = self.surface.sketch
        return distance, heights(*self.place(distance, 0.0)), heights(*self.place(0.0, distance))


@cache
def preset_saddle(name: str) -> Saddle:
    return Saddle(FormulaSurface(PRESETS[name][1], BOX, plain_rate=RATE), (0.0, 0.0), reach=0.5)


@lru_cache(4)
def find_saddle(surface: FormulaSurface) -> Saddle:
    """The saddle nearest to the middle of the view."""
    box = surface.box
    shares = np.linspace(0.1, 0.9, 9).round(1).tolist()
    seeds = sorted(((a, b) for a in shares for b in shares), key=lambda seed: np.hypot(seed[0] - 0.5, seed[1] - 0.5))
    for seed in seeds:
        point = surface.flat_point_near(box.at(*seed))
        if point and box.has(*point) and _rises_and_falls(surface, point):
            reach = rounded(min(box.width, box.height) / 8, 1)
            return Saddle(surface, point, reach, *surface.curvature(point).directions[:: _order(surface, point)])
    raise InputError(_("This formula has no saddle point in the view range. Try x^2 - y^2, or widen the range."))


def _rises_and_falls(surface: FormulaSurface, point: Point) -> bool:
    if (verdict := surface.verdict(point)) != "degenerate":
        return verdict == "saddle"
    angle = np.linspace(0, 2 * np.pi, 36)
    ring = point[0] + surface.box.width / 50 * np.cos(angle), point[1] + surface.box.height / 50 * np.sin(angle)
    rise = surface.loss(*ring) - surface.loss(*point)
    return bool((rise > 0).any() and (rise < 0).any())


def _order(surface: FormulaSurface, point: Point) -> int:
    """1 if the first direction of curvature is the ridge. Where nothing curves, the heights decide."""
    if surface.verdict(point) != "degenerate":
        return 1
    steps = np.array([-1.0, 1.0]) * surface.box.width / 50
    first, second = (
        surface.loss(point[0] + steps * dx, point[1] + steps * dy).max()
        for dx, dy in surface.curvature(point).directions
    )
    return 1 if first >= second else -1
