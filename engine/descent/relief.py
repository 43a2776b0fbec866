"""A height field in relief, with no OpenGL: an orthographic camera and a floating horizon.

Screen coordinates here run from the picture's centre, right and up, in units of its height.
"""

import math
from dataclasses import dataclass

import numpy as np

from engine.arrays import Bools, Floats, Ints, Real
from engine.controls import Numbers
from engine.text import _

TILTS, ZOOMS = (8.0, 89.0), (0.5, 4.0)
# The block is a unit square with hills this high, on a plinth.
HILLS, PLINTH = 0.36, 0.03


@dataclass(frozen=True, eq=False)
class Camera(Numbers):
    def check(self, value: tuple[float, ...]) -> None:
        super().check(value)
        if not (TILTS[0] <= value[1] <= TILTS[1] and ZOOMS[0] <= value[2] <= ZOOMS[1]):
            raise self.refusal(_("a turn, a tilt from 8 to 89, and a zoom from 0.5 to 4"), self.show(value))


@dataclass(frozen=True)
class Eye:
    turn: float
    tilt: float
    zoom: float

    def orbited(self, right: float, down: float, closer: float = 1.0) -> tuple[float, float, float]:
        return (
            round((self.turn + right + 180) % 360 - 180, 1),
            round(min(max(self.tilt + down, TILTS[0]), TILTS[1]), 1),
            round(min(max(self.zoom * closer, ZOOMS[0]), ZOOMS[1]), 2),
        )

    def rotate(self, a: Real, b: Real, sense: int = 1) -> tuple[Real, Real]:
        cos, sin = math.cos(math.radians(self.turn)), sense * math.sin(math.radians(self.turn))
        return a * cos - b * sin, a * sin + b * cos

    def rise(self, depth: Real, height: Real) -> Real:
        tilt = math.radians(self.tilt)
        return depth * math.sin(tilt) + (height - 0.4) * (HILLS * math.cos(tilt))


@dataclass(frozen=True, eq=False)
class Relief:
    heights: Floats
    eye: Eye
    # Screen units to one side of the block.
    scale: float
    aspect: float
    # For each column of the screen, from near to far: the highest rise of all ground so far.
    horizon: Floats
    depths: Floats
    # For each pixel, top row first: where on the ground it looks, from 0 to 1, and whether it is ground or wall.
    across: Floats
    up: Floats
    is_ground: Bools
    is_wall: Bools

    def project(self, across: Real, up: Real) -> tuple[Real, Real, Real]:
        """The screen place of points on the ground, and whether each is in sight."""
        is_inside = np.maximum(np.abs(across - 0.5), np.abs(up - 0.5)) <= 0.5 + 1e-6
        across, up = np.clip(np.nan_to_num(across), 0, 1), np.clip(np.nan_to_num(up), 0, 1)
        height = _sample(self.heights, across, up)
        side, depth = self.eye.rotate(across - 0.5, up - 0.5)
        x, y = side * self.scale, self.eye.rise(depth, height) * self.scale
        columns, count = self.horizon.shape
        column = _index((x / self.aspect + 0.5) * columns, columns)
        # Ground just in front of a point is its own slope, and must not hide it.
        nearer = _index((depth - 0.02 - self.depths[0]) / (self.depths[-1] - self.depths[0]) * count, count)
        return x, y, is_inside & (y >= self.horizon[column, nearer] - 0.002 * self.scale)

    def ground_at(self, x: float, y: float) -> tuple[float, float] | None:
        rows, columns = self.is_ground.shape
        pixel = _index((0.5 - y) * rows, rows), _index((x / self.aspect + 0.5) * columns, columns)
        return (float(self.across[pixel]), float(self.up[pixel])) if self.is_ground[pixel] else None


def _index(place: Real, count: int) -> Ints:
    return np.asarray(np.clip(np.nan_to_num(place), 0, count - 1).astype(np.intp))


