"""Puts names on the things that they name, clear of each other."""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import product

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF

from engine.arrays import Floats
from gui.plots.canvas import Canvas

_TURNS = (0, 40, -40, 80, -80, 120, -120, 180)


def around(point: QPointF, reach: float) -> QRectF:
    return QRectF(point.x() - reach, point.y() - reach, 2 * reach, 2 * reach)


def along(x: Floats, y: Floats, count: int = 40) -> list[QRectF]:
    """Places that cover a line, for labels to keep clear of."""
    lengths = np.append(0, np.nan_to_num(np.hypot(np.diff(x), np.diff(y))).cumsum())
    even = np.linspace(0, lengths[-1], count)
    return [
        around(QPointF(*at), 2) for at in zip(np.interp(even, lengths, x), np.interp(even, lengths, y), strict=True)
    ]


class Labels:
    """Each label takes the free place nearest to the angle that it asks for. `draw` puts no line over any of them."""

    def __init__(self, canvas: Canvas, taken: Iterable[QRectF] = ()) -> None:
        self._canvas, self.taken = canvas, list(taken)
        self._words: list[Callable[[], None]] = []

    def callout(self, anchor: QPointF, tip: QPointF, text: str, colour: str, angle: float) -> None:
        """A tag near `anchor`, with a line to `tip`."""
        area = self._place(anchor, text, 13, angle, (44, 72, 100))
        self._lead(area, tip, colour)
        self._words.append(partial(self._canvas.tag, area, text, colour))

    def name(self, at: QPointF, text: str, angle: float, bold: bool = False) -> None:
        """Words right beside the thing, or with a line to it where there is no room."""
        canvas, size = self._canvas, 13 if bold else 12
        area = self._place(at, text, size, angle, (9, 22, 40))
        if not area.intersects(around(at, 16)):
            self._lead(area, at, canvas.look.muted)
        self._words.append(partial(canvas.label, area.center().x(), area.center().y(), text, "", size, bold, 0.5))

    def draw(self) -> None:
        for draw_words in self._words:
            draw_words()

    def _place(self, anchor: QPointF, text: str, size: int, angle: float, reaches: tuple[int, ...]) -> QRectF:
        width = self._canvas.tag_area(anchor, text, size).width()
        for reach, turn in product(reaches, _TURNS):
            across, up = math.cos(math.radians(angle + turn)), math.sin(math.radians(angle + turn))
            area = self._canvas.tag_area(anchor + QPointF(across * (reach + width / 2), -up * (reach + 10)), text, size)
            if not any(map(area.intersects, self.taken)):
                break
        self.taken.append(area.adjusted(-2, -2, 2, 2))
        return area

    def _lead(self, area: QRectF, tip: QPointF, colour: str) -> None:
        edge = QPointF(min(max(tip.x(), area.left()), area.right()), min(max(tip.y(), area.top()), area.bottom()))
        self._canvas.stroke(edge, tip, colour)


def draw_name(canvas: Canvas, at: QPointF, text: str, angle: float, taken: Iterable[QRectF]) -> None:
    labels = Labels(canvas, taken)
    labels.name(at, text, angle)
    labels.draw()


def direction(start: QPointF, end: QPointF) -> float:
    return QLineF(start, end).angle()


def spread_apart(heights: Sequence[float], gap: float, top: float, bottom: float) -> list[float]:
    """The nearest heights that keep their order, `gap` apart and within bounds."""
    order = sorted(range(len(heights)), key=heights.__getitem__)
    spread = list(heights)
    limit = top
    for place in order:
        spread[place] = max(spread[place], limit)
        limit = spread[place] + gap
    limit = bottom
    for place in reversed(order):
        spread[place] = min(spread[place], limit)
        limit = spread[place] - gap
    return spread
