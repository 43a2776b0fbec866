"""Drawing in pixels, by the routes that are fast in Qt's raster engine. Text is never read as markup."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Self

import numpy as np
from numpy.typing import NDArray
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPainterPath, QPen, QPixmap

from engine.arrays import Floats, Real
from gui import theme
from gui.plots.shapes import FAR, outline, polygon, thinned
from gui.plots.text import LEADING, Fit, text_width

# Looking a name up on a Qt class is slow enough to show in a frame.
SMOOTH = QPainter.RenderHint.Antialiasing
_BOXES = PrimitiveArray(QRectF, 4)
_LINES, _FRAGMENTS = PrimitiveArray(QLineF, 4), PrimitiveArray(QPainter.PixmapFragment, 10)


@lru_cache(256)
def _pen(colour: str, width: float, dash: str) -> QPen:
    if not colour:
        return QPen(Qt.PenStyle.NoPen)
    pen = QPen(QColor(colour), width, c=Qt.PenCapStyle.FlatCap, j=Qt.PenJoinStyle.RoundJoin)
    if dash:
        pen.setDashPattern([length / width for length in {"dash": (6, 4), "dot": (2, 3)}[dash]])
    return pen


@lru_cache(256)
def _segment_pen(colour: str, width: float, is_hairline: bool) -> QPen:
    pen = QPen(_pen(colour, width, ""))
    pen.setCosmetic(is_hairline)  # Hairlines have a stroker of their own, several times as fast.
    if width > 1 and len(colour) == 7:  # Overlapping ends close the gaps at the joints, where opaque.
        pen.setCapStyle(Qt.PenCapStyle.SquareCap)
    return pen


@lru_cache(256)
def _brush(colour: str) -> QBrush:
    return QBrush(QColor(colour)) if colour else QBrush()


@lru_cache(256)
def _sprite(shape: str, size: float, fill: str, edge: str, ratio: float) -> QPixmap:
    side = 2 * math.ceil((0.75 * size + 2) * ratio)
    sprite = QPixmap(side, side)
    sprite.fill(Qt.GlobalColor.transparent)
    with QPainter(sprite) as painter:
        painter.setRenderHint(SMOOTH)
        painter.translate(side / 2, side / 2)
        painter.scale(ratio, ratio)
        painter.setPen(_pen(edge, 1.4, ""))
        painter.setBrush(_brush(fill))
        painter.drawPolygon(outline(shape, size / 2))
    return sprite


class Canvas:
    """Colours are strings, and an empty one means none."""

    # Whether it draws for a file, where quality counts for more than speed.
    is_exact = False

    def __init__(self, painter: QPainter, area: QRectF) -> None:
        self.painter, self.area, self.look = painter, area, theme.current()
        self.ratio = painter.deviceTransform().m11()
        painter.setRenderHint(SMOOTH)

    def within(self, area: QRectF) -> Self:
        return type(self)(self.painter, area)

    @contextmanager
    def clipped(self, area: QRectF) -> Iterator[None]:
        self.painter.save()
        self.painter.setClipRect(area.toAlignedRect(), Qt.ClipOperation.IntersectClip)
        try:
            yield
        finally:
            self.painter.restore()

    def _tools(self, edge: str, width: float = 1.0, dash: str = "", fill: str = "") -> QPainter:
        self.painter.setPen(_pen(edge, width, dash))
        self.painter.setBrush(_brush(fill))
        return self.painter

    def segments(self, x0: Real, y0: Real, x1: Real, y1: Real, colour: str, width: float = 1.0) -> None:
        """Any with a NaN end is left out."""
        ends = np.empty((np.size(x1), 4))
        ends[:, 0], ends[:, 1], ends[:, 2], ends[:, 3] = x0, y0, x1, y1
        total = np.abs(ends).sum()
        if not total < FAR:
            ends = np.clip(ends[~np.isnan(ends).any(axis=1)], -FAR, FAR)
        if len(ends):
            self._draw_segments(ends, colour, width)

    def _draw_segments(self, ends: Floats, colour: str, width: float) -> None:
        _LINES.resize(len(ends))
        _LINES.ndarray()[:] = ends
        is_hairline = width <= 1 and not self.is_exact and (self.ratio < 1.5 or len(ends) > 500)
        if is_hairline and self.ratio > 1 and len(colour) > 7:  # It makes up in strength what it lacks in width.
            colour = theme.tint(colour, min(1, self.ratio * int(colour[1:3], 16) / 255))
        self.painter.setPen(_segment_pen(colour, width, is_hairline))
        self.painter.drawLines(*_LINES.drawargs())

    def line(self, x: Floats, y: Floats, colour: str, width: float = 2.0, dash: str = "") -> None:
        """A NaN breaks the line, unless it is dashed. Stroking it as one wide path would take far longer."""
        if dash:
            self._tools(colour, width, dash).drawPolyline(polygon(np.clip(x, -9e3, 9e3), np.clip(y, -9e3, 9e3)))
            return
        if len(x) > 300:
            x, y = thinned(x, y, 1 if width <= 1 else 2)
        # A runner that thrashes to and fro would spend a frame on painting over itself.
        if len(x) > 100 and width > 1 and np.nansum(np.minimum(np.abs(np.diff(x)) + np.abs(np.diff(y)), 600)) > 20_000:
            width = 1
        self.segments(x[:-1], y[:-1], x[1:], y[1:], colour, width)

    def stroke(self, start: QPointF, end: QPointF, colour: str, width: float = 1.0, dash: str = "") -> None:
        self._tools(colour, width, dash).drawLine(start, end)

    def arrow(self, start: QPointF, end: QPointF, colour: str, width: float = 2.4) -> None:
        length = QLineF(start, end).length()
        if length > 1:
            back = (start - end) * (min(5 + 2.4 * width, 0.7 * length) / length)
            side = QPointF(-back.y(), back.x()) * 0.48
            self.stroke(start, end + back * 0.8, colour, width)
            self._tools("", fill=colour).drawPolygon([end, end + back + side, end + back - side])

    def fill(self, x: Floats, y: Floats, colour: str) -> None:
        """With plain edges, which are much quicker, and which a line usually covers."""
        self.painter.setRenderHint(SMOOTH, self.is_exact)
        self._tools("", fill=colour).drawPolygon(polygon(x, y))
        self.painter.setRenderHint(SMOOTH)

    def fill_with_holes(self, outlines: list[tuple[Floats, Floats]], colour: str) -> None:
        path = QPainterPath()
        for x, y in outlines:
            path.addPolygon(polygon(x, y))
        self.painter.fillPath(path, _brush(colour))

    def box(self, area: QRectF, fill: str, edge: str = "", radius: float = 0, width: float = 1.0) -> None:
        if radius:
            self._tools(edge, width, fill=fill).drawRoundedRect(area, radius, radius)
        elif edge:
            self._tools(edge, width, fill=fill).drawRect(area)
        else:
            self.painter.fillRect(area, _brush(fill))

    def boxes(self, left: Real, top: Real, width: Real, height: Real, fill: str, edge: str = "") -> None:
        """On whole pixels, which is several times quicker."""
        left, top, right, bottom = (
            np.rint(side) for side in np.broadcast_arrays(left, top, left + width, top + height)
        )
        _BOXES.resize(len(left))
        _BOXES.ndarray()[:] = np.column_stack([left, top, right - left, bottom - top])
        self.painter.setRenderHint(SMOOTH, False)
        if len(left):
            self._tools(edge, fill=fill).drawRects(*_BOXES.drawargs())
        self.painter.setRenderHint(SMOOTH)

    def circle(
        self, centre: QPointF, radius: float, fill: str, edge: str = "", width: float = 1.0, dash: str = ""
    ) -> None:
        self._tools(edge, width, dash, fill).drawEllipse(centre, min(radius, 9e3), min(radius, 9e3))

    def dots(self, x: Real, y: Real, fill: str, size: float = 5, shape: str = "circle", edge: str = "") -> None:
        x, y = np.broadcast_arrays(np.atleast_1d(x), y)
        seen = (np.abs(x) < 9e3) & (np.abs(y) < 9e3)
        if not seen.any():
            return
        sprite = _sprite(shape, size, fill, edge, self.ratio)
        _FRAGMENTS.resize(int(seen.sum()))
        table = _FRAGMENTS.ndarray()
        # On whole device pixels a sprite is copied rather than resampled.
        table[:, 0], table[:, 1] = (np.rint(along[seen] * self.ratio) / self.ratio for along in (x, y))
        table[:, 2:] = 0, 0, sprite.width(), sprite.width(), 1 / self.ratio, 1 / self.ratio, 0, 1
        self.painter.setRenderHint(SMOOTH, False)
        self.painter.drawPixmapFragments(*_FRAGMENTS.drawargs(), sprite)  # type: ignore[call-arg]
        self.painter.setRenderHint(SMOOTH)

    def cloud(self, x: Real, y: Real, colour: str) -> None:
        """Thousands of specks, darker where they pile up."""
        if len(x) <= 1000:
            self.dots(x, y, theme.tint(colour, 0.45), 4)
            return
        columns, rows = (x - self.area.left()) / 2, (y - self.area.top()) / 2
        width, height = int(self.area.width()) // 2, int(self.area.height()) // 2
        seen = (columns >= 0) & (columns < width) & (rows >= 0) & (rows < height)
        cells = rows[seen].astype(np.intp) * width + columns[seen].astype(np.intp)
        pixels = np.zeros(width * height, dtype=np.uint32)
        pixels[cells] = _piles(colour)[np.minimum(np.bincount(cells)[cells], 7)]
        self.picture(
            QRectF(self.area.left(), self.area.top(), 2 * width, 2 * height), pixels.reshape(height, width), False
        )

    def marker(self, at: QPointF, fill: str, size: float = 11, shape: str = "circle", edge: str | None = None) -> None:
        sprite = _sprite(shape, size, fill, self.look.card if edge is None else edge, self.ratio)
        side = sprite.width() / self.ratio
        left, top = (round((along - side / 2) * self.ratio) / self.ratio for along in (at.x(), at.y()))
        self.painter.drawPixmap(QRectF(left, top, side, side), sprite, sprite.rect())

    def handle(self, at: QPointF, colour: str = "") -> None:
        """The look of everything that can be dragged in two directions."""
        self.circle(at, 8, self.look.card, colour or self.look.ink, 2.2)

    def picture(self, area: QRectF, pixels: NDArray[np.uint32], smooth: bool) -> None:
        """Rows of ARGB, from the top."""
        pixels = np.ascontiguousarray(pixels)
        image = QImage(pixels.data, pixels.shape[1], pixels.shape[0], QImage.Format.Format_ARGB32)
        self.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, smooth)
        self.painter.drawImage(area, image)
        self.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)

    def text(
        self, x: float, y: float, text: str, colour: str = "", size: int = 13, bold: bool = False, align: float = 0
    ) -> float:
        """`y` is the middle of the line; `align` runs from 0 for left to 1 for right. Returns the width."""
        width = text_width(text, size, bold)
        self.painter.setFont(theme.font(size, bold))
        self.painter.setPen(_pen(colour or self.look.ink, 1.0, ""))
        self.painter.drawText(QPointF(x - align * width, round(y + 0.36 * size)), text)
        return width

    def label(
        self, x: float, y: float, text: str, colour: str = "", size: int = 13, bold: bool = False, align: float = 0
    ) -> None:
        """Text that stays readable over lines and shading."""
        width = text_width(text, size, bold)
        self.box(QRectF(x - align * width - 3, y - 8, width + 6, 16), theme.tint(self.look.card, 0.8))
        self.text(x, y, text, colour, size, bold, align)

    def paragraph(self, area: QRectF, text: str, size: int = 14) -> None:
        self.fitted(area.adjusted(8, 0, -8, 0), text, self.look.muted, Fit(size, 10), align=0.5)

    def fitted(self, area: QRectF, text: str, colour: str, fit: Fit, align: float = 0) -> None:
        """Wrapped, and as large as there is room for."""
        size, lines = fit.wrap(text, area.width(), area.height())
        for place, line in enumerate(lines):
            middle = area.center().y() + (place - (len(lines) - 1) / 2) * LEADING * size
            self.text(area.left() + align * area.width(), middle, line, colour, size, align=align)

    def tag_area(self, centre: QPointF, text: str, size: int = 13) -> QRectF:
        """Where a tag goes, held within the canvas."""
        width, height, area = text_width(text, size, bold=True) + 12, size + 8, self.area
        left = max(min(centre.x() - width / 2, area.right() - width - 1), area.left() + 1)
        top = max(min(centre.y() - height / 2, area.bottom() - height - 1), area.top() + 1)
        return QRectF(round(left) + 0.5, round(top) + 0.5, round(width), height)

    def tag(self, area: QRectF, text: str, edge: str = "", size: int = 13) -> None:
        """With no edge it is solid, like the handles that carry a value."""
        look = self.look
        self.box(area, look.card if edge else look.ink, edge, radius=4)
        self.text(area.center().x(), area.center().y(), text, look.ink if edge else look.card, size, True, 0.5)


def argb(colour: str) -> int:
    return QColor(colour).rgba()


@lru_cache(16)
def _piles(colour: str) -> NDArray[np.uint32]:
    opacities = 1 - 0.55 ** np.arange(8)
    return np.array([argb(theme.tint(colour, share)) for share in opacities], dtype=np.uint32)


@lru_cache(16)
def ramp(first: str, last: str) -> NDArray[np.uint32]:
    return np.array([argb(theme.blend(first, last, step / 255)) for step in range(256)], dtype=np.uint32)
