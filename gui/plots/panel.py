"""A card with a title and a body that draws one aspect of a Result, and proposes edits."""

import re
from typing import Any, ClassVar, Generic

from PySide6.QtCore import QEvent, QObject, QPointF, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QFocusEvent,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QToolButton, QToolTip, QWidget

from engine.text import _
from gui import theme
from gui.faults import contained
from gui.plots.canvas import Canvas
from gui.plots.desk import Desk, Frame, R
from gui.plots.legend import Key, draw_legend
from gui.plots.pointer import Drag, Pointer
from gui.plots.text import elided
from gui.widgets import KEYBOARD_ONLY, tooltip

HEADER = 32
REACH = 14


class Panel(QWidget, Generic[R]):
    fill_toggled = Signal()
    lit_changed = Signal()
    # What the command line and lessons call it.
    name: ClassVar[str]
    # One sentence that explains it.
    about: ClassVar[str]
    # Whether it changes along the playback.
    animated: ClassVar[bool] = True
    # Whether all of it is covered while answers are hidden.
    is_answer: ClassVar[bool] = False
    frame: Frame[R]

    def __init_subclass__(cls, **more: Any) -> None:
        super().__init_subclass__(**more)
        cls.name = re.sub(r"(?<=.)(?=[A-Z])", "-", cls.__name__).lower()

    def __init__(self, desk: Desk, parent: QWidget) -> None:
        super().__init__(parent, focusPolicy=KEYBOARD_ONLY)
        self.desk, self.pointer = desk, Pointer(self)
        self._heading: tuple[str, list[Key]] = ("", [])
        # The body's extent in the units that it is drawn in, which the text size scales.
        self.room = QRectF(0, 0, 100, 100)
        self.body = self.make_body()
        self.surface.setMouseTracking(True)
        self.surface.installEventFilter(self)
        self.fill_button = QToolButton(self)
        self.fill_button.setFocusPolicy(KEYBOARD_ONLY)
        self.fill_button.setAccessibleName(_("Fill the tab"))
        self.fill_button.setToolTip(tooltip(_("Fill the tab with this panel, or go back.")))
        self.fill_button.setIconSize(QSize(16, 16) * desk.zoom)
        self.fill_button.clicked.connect(self.fill_toggled)

    # What a panel may define.

    def title(self) -> str:
        raise NotImplementedError

    def legend(self) -> list[Key]:
        return []

    def prepare(self) -> None:
        """Called for each new Result, and after a resize."""

    def has_news(self) -> bool:
        """False where the new Frame is known to look like the last."""
        return True

    def draw(self, canvas: Canvas) -> None:
        raise NotImplementedError

    def drag_at(self, point: QPointF) -> Drag | None:
        """What a press here would start. It must change nothing by itself."""
        return None

    def grips(self) -> list[QPointF]:
        """Where the things that can be dragged are."""
        return []

    def hint_at(self, point: QPointF) -> str:
        return ""

    def term_at(self, point: QPointF) -> str:
        """One sentence on the term that stands here."""
        return ""

    def hovered(self, point: QPointF | None) -> None:
        """The pointer has moved, or left."""

    def scrolled(self, notches: float) -> None:
        """The wheel has turned."""

    def other_click(self, point: QPointF) -> None:
        """A right click."""

    # The machinery.

    @property
    def result(self) -> R:
        return self.frame.result

    @property
    def look(self) -> theme.Theme:
        return theme.current()

    @property
    def at(self) -> float:
        return self.frame.at

    @property
    def is_dragging(self) -> bool:
        return self.pointer.drag is not None

    @property
    def is_covered(self) -> bool:
        return self.is_answer and self.desk.hides_answers

    def answer(self, text: str) -> str:
        return "?" if self.desk.hides_answers else text

    @property
    def surface(self) -> QWidget:
        """The widget that takes the paint and the pointer."""
        return self.body

    def make_body(self) -> QWidget:
        return _Body(self)

    def light(self, name: str, value: object) -> None:
        if self.desk.lit.get(name) != value:
            self.desk.lit[name] = value
            self.lit_changed.emit()

    def place(self, area: QRect) -> None:
        zoom = self.desk.zoom
        self.setGeometry(area)
        self.body.setGeometry(self.rect().adjusted(*(round(edge * zoom) for edge in (6, HEADER, -6, -5))))
        self.fill_button.setGeometry(area.width() - round(29 * zoom), *(round(side * zoom) for side in (7, 22, 22)))
        self.room = QRectF(0, 0, self.body.width() / zoom, self.body.height() / zoom)

    def show_frame(self, frame: Frame[R], is_moved: bool = False) -> None:
        before = getattr(self, "frame", None)
        self.frame = frame
        is_new = (
            is_moved or before is None or before.result is not frame.result or before.settings is not frame.settings
        )
        if is_new:
            self.prepare()
        if is_moved or ((is_new or self.animated) and self.has_news()):
            self.surface.update()
        if (heading := (self.title(), self.legend())) != self._heading:
            self._heading = heading
            self.setAccessibleName(heading[0])
            edge = round(8 * self.desk.zoom)
            self.update(QRect(edge, 3, self.fill_button.x() - edge, self.body.y() - 3))

    def paint_body(self, painter: QPainter, kind: type[Canvas] = Canvas) -> None:
        canvas = kind(painter, self.room)
        if self.is_covered:
            canvas.box(self.room, canvas.look.page, radius=6)
            canvas.paragraph(self.room, _("Hidden. Click to reveal."), 16)
        else:
            self.draw(canvas)
        self.pointer.draw(canvas)

    def paint_whole(self, painter: QPainter, kind: type[Canvas]) -> None:
        """For a figure."""
        painter.setClipRect(self.rect())
        self._draw_card(kind(painter, QRectF(self.rect())), 14)
        painter.translate(self.body.pos())
        painter.setClipRect(self.room)
        self.paint_body(painter, kind)

    def _draw_card(self, canvas: Canvas, margin: float, part: QRectF | None = None) -> None:
        look, (title, keys) = canvas.look, self._heading
        if part:
            canvas.box(part, look.card)
        elif self.hasFocus() or self.desk.pointed == self.name:
            canvas.box(canvas.area.adjusted(1, 1, -1, -1), look.card, look.accent, radius=8, width=2)
        else:
            canvas.box(canvas.area.adjusted(0.5, 0.5, -0.5, -0.5), look.card, look.line, radius=8)
        right = canvas.area.width() - margin
        left = 14 + canvas.text(14, 19, elided(title, right - 14, 14, bold=True), size=14, bold=True)
        # What a click would do means nothing in a file.
        keys = [key for key in keys if key.mark != "hint" or not canvas.is_exact]
        draw_legend(canvas, keys, left + 16, right)

    @contained()
    def paintEvent(self, event: QPaintEvent) -> None:
        zoom, edge = self.desk.zoom, round(8 * self.desk.zoom)
        with QPainter(self) as painter:
            is_inside = self.rect().adjusted(edge, 3, -edge, -3).contains(event.rect())
            painter.scale(zoom, zoom)
            area = QRectF(0, 0, self.width() / zoom, self.height() / zoom)
            self._draw_card(Canvas(painter, area), 34, area if is_inside else None)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip and isinstance(event, QHelpEvent):
            is_on_title = event.pos().y() < self.body.y()
            text = (
                _(self.about) if is_on_title else self.term_at(QPointF(event.pos() - self.body.pos()) / self.desk.zoom)
            )
            QToolTip.showText(event.globalPos(), text and tooltip(text), self)
            return True
        return super().event(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.fill_toggled.emit()

    def focusInEvent(self, event: QFocusEvent) -> None:
        if event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason):
            self.pointer.take_up()
        self.update()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.pointer.put_away()
        self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.setAccepted(self.pointer.follow_key(event))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self.pointer.leave()
        elif isinstance(event, QWheelEvent):
            self.scrolled(event.angleDelta().y() / 120)
            return True
        elif isinstance(event, QMouseEvent):
            self.pointer.follow_mouse(event)
            return True
        return False


class _Body(QWidget):
    def __init__(self, panel: Panel[Any]) -> None:
        super().__init__(panel)
        self._paint, self._zoom = panel.paint_body, panel.desk.zoom
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    @contained()
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.current().card)
            painter.scale(self._zoom, self._zoom)
            self._paint(painter)


def is_near(first: QPointF, second: QPointF, reach: float = REACH) -> bool:
    return (first - second).manhattanLength() < 1.3 * reach
