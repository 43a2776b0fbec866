"""A panel whose body is a pyqtgraph plot. Its marks are one item, which costs far less than an item each."""

import html
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QGraphicsItem, QGraphicsRectItem, QWidget

from engine.arrays import Floats, Real
from engine.text import number
from gui import theme
from gui.faults import contained
from gui.plots.canvas import Canvas
from gui.plots.desk import R
from gui.plots.panel import Panel
from gui.plots.scale import Scale, Ticks
from gui.plots.sheet import Sheet
from gui.plots.text import elided, text_width

UNIT = Scale((0, 1))
TITLE_ROOM = 19


class _Marks(QGraphicsItem):
    def __init__(self, plot: "Plot[Any]") -> None:
        super().__init__()
        self._paint = plot.paint_body
        self.setAcceptedMouseButtons(Qt.MouseButton.NoButton)

    def boundingRect(self) -> QRectF:
        return QRectF(0, 0, 1e4, 1e4)

    @contained()
    def paint(self, painter: QPainter, option: object, widget: object = None) -> None:
        self._paint(painter)


class Plot(Panel[R]):
    """Ranges are set by `scales` alone, so that axes hold still under a slider."""

    # Room above and to the right of the plotted area.
    margins: ClassVar[tuple[int, int]] = (7, 16)
    has_grid: ClassVar[bool] = False
    xs: Scale = UNIT
    ys: Scale = UNIT
    area = QRectF(0, 0, 1, 1)

    def scales(self) -> tuple[Scale, Scale]:
        raise NotImplementedError

    def top_margin(self) -> int:
        return self.margins[0]

    def tick_room(self) -> float:
        """The least width for the ticks on the left, to line up with another plot."""
        return 0

    def has_equal_axes(self) -> bool:
        return False

    def backdrop_key(self) -> object:
        """The backdrop is redrawn when this changes. None means that there is no backdrop."""
        return None

    def draw_backdrop(self, canvas: Canvas) -> None:
        """What lies under the marks and changes rarely."""

    def draw_marks(self, canvas: Canvas) -> None:
        """Clipped to the plotted area."""

    def draw_labels(self, canvas: Canvas) -> None:
        """Not clipped."""

    def hint_at(self, point: QPointF) -> str:
        return self.hint_for(*self.value_at(point)) if self.area.contains(point) else ""

    def hint_for(self, x: float, y: float) -> str:
        named = (self.xs.title, x), (self.ys.title, y)
        return " · ".join(f"{title} {number(value, 3)}" for title, value in named if title)

    @property
    def is_backdrop_current(self) -> bool:
        return self._painted == (self.backdrop_key(), self._laid_out)

    def px(self, x: Real) -> Real:
        return self._to_x[0] + self._to_x[1] * self.xs.forward(x)

    def py(self, y: Real) -> Real:
        return self._to_y[0] + self._to_y[1] * self.ys.forward(y)

    def pixels(self, x: Real, y: Real) -> tuple[Floats, Floats]:
        return self.px(np.asarray(x, dtype=float)), self.py(np.asarray(y, dtype=float))

    def point(self, x: float, y: float) -> QPointF:
        return QPointF(min(max(self.px(x), -1e6), 1e6), min(max(self.py(y), -1e6), 1e6))

    def within(self, point: QPointF) -> QPointF:
        area = self.area
        return QPointF(min(max(point.x(), area.left()), area.right()), min(max(point.y(), area.top()), area.bottom()))

    def value_at(self, point: QPointF) -> tuple[float, float]:
        """Held to the plotted area."""
        point = self.within(point)
        x, y = (point.x() - self._to_x[0]) / self._to_x[1], (point.y() - self._to_y[0]) / self._to_y[1]
        return self.xs.backward(x), self.ys.backward(y)

    def nearest(self, point: QPointF, x: Floats, y: Floats) -> tuple[int, float]:
        """The place of the nearest of these values, and its distance in pixels."""
        px, py = self.pixels(x, y)
        distances = np.nan_to_num(np.hypot(px - point.x(), py - point.y()), nan=np.inf)
        return int(distances.argmin()), float(distances.min())

    def grip_on(self, x: float) -> QPointF:
        """The middle of an upright line."""
        return self.within(QPointF(self.px(x), self.area.center().y()))

    def upright(self, canvas: Canvas, x: float, colour: str, width: float = 1.0, dash: str = "") -> None:
        at = self.within(QPointF(self.px(x), 0)).x()
        canvas.stroke(QPointF(at, self.area.top()), QPointF(at, self.area.bottom()), colour, width, dash)

    def level(self, canvas: Canvas, y: float, colour: str, width: float = 1.0, dash: str = "") -> None:
        at = round(self.within(QPointF(0, self.py(y))).y()) + 0.5
        canvas.stroke(QPointF(self.area.left(), at), QPointF(self.area.right(), at), colour, width, dash)

    def draw_beyond(self, canvas: Canvas, x: Floats, y: Floats, colour: str, length: int = 12) -> None:
        """Arrows at the edge, for those of these pixels that lie above or below the plot."""
        for edge, sense in (self.area.top(), -1), (self.area.bottom(), 1):
            for at in np.unique(x[sense * (y - edge) > 0].round()).tolist():
                canvas.arrow(QPointF(at, edge - sense * length), QPointF(at, edge), colour, length / 9)

    def draw_slider_line(self, canvas: Canvas, x: float, text: str = "", width: float = 2) -> None:
        """An upright line that can be dragged, with its value on a handle above the plot."""
        self.upright(canvas, x, canvas.look.ink, width if text else 1.3)
        if text:
            text = f"◂ {text} ▸"
            centre = self.within(QPointF(self.px(x), 0)) - QPointF(0, 11)
            canvas.tag(canvas.tag_area(centre, text), text)

    @property
    def surface(self) -> QWidget:
        return self._widget.viewport()  # type: ignore[no-any-return]

    def make_body(self) -> QWidget:
        self._widget = widget = pg.GraphicsView(self, background=None)
        root = QGraphicsRectItem()
        root.setFlag(QGraphicsItem.GraphicsItemFlag.ItemHasNoContents)
        root.setScale(self.desk.zoom)
        widget.scene().addItem(root)
        self.axes = {side: pg.AxisItem(side, maxTickLength=0) for side in ("left", "bottom")}
        for axis in self.axes.values():
            axis.enableAutoSIPrefix(False)
            axis.setRange(0, 1)
            axis.setStyle(tickFont=theme.font(12), tickTextOffset=6, hideOverlappingLabels=False)
            axis.label.setFont(theme.font(13))
            axis.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
            axis.setParentItem(root)
        self._root, self._marks = root, _Marks(self)
        self._marks.setParentItem(root)
        widget.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        widget.setCacheMode(widget.CacheModeFlag.CacheNone)  # A plain colour needs no copy of its own.
        self._backdrop = Sheet(opaque=True)
        self._laid_out: object = None
        self._painted: object = None
        self._axis_states: dict[str, object] = {}
        self._x_ticks: Ticks = ()
        self._y_ticks: Ticks = ()
        return widget  # type: ignore[no-any-return]

    def prepare(self) -> None:
        # While something is dragged here, the ground under it must not move.
        if self.is_dragging and self._laid_out:
            return
        x, y = self.scales()
        state = (x, y, self.room, theme.current(), self.has_equal_axes(), self.top_margin(), self.tick_room())
        if state != self._laid_out:
            self._laid_out = state
            self._lay_out(x, y)

    def _lay_out(self, x: Scale, y: Scale) -> None:
        longest = max((text_width(text, 12) for _value, text in x.ticks(6)), default=0)
        top, right = self.top_margin(), self.margins[1] if x.fixed_ticks else max(self.margins[1], round(longest / 2))
        bottom = 4 if x.fixed_ticks == () and not x.title else 22 + TITLE_ROOM * bool(x.title)
        height = max(int(self.room.height()) - top - bottom, 10)
        widest = max((text_width(text, 12) for _value, text in y.ticks(height // 34)), default=-8)
        left = (
            round(max(widest, 24 if y.fixed_ticks is None else 0, self.tick_room())) + 12 + TITLE_ROOM * bool(y.title)
        )
        self.area = area = QRectF(left, top, max(int(self.room.width()) - left - right, 10), height)
        self.xs, self.ys = _equalized(x, y, area) if self.has_equal_axes() else (x, y)
        (x0, x1), (y0, y1) = self.xs.ends, self.ys.ends
        across, up = area.width() / (x1 - x0), -area.height() / (y1 - y0)
        self._to_x, self._to_y = (area.left() - x0 * across, across), (area.bottom() - y0 * up, up)
        self._y_ticks = self.ys.ticks(height // 34)
        self._x_ticks = x_ticks = self.xs.ticks(int(area.width() // max(min(70, area.width() / 5), longest + 16)))
        self._widget.setBackground(theme.current().card)
        self._set_axis("left", self.ys, self._y_ticks, QRectF(0, top, left, height))
        self._set_axis("bottom", self.xs, x_ticks, QRectF(left, area.bottom(), area.width(), bottom))

    def _set_axis(self, side: str, scale: Scale, ticks: Ticks, place: QRectF) -> None:
        look, axis = theme.current(), self.axes[side]
        title = elided(scale.title, (place.height() if side == "left" else place.width()) + 20)
        axis.setVisible(bool(ticks or title))
        if self._axis_states.get(side) != (dress := (title, place, look)):  # Each of these calls lays out HTML.
            self._axis_states[side] = dress
            axis.setPen(look.line)
            axis.setTextPen(look.muted)
            axis.setLabel(html.escape(title), color=look.muted)
            axis.setWidth(place.width()) if side == "left" else axis.setHeight(place.height())
            axis.setGeometry(place)
            axis.resizeEvent()
        # Shares of the axis, since pyqtgraph loses ticks on falling and on very narrow ranges.
        low, high = scale.ends
        shares = [
            (min(max((scale.forward(value) - low) / (high - low), 1e-6), 1 - 1e-6), text) for value, text in ticks
        ]
        if self._axis_states.get(f"{side} ticks") != shares:
            self._axis_states[f"{side} ticks"] = shares
            axis.setTicks([shares])

    def draw(self, canvas: Canvas) -> None:
        self._painted = (key := self.backdrop_key()), self._laid_out
        if key is not None:
            self._backdrop.paint(canvas.within(self.area), (key, self.xs, self.ys), self._draw_ground)
        else:
            self._draw_grid(canvas)
        with canvas.clipped(self.area):
            self.draw_marks(canvas.within(self.area))
        self.draw_labels(canvas)

    def paint_whole(self, painter: QPainter, kind: type[Canvas]) -> None:
        """pyqtgraph's own exporters fail with this PySide6, so a figure's axes are drawn here."""
        super().paint_whole(painter, kind)
        canvas, area = kind(painter, self.room), self.area
        look = canvas.look
        if self.is_covered:
            return
        for scale, ticks, end in (self.xs, self._x_ticks, area.bottomRight()), (self.ys, self._y_ticks, area.topLeft()):
            if ticks or scale.title:
                canvas.stroke(area.bottomLeft(), end, look.line)
        for value, text in self._x_ticks:
            canvas.text(self.px(value), area.bottom() + 14, text, look.muted, 12, align=0.5)
        for value, text in self._y_ticks:
            canvas.text(area.left() - 6, self.py(value), text, look.muted, 12, align=1)
        canvas.text(
            area.center().x(), self.room.bottom() - 9, elided(self.xs.title, area.width() + 20), look.muted, align=0.5
        )
        painter.rotate(-90)
        canvas.text(-area.center().y(), 10, elided(self.ys.title, area.height() + 20), look.muted, align=0.5)

    def _draw_ground(self, canvas: Canvas) -> None:
        self._draw_grid(canvas)
        self.draw_backdrop(canvas)

    def _draw_grid(self, canvas: Canvas) -> None:
        for value, _text in self._y_ticks if self.has_grid else ():
            canvas.box(
                QRectF(self.area.left(), round(self.py(value)), self.area.width(), 1), theme.tint(canvas.look.line, 0.7)
            )


def _equalized(x: Scale, y: Scale, area: QRectF) -> tuple[Scale, Scale]:
    """Widens one range, so that a circle is round and a gradient crosses its contour at a right angle."""
    lengths = area.width(), area.height()
    per_pixel = max((scale.span[1] - scale.span[0]) / length for scale, length in zip((x, y), lengths, strict=True))
    wide, high = (
        replace(scale, span=((sum(scale.span) - per_pixel * length) / 2, (sum(scale.span) + per_pixel * length) / 2))
        for scale, length in zip((x, y), lengths, strict=True)
    )
    return wide, high