def render(heights: Floats, eye: Eye, columns: int, rows: int, samples: int) -> Relief:
    """`heights` runs from 0 to 1, bottom row first. Each column of pixels walks the ground in `samples` steps."""
    aspect = columns / rows
    scale = eye.zoom * min(aspect / 1.36, 1 / (1.3 * math.sin(math.radians(eye.tilt)) + 0.35))
    side = ((np.arange(columns, dtype=np.float32) + 0.5) / columns - 0.5) * (aspect / scale)
    near, far = _crossing(eye, side)
    # Depths are held to the block, so that its near and far edges are sampled exactly.
    depths = np.linspace(-0.71, 0.71, samples, dtype=np.float32)
    depth = np.clip(depths, near[:, None], far[:, None])
    across, up = eye.rotate(side[:, None], depth, -1)
    rises = eye.rise(depth, _sample(heights, across + 0.5, up + 0.5)) * scale
    base = eye.rise(near, -PLINTH / HILLS) * scale
    missed = (near >= far)[:, None]
    horizon = np.maximum.accumulate(np.where(missed, np.float32(-9), rises), axis=1)

    # A pixel shows the first sample whose horizon passes it: count the samples that stay below.
    covered = np.clip((horizon + 0.5) * rows + 0.5, 0, rows).astype(np.intp)
    covered += np.arange(columns)[:, None] * (rows + 1)
    first = np.bincount(covered.ravel(), minlength=columns * (rows + 1)).reshape(columns, -1)[:, :-1].cumsum(axis=1)
    level = (np.arange(rows, dtype=np.float32) + 0.5) / rows - 0.5
    hit = np.clip(first, 1, samples - 1) + np.arange(columns)[:, None] * samples
    low, high, before = rises.take(hit - 1), rises.take(hit), depth.take(hit - 1)
    share = np.clip((level - low) / np.maximum(high - low, 1e-9), 0, 1)
    across, up = eye.rotate(side[:, None], before + share * (depth.take(hit) - before), -1)
    is_ground, is_wall = (first > 0) & (first < samples), (first == 0) & (level > base[:, None])
    horizon[depths < near[:, None]] = -9
    pictures = across.T[::-1] + 0.5, up.T[::-1] + 0.5, is_ground.T[::-1], is_wall.T[::-1]
    return Relief(heights, eye, scale, aspect, horizon, depths, *pictures)


def _crossing(eye: Eye, side: Floats) -> tuple[Floats, Floats]:
    """The depths at which each column's line of sight enters and leaves the square."""
    near, far = np.full_like(side, -1), np.full_like(side, 1)
    for start, slope in zip(eye.rotate(side, 0.0, -1), eye.rotate(0.0, 1.0, -1), strict=True):
        ends = (np.array([[-0.5], [0.5]], dtype=np.float32) - start) / (slope or 1e-9)
        near, far = np.maximum(near, ends.min(axis=0)), np.minimum(far, ends.max(axis=0))
    return np.minimum(near, 1), np.maximum(far, -1)


def _sample(grid: Floats, across: Floats, up: Floats) -> Floats:
    """Bilinear interpolation."""
    size = len(grid)
    x, y = (np.clip(share * (size - 1), 0, size - 1.001) for share in (across, up))
    column, row = np.floor(x), np.floor(y)
    corner = (row * size + column).astype(np.intp)
    x -= column
    below, above = grid.take(corner), grid.take(corner + size)
    below += x * (grid.take(corner + 1) - below)
    above += x * (grid.take(corner + (size + 1)) - above)
    return np.asarray(below + (y - row) * (above - below))


def draped(across: Floats, up: Floats) -> tuple[Floats, Floats]:
    """A path with its long steps cut into short ones, so that it can follow the ground."""
    lengths = np.minimum(np.hypot(np.diff(across), np.diff(up)), 3)
    pieces = np.ceil(lengths / max(0.015, lengths.sum() / 4000)).clip(1).astype(np.intp)
    knots = np.concatenate([[0], pieces.cumsum()])
    steps = np.arange(knots[-1] + 1)
    return np.interp(steps, knots, across), np.interp(steps, knots, up)


def lighting(heights: Floats) -> Floats:
    """How brightly a lamp over the near left corner lights each cell, from 0 to 1."""
    dy, dx = np.gradient(heights * (HILLS * len(heights)))
    return np.asarray(np.clip((0.45 * dx + 0.35 * dy + 0.82) / np.sqrt(1 + dx * dx + dy * dy), 0, 1))
