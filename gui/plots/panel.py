"""A card with a title and a body that draws one aspect of a Result, and proposes edits."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, TypeVar

from PySide6.QtCore import QEvent, QObject, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QResizeEvent, QUndoStack, QWheelEvent
from PySide6.QtWidgets import QToolButton, QWidget

from engine.result import Result
from engine.settings import Settings
from engine.text import _
from gui import theme
from gui.edits import Edits
from gui.plots.canvas import Canvas, elided, text_width
from gui.widgets import KEYBOARD_ONLY, tooltip

R = TypeVar("R", bound=Result)
# Follows the pointer from the press to the release.
Drag = Callable[[QPointF], None]
HEADER = 32
REACH = 14


@dataclass(frozen=True)
class Frame(Generic[R]):
    result: R
    # The present settings. They differ from the Result's in cosmetic fields, and while a job runs.
    settings: Any
    at: float
    is_playing: bool


@dataclass
class Desk:
    """What panels may do, and what they share."""

    edits: Edits
    seek: Callable[[float], None]
    pause: Callable[[], None]
    # What the user is pointing at or has picked. No setting: it is neither saved nor undone.
    lit: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def idle(cls) -> "Desk":
        return cls(Edits(Settings(), QUndoStack()), lambda place: None, lambda: None)


@dataclass(frozen=True)
class Key:
    """An entry of a legend. `mark` is a shape, or "line", "dash" or "dot"."""

    text: str
    colour: str
    mark: str = "line"


class Panel(QWidget, Generic[R]):
    fill_toggled = Signal()
    lit_changed = Signal()
    # Whether it changes along the playback.
    animated: ClassVar[bool] = True
    frame: Frame[R]

    def __init__(self, desk: Desk, parent: QWidget) -> None:
        super().__init__(parent)
        self.desk = desk
        self._heading: tuple[str, list[Key]] = ("", [])
        self._drag: Drag | None = None
        self._pointer: QPointF | None = None
        self.body = self.make_body()
        self.surface.setMouseTracking(True)
        self.surface.installEventFilter(self)
        self.fill_button = QToolButton(self)
        self.fill_button.setFocusPolicy(KEYBOARD_ONLY)
        self.fill_button.setAccessibleName(_("Fill the tab"))
        self.fill_button.setToolTip(tooltip(_("Fill the tab with this panel, or go back.")))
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

    def hint_at(self, point: QPointF) -> str:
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
        return self._drag is not None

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

    def show_frame(self, frame: Frame[R]) -> None:
        before = getattr(self, "frame", None)
        self.frame = frame
        is_new = before is None or before.result is not frame.result or before.settings is not frame.settings
        if is_new:
            self.prepare()
        if (is_new or self.animated) and self.has_news():
            self.surface.update()
        if (heading := (self.title(), self.legend())) != self._heading:
            self._heading = heading
            self.setAccessibleName(heading[0])
            self.update(QRect(8, 2, self.width() - 38, HEADER - 2))

    def paint_body(self, painter: QPainter) -> None:
        canvas = Canvas(painter, QRectF(self.surface.rect()))
        self.draw(canvas)
        if self._pointer and not self._drag and (hint := self.hint_at(self._pointer)):
            hint = elided(hint, canvas.area.width() - 16, 12, bold=True)
            above = -22 if self._pointer.y() > 40 else 34
            canvas.tag(canvas.tag_area(self._pointer + QPointF(0, above), hint, 12), hint, canvas.look.faint, 12)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            canvas, (title, keys) = Canvas(painter, QRectF(self.rect())), self._heading
            if not self.rect().adjusted(8, 2, -8, -2).contains(event.rect()):
                canvas.box(canvas.area.adjusted(0.5, 0.5, -0.5, -0.5), canvas.look.card, canvas.look.line, radius=8)
            else:
                canvas.box(QRectF(event.rect()), canvas.look.card)
            right = self.width() - 34.0
            left = 14 + canvas.text(14, 19, elided(title, right - 14, 14, bold=True), size=14, bold=True)
            _draw_legend(canvas, keys, left + 16, right)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.body.setGeometry(6, HEADER, self.width() - 12, self.height() - HEADER - 5)
        self.fill_button.setGeometry(self.width() - 29, 7, 22, 22)
        if hasattr(self, "frame"):
            self.prepare()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.fill_toggled.emit()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if kind == QEvent.Type.Leave:
            self._point_at(None)
        elif isinstance(event, QWheelEvent):
            self.scrolled(event.angleDelta().y() / 120)
            return True
        elif isinstance(event, QMouseEvent):
            self._follow_mouse(event)
            return True
        return False

    def _follow_mouse(self, event: QMouseEvent) -> None:
        point = event.position()
        if event.type() == QEvent.Type.MouseButtonRelease:
            if self._drag:
                self._drag, self._pointer = None, None
                self.desk.edits.release()
                self.prepare()
                self.surface.update()
            return
        if event.button() == Qt.MouseButton.LeftButton:
            self._drag = self.drag_at(point)
        elif event.button() == Qt.MouseButton.RightButton:
            self.other_click(point)
        if self._drag:
            self._drag(point)
        else:
            self._point_at(point)

    def _point_at(self, point: QPointF | None) -> None:
        had_hint, self._pointer = self._pointer and self.hint_at(self._pointer), point
        can_drag = point is not None and self.drag_at(point) is not None
        self.surface.setCursor(Qt.CursorShape.PointingHandCursor if can_drag else Qt.CursorShape.ArrowCursor)
        self.hovered(point)
        if had_hint or (point and self.hint_at(point)):
            self.surface.update()


class _Body(QWidget):
    def __init__(self, panel: Panel[Any]) -> None:
        super().__init__(panel)
        self._paint = panel.paint_body
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.current().card)
            self._paint(painter)


def _draw_legend(canvas: Canvas, keys: list[Key], left: float, right: float) -> None:
    """Right-aligned on the title's line. Long names are cut to fit."""
    marks = [20 if key.mark in ("line", "dash", "dot") else 13 for key in keys]
    room = right - left - sum(marks) - 10 * len(keys)
    longest = max((text_width(key.text, 12) for key in keys), default=0)
    while longest > 24 and sum(min(text_width(key.text, 12), longest) for key in keys) > room:
        longest -= 4
    for key, mark in zip(keys[::-1], marks[::-1], strict=True):
        text = elided(key.text, longest, 12)
        if right - text_width(text, 12) - mark < left - 8:
            return
        right -= canvas.text(right, 19, text, canvas.look.muted, 12, align=1) + mark
        if mark == 20:
            dash = "" if key.mark == "line" else key.mark
            canvas.stroke(QPointF(right, 19.5), QPointF(right + 16, 19.5), key.colour, 2.2, dash)
        elif key.colour:
            canvas.marker(QPointF(right + 4, 19.5), key.colour, 8, key.mark, edge="")
        right -= 10


def is_near(first: QPointF, second: QPointF, reach: float = REACH) -> bool:
    return (first - second).manhattanLength() < 1.3 * reach
