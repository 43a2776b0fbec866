"""Typeset formulas. The symbols are set once and kept; live numbers are drawn beside them as plain text."""

from functools import lru_cache

from PySide6.QtCore import QByteArray, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from gui.plots.canvas import Canvas, text_width

SET_AT = 20


@lru_cache(128)
def _typeset(latex: str) -> bytes:
    # The import takes a fifth of a second, and most tabs never need it.
    from ziamath.config import config
    from ziamath.zmath import Latex

    config.svg2 = False  # Qt draws SVG 2 symbols as garbage.
    return Latex(latex, size=SET_AT, color="black").svg().encode()


@lru_cache(128)
def _picture(latex: str, size: int, colour: str, ratio: float) -> tuple[QPixmap, float]:
    """The formula, and the distance from its top to the level of a fraction's bar."""
    renderer = QSvgRenderer(QByteArray(_typeset(latex).replace(b"black", colour.encode())))
    box, scale = renderer.viewBoxF(), size / SET_AT
    picture = QPixmap((box.size() * scale * ratio).toSize())
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        renderer.render(painter, QRectF(picture.rect()))
    picture.setDevicePixelRatio(ratio)
    return picture, -box.top() * scale - 0.258 * size


def formula_width(canvas: Canvas, latex: str, size: int) -> float:
    return _picture(latex, size, canvas.look.ink, canvas.ratio)[0].deviceIndependentSize().width()


def draw_formula(canvas: Canvas, x: float, y: float, latex: str, size: int = 16) -> float:
    """`y` is the level of a fraction's bar. Returns the width."""
    picture, above = _picture(latex, size, canvas.look.ink, canvas.ratio)
    canvas.painter.drawPixmap(QPointF(round(x), round(y - above)), picture)
    return picture.deviceIndependentSize().width()


def fraction_width(above: str, below: str, size: int) -> float:
    return max(text_width(above, size), text_width(below, size)) + 4 + 1.3 * size


def draw_fraction(canvas: Canvas, x: float, y: float, above: str, below: str, size: int) -> float:
    """An equals sign and a fraction of live numbers. Returns the width."""
    left, right = x + 1.3 * size, x + fraction_width(above, below, size)
    canvas.text(x + 0.65 * size, y, "=", size=size, align=0.5)
    canvas.box(QRectF(left, round(y), right - left, 1), canvas.look.ink)
    canvas.text((left + right) / 2, y - 0.68 * size, above, size=size, align=0.5)
    canvas.text((left + right) / 2, y + 0.72 * size, below, size=size, align=0.5)
    return right - x
