"""Puts names on the things that they name, clear of each other."""

import math
from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF

from gui.plots.canvas import Canvas

_TURNS = (0, 40, -40, 80, -80, 120, -120, 180)


def around(point: QPointF, reach: float) -> QRectF:
    return QRectF(point.x() - reach, point.y() - reach, 2 * reach, 2 * reach)


def draw_callout(
    canvas: Canvas, anchor: QPointF, tip: QPointF, text: str, colour: str, angle: float, taken: list[QRectF]
) -> QRectF:
    """A tag near `anchor`, in the free direction nearest to `angle`, with a line to `tip`."""
    width = canvas.tag_area(anchor, text).width()
    for reach, turn in ((reach, turn) for reach in (44, 72, 100) for turn in _TURNS):
        across, up = math.cos(math.radians(angle + turn)), math.sin(math.radians(angle + turn))
        area = canvas.tag_area(anchor + QPointF(across * (reach + width / 2), -up * (reach + 10)), text)
        if not any(area.intersects(other) for other in taken):
            break
    taken.append(area.adjusted(-2, -2, 2, 2))
    edge = QPointF(min(max(tip.x(), area.left()), area.right()), min(max(tip.y(), area.top()), area.bottom()))
    canvas.stroke(edge, tip, colour)
    canvas.tag(area, text, colour)
    return area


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
