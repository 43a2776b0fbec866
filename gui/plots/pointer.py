"""The pointer over a panel. The mouse moves it, and so does the keyboard."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent

from engine.text import _
from gui.plots.canvas import Canvas
from gui.plots.text import elided

if TYPE_CHECKING:
    from gui.plots.panel import Panel

# Follows the pointer from the press to the release.
Drag = Callable[[QPointF], None]
Keys = Qt.Key
_ARROWS = {Keys.Key_Left: (-1, 0), Keys.Key_Right: (1, 0), Keys.Key_Up: (0, -1), Keys.Key_Down: (0, 1)}
STRIDE = 8


class Pointer:
    def __init__(self, panel: "Panel[Any]") -> None:
        self._panel = panel
        self.drag: Drag | None = None
        self.at: QPointF | None = None
        self._is_keyed = False
        self._grip = -1

    def move(self, point: QPointF | None) -> None:
        panel, before = self._panel, self.at
        self.at = point
        if self.drag and point is not None:
            self.drag(point)
        elif not panel.is_covered:
            can_drag = point is not None and panel.drag_at(point) is not None
            panel.surface.setCursor(Qt.CursorShape.PointingHandCursor if can_drag else Qt.CursorShape.ArrowCursor)
            panel.hovered(point)
            if any(place is not None and panel.hint_at(place) for place in (before, point)):
                panel.surface.update()

    def press(self, point: QPointF) -> None:
        if self._panel.is_covered:
            self._panel.desk.reveal()
        else:
            self.drag = self._panel.drag_at(point)
            self.move(point)

    def release(self) -> None:
        if self.drag:
            self.drag = None
            self._panel.desk.edits.release()
            self._panel.prepare()
            self._panel.surface.update()

    def follow_mouse(self, event: QMouseEvent) -> None:
        point = event.position() / self._panel.desk.zoom
        if self._is_keyed:
            self.put_away()
        if event.type() == QEvent.Type.MouseButtonRelease:
            self.at = None
            self.release()
        elif event.button() == Qt.MouseButton.LeftButton:
            self.press(point)
        else:
            if event.button() == Qt.MouseButton.RightButton:
                self._panel.other_click(point)
            self.move(point)

    def leave(self) -> None:
        if not self._is_keyed and not self.drag:
            self.move(None)

    def take_up(self) -> None:
        """The keyboard takes over, at the next thing that can be dragged."""
        self.release()
        grips = self._panel.grips() or [self._panel.room.center()]
        self._is_keyed, self._grip = True, (self._grip + 1) % len(grips)
        self.move(grips[self._grip])
        self._panel.surface.update()

    def put_away(self) -> None:
        self.release()
        self._is_keyed, self._grip = False, -1
        self.move(None)
        self._panel.surface.update()

    def follow_key(self, event: QKeyEvent) -> bool:
        """Whether the key was for the pointer."""
        key, panel = event.key(), self._panel
        if key == Keys.Key_N or (not self._is_keyed and (key in _ARROWS or key == Keys.Key_Return)):
            self.take_up()
        elif self.at is None:
            return False
        elif key in _ARROWS:
            stride = 1 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else STRIDE
            to, room = self.at + QPointF(*_ARROWS[Keys(key)]) * stride, panel.room
            self.move(QPointF(min(max(to.x(), 0), room.right()), min(max(to.y(), 0), room.bottom())))
        elif key in (Keys.Key_Return, Keys.Key_Enter):
            self.release() if self.drag else self.press(self.at)
        elif key in (Keys.Key_Delete, Keys.Key_Backspace):
            self.release()
            panel.other_click(self.at)
        elif key in (Keys.Key_Plus, Keys.Key_Equal, Keys.Key_Minus):
            panel.scrolled(-1 if key == Keys.Key_Minus else 1)
        else:
            return False
        panel.surface.update()
        return True

    def draw(self, canvas: Canvas) -> None:
        if (at := self.at) is None:
            return
        look = canvas.look
        if self._is_keyed:
            canvas.circle(at, 13, "", look.accent, 3.5 if self.drag else 2)
            keys = (
                _("Arrows drag · Enter lets go") if self.drag else _("Arrows move · Enter takes hold · N: next handle")
            )
            _tag(canvas, QPointF(canvas.area.center().x(), canvas.area.bottom()), keys, look.accent)
        if not self.drag and not self._panel.is_covered and (hint := self._panel.hint_at(at)):
            _tag(canvas, at + QPointF(0, -26 if at.y() > 44 else 34), hint, look.faint)


def _tag(canvas: Canvas, centre: QPointF, text: str, edge: str) -> None:
    text = elided(text, canvas.area.width() - 16, 12, bold=True)
    canvas.tag(canvas.tag_area(centre, text, 12), text, edge, 12)
