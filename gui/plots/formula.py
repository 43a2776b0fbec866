"""Typeset formulas. The symbols are set once and kept; live numbers are drawn beside them as plain text."""

from functools import lru_cache

from PySide6.QtCore import QByteArray, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from engine.typeset import SET_AT, typeset
from gui.plots.canvas import Canvas
from gui.plots.text import text_width


@lru_cache(128)
def _renderer(latex: str, colour: str) -> QSvgRenderer:
    # Without a stroke width of 0, Qt's PDF and SVG writers outline each letter.
    svg = typeset(latex).replace(b"black", colour.encode()).replace(b"<svg ", b'<svg stroke-width="0" ', 1)
    return QSvgRenderer(QByteArray(svg))


@lru_cache(256)
def formula_size(latex: str, size: int) -> tuple[float, float, float]:
    """Its width, its height, and the distance from its top to the level of a fraction's bar."""
    box, scale = _renderer(latex, "black").viewBoxF(), size / SET_AT
    return box.width() * scale, box.height() * scale, -box.top() * scale - 0.258 * size


@lru_cache(128)
def _picture(latex: str, size: int, colour: str, ratio: float) -> QPixmap:
    picture = QPixmap(*(max(1, round(side * ratio)) for side in formula_size(latex, size)[:2]))
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        _renderer(latex, colour).render(painter, QRectF(picture.rect()))
    picture.setDevicePixelRatio(ratio)
    return picture


def draw_formula(canvas: Canvas, x: float, y: float, latex: str, size: int = 16) -> float:
    """`y` is the level of a fraction's bar. Returns the width."""
    width, height, above = formula_size(latex, size)
    if canvas.is_exact:
        _renderer(latex, canvas.look.ink).render(canvas.painter, QRectF(x, y - above, width, height))
    else:
        canvas.painter.drawPixmap(
            QPointF(round(x), round(y - above)), _picture(latex, size, canvas.look.ink, canvas.ratio)
        )
    return width


def _fraction_width(above: str, below: str, size: int) -> float:
    return max(text_width(above, size), text_width(below, size)) + 4 + 1.3 * size


def draw_fraction(canvas: Canvas, x: float, y: float, above: str, below: str, largest: int, end: float = 1e4) -> None:
    """An equals sign and a fraction of live numbers, as large as fits before `end`."""
    size = next((size for size in range(largest, 7, -1) if x + _fraction_width(above, below, size) < end), 0)
    if not size:
        return
    left, right = x + 1.3 * size, x + _fraction_width(above, below, size)
    canvas.text(x + 0.65 * size, y, "=", size=size, align=0.5)
    canvas.box(QRectF(left, round(y), right - left, 1), canvas.look.ink)
    canvas.text((left + right) / 2, y - 0.68 * size, above, size=size, align=0.5)
    canvas.text((left + right) / 2, y + 0.72 * size, below, size=size, align=0.5)
