"""A Canvas for files: every mark is a shape at full quality, where the screen copies cached pixels."""

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QPainterPath

from engine.arrays import Real
from gui import theme
from gui.plots.canvas import Canvas, outline
from gui.plots.text import text_width


class ExactCanvas(Canvas):
    is_exact = True

    def dots(self, x: Real, y: Real, fill: str, size: float = 5, shape: str = "circle", edge: str = "") -> None:
        x, y = np.broadcast_arrays(np.atleast_1d(x), y)
        seen = (np.abs(x) < 9e3) & (np.abs(y) < 9e3)
        painter, corners = self._tools(edge, 1.4, fill=fill), outline(shape, size / 2)
        for centre in map(QPointF, x[seen].tolist(), y[seen].tolist()):
            if shape == "circle":
                painter.drawEllipse(centre, size / 2, size / 2)
            else:
                painter.drawPolygon(corners.translated(centre))

    def marker(self, at: QPointF, fill: str, size: float = 11, shape: str = "circle", edge: str | None = None) -> None:
        self.dots(at.x(), at.y(), fill, size, shape, self.look.card if edge is None else edge)

    def cloud(self, x: Real, y: Real, colour: str) -> None:
        self.dots(x, y, theme.tint(colour, 0.45), 4 if len(x) <= 1000 else 2.4)


class OutlineCanvas(ExactCanvas):
    """SVG cannot carry the font, so letters become shapes."""

    def text(
        self, x: float, y: float, text: str, colour: str = "", size: int = 13, bold: bool = False, align: float = 0
    ) -> float:
        width, path = text_width(text, size, bold), QPainterPath()
        path.addText(x - align * width, round(y + 0.36 * size), theme.font(size, bold), text)
        self.painter.fillPath(path, QColor(colour or self.look.ink))
        return width
