"""A Canvas for files: every mark is a shape at full quality, where the screen copies cached pixels."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainterPath

from engine.arrays import Floats, Real
from gui import theme
from gui.plots.canvas import Canvas
from gui.plots.shapes import outline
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

    def _draw_segments(self, ends: Floats, colour: str, width: float) -> None:
        """Qt's PDF writer joins a batch of shapes into one, in which translucent ones do not add up."""
        for batch in ends[:, None] if len(colour) > 7 else [ends]:
            super()._draw_segments(batch, colour, width)

    def boxes(self, left: Real, top: Real, width: Real, height: Real, fill: str, edge: str = "") -> None:
        for sides in np.column_stack(np.broadcast_arrays(left, top, width, height)).tolist():
            self.box(QRectF(*sides), fill, edge)

    def marker(self, at: QPointF, fill: str, size: float = 11, shape: str = "circle", edge: str | None = None) -> None:
        self.dots(at.x(), at.y(), fill, size, shape, self.look.card if edge is None else edge)

    def cloud(self, x: Real, y: Real, colour: str) -> None:
        self.dots(x, y, theme.tint(colour, 0.45), 4 if len(x) <= 1000 else 2.4)


class OutlineCanvas(ExactCanvas):
    """SVG cannot carry the font, so letters become shapes."""

    @contextmanager
    def clipped(self, area: QRectF) -> Iterator[None]:
        """Qt's SVG writer does not go back to an earlier clip by itself."""
        before = self.painter.clipBoundingRect()
        self.painter.save()
        self.painter.setClipRect(area & before)
        try:
            yield
        finally:
            self.painter.restore()
            self.painter.setClipRect(before)

    def text(
        self, x: float, y: float, text: str, colour: str = "", size: int = 13, bold: bool = False, align: float = 0
    ) -> float:
        width, path = text_width(text, size, bold), QPainterPath()
        path.addText(x - align * width, round(y + 0.36 * size), theme.font(size, bold), text)
        self.painter.fillPath(path, QColor(colour or self.look.ink))
        return width
