"""Outlines in pixels: the shapes of markers, and lines cut to what can be seen."""

import numpy as np
from pyqtgraph import functions
from PySide6.QtGui import QPolygonF

from engine.arrays import Floats

# One for each slot of colour, so that no mark relies on colour alone.
SHAPES = ("circle", "triangle", "square", "diamond", "down", "star", "plus", "left", "hexagon", "right", "cross")
FAR = 1e7


def shape_of(slot: int) -> str:
    return SHAPES[slot % len(SHAPES)]


def outline(shape: str, radius: float) -> QPolygonF:
    corners, turn, scale, dent = {
        "circle": (24, 0, 1.0, 1.0),
        "triangle": (3, -90, 1.35, 1.0),
        "down": (3, 90, 1.35, 1.0),
        "left": (3, 180, 1.35, 1.0),
        "right": (3, 0, 1.35, 1.0),
        "square": (4, 45, 1.27, 1.0),
        "diamond": (4, 0, 1.3, 1.0),
        "hexagon": (6, 0, 1.1, 1.0),
        "star": (10, -90, 1.45, 0.5),
        "plus": (8, 0, 1.45, 0.45),
        "cross": (8, 45, 1.45, 0.45),
    }[shape]
    angles = np.radians(turn + np.arange(corners) * 360 / corners)
    radii = radius * scale * np.resize([1.0, dent], corners)
    return polygon(radii * np.cos(angles), radii * np.sin(angles))


def polygon(x: Floats, y: Floats) -> QPolygonF:
    made: QPolygonF = functions.create_qpolygonf(len(x))
    functions.ndarray_from_qpolygonf(made)[:] = np.clip(np.column_stack([x, y]), -FAR, FAR)
    return made


def thinned(x: Floats, y: Floats, cell: int) -> tuple[Floats, Floats]:
    """Without the points that stay in the same few pixels as the one before."""
    column, row = np.floor(x / cell), np.floor(y / cell)
    keep = np.ones(len(x), dtype=bool)
    keep[1:-1] = (column[1:-1] != column[:-2]) | (row[1:-1] != row[:-2])
    return x[keep], y[keep]


def envelope(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """A curve that runs left to right, cut to the highest and lowest point of each column of pixels."""
    if len(x) < 3 * (x[-1] - x[0]) + 8:
        return x, y
    firsts = np.flatnonzero(np.diff(np.floor(x), prepend=-np.inf))
    extremes = np.column_stack([np.minimum.reduceat(y, firsts), np.maximum.reduceat(y, firsts)]).ravel()
    return np.concatenate([x[:1], x[firsts].repeat(2), x[-1:]]), np.concatenate([y[:1], extremes, y[-1:]])
