"""Layers that are drawn once and then copied."""

from collections.abc import Callable

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPixmap

from gui.plots.canvas import Canvas


class Sheet:
    """If its content only grows, only the new part is drawn."""

    def __init__(self, opaque: bool = False) -> None:
        self._opaque = opaque
        self._pixmap = QPixmap()
        self._key: object = None
        self._upto = 0.0
        self._used = QRectF()

    def paint(self, canvas: Canvas, key: object, draw: Callable[[Canvas], None]) -> None:
        self.grow(canvas, key, 0, lambda onto, _since: draw(onto))

    def grow(
        self, canvas: Canvas, key: object, upto: float, draw: Callable[[Canvas, float | None], QRectF | None]
    ) -> None:
        """`draw` is told how far the sheet has got, or None if it is blank. It may return the area that it used."""
        if canvas.is_exact:
            with canvas.clipped(canvas.area):
                draw(canvas, None)
            return
        key = (key, canvas.area, canvas.ratio, canvas.look)
        is_blank = key != self._key or upto < self._upto
        if is_blank:
            size = (canvas.area.size() * canvas.ratio).toSize()
            if self._pixmap.size() != size:
                self._pixmap = QPixmap(size)
            self._pixmap.setDevicePixelRatio(canvas.ratio)
            self._pixmap.fill(QColor(canvas.look.card) if self._opaque else Qt.GlobalColor.transparent)
            self._used = QRectF()
        if is_blank or upto > self._upto:
            with QPainter(self._pixmap) as painter:
                painter.translate(-canvas.area.topLeft())
                used = draw(Canvas(painter, canvas.area), None if is_blank else self._upto)
            self._used |= canvas.area if used is None else used & canvas.area
        self._key, self._upto = key, upto
        with canvas.clipped(self._used):
            canvas.painter.drawPixmap(canvas.area.topLeft(), self._pixmap)
