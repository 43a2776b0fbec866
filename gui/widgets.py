"""Small widgets that the form, the page and the playback bar share. None reads its text as markup."""

import html
from collections.abc import Callable, Mapping

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QWheelEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QLabel,
    QPushButton,
    QSizePolicy,
    QSlider,
    QWidget,
)

from gui import theme
from gui.faults import contained
from gui.plots.canvas import Canvas
from gui.plots.text import Fit

# A click must not take the focus, or Space would press the control again and not start the playback.
KEYBOARD_ONLY = Qt.FocusPolicy.TabFocus


def tooltip(text: str) -> str:
    return f"<p>{html.escape(text)}</p>"


def no_shortcut(text: str) -> str:
    return text.replace("&", "&&")


def label(text: str, role: str) -> QLabel:
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=role in ("hint", "error"))
    made.setProperty("role", role)
    return made


def button(text: str, action: Callable[[], object] | None = None, role: str = "") -> QPushButton:
    made = QPushButton(no_shortcut(text))
    made.setFocusPolicy(KEYBOARD_ONLY)
    made.setProperty("role", role)
    if action:
        made.clicked.connect(lambda: action())
    return made


def zoomed(painter: QPainter, widget: QWidget) -> QRectF:
    """Scales the painter to the text size, and returns the widget's extent in its units."""
    painter.scale(theme.zoom(), theme.zoom())
    return QRectF(0, 0, widget.width() / theme.zoom(), widget.height() / theme.zoom())


class Text(QWidget):
    """Text that may change on every frame. It shrinks to fit its place, so nothing is laid out anew."""

    def __init__(self, fit: Fit, colour: str) -> None:
        super().__init__()
        self.text, self.colour, self._fit = "", colour, fit
        self.setFixedHeight(theme.px(fit.height))
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def set_text(self, text: str, colour: str | None = None) -> None:
        """`colour` names a field of the theme."""
        if (text, colour or self.colour) != (self.text, self.colour):
            self.text, self.colour = text, colour or self.colour
            self.setAccessibleName(text)
            self.update()

    @contained()
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            canvas = Canvas(painter, zoomed(painter, self))
            canvas.fitted(canvas.area, self.text, getattr(canvas.look, self.colour), self._fit)


class Slider(QSlider):
    """A click anywhere takes the handle there. `moved` reports the user's moves alone."""

    moved = Signal(int)

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._radius = theme.px(8)
        self.setFixedHeight(theme.px(22))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.actionTriggered.connect(self._report)

    def _report(self) -> None:
        self.moved.emit(self.sliderPosition())

    def x_of(self, value: int) -> float:
        share = (value - self.minimum()) / max(1, self.maximum() - self.minimum())
        return self._radius + 2 + share * (self.width() - 2 * self._radius - 4)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.setSliderDown(True)
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            left, right = self.x_of(self.minimum()), self.x_of(self.maximum())
            share = min(max((event.position().x() - left) / max(right - left, 1), 0), 1)
            self.setSliderPosition(round(self.minimum() + share * (self.maximum() - self.minimum())))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # The wheel scrolls the sidebar.

    @contained()
    def paintEvent(self, event: QPaintEvent) -> None:
        look, middle, handle = theme.current(), self.height() / 2, self.x_of(self.sliderPosition())
        colour = QColor(look.accent if self.isEnabled() else look.faint)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(
                QRectF(2, middle - self._radius / 4, self.width() - 4, self._radius / 2), QColor(look.line)
            )
            painter.fillRect(QRectF(2, middle - self._radius / 4, handle - 2, self._radius / 2), colour)
            painter.setPen(QPen(colour, 3 if self.hasFocus() else 1.8))
            painter.setBrush(QColor(look.card))
            painter.drawEllipse(QPointF(handle, middle), self._radius, self._radius)


class Combo(QComboBox):
    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__(maxVisibleItems=20)
        self._options: Mapping[str, str] = {}
        self.setFocusPolicy(KEYBOARD_ONLY)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.activated.connect(self._report)

    def _report(self, index: int) -> None:
        self.chosen.emit(self.itemData(index))

    def offer(self, options: Mapping[str, str], current: str | None) -> None:
        if options != self._options:
            self._options = options
            self.clear()
            for key, title in options.items():
                self.addItem(title, key)
        self.setCurrentIndex(self.findData(current))

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 24, 600))
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class BigSwitch(QCheckBox):
    """A toggle that can be seen from the back of the room."""

    def __init__(self, title: str, on: str, off: str) -> None:
        super().__init__(no_shortcut(title))
        self._title, self._words = title, (off, on)

    def sizeHint(self) -> QSize:
        return QSize(200, theme.px(52))

    def hitButton(self, pos: object) -> bool:
        return True

    @contained()
    def paintEvent(self, event: QPaintEvent) -> None:
        look, on = theme.current(), self.isChecked()
        with QPainter(self) as painter:
            area = zoomed(painter, self)
            track = QRectF(area.width() - 62, area.height() / 2 - 13, 50, 26)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(look.accent), 3 if self.hasFocus() else 1.5))
            painter.setBrush(QColor(theme.tint(look.accent, 0.14 if on else 0.0)))
            painter.drawRoundedRect(area.adjusted(1, 1, -1, -1), 8, 8)
            painter.setPen(QColor(look.ink))
            painter.setFont(theme.font(15, bold=True))
            painter.drawText(QPointF(12, 23), self._title)
            painter.setFont(theme.font(13))
            painter.drawText(QPointF(12, 41), self._words[on])
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(look.accent if on else look.faint))
            painter.drawRoundedRect(track, 13, 13)
            painter.setBrush(QColor(look.card))
            painter.drawEllipse(QPointF(track.right() - 13 if on else track.left() + 13, track.center().y()), 10, 10)
