"""How the window says that it is working, that a picture is out of date, or that something has happened."""

from collections.abc import Callable

from PySide6.QtCore import QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QMainWindow, QProgressBar, QWidget

from engine.text import _
from gui import theme
from gui.dialogs import reporting
from gui.faults import contained
from gui.layouts import row
from gui.widgets import button, label, tooltip


class Progress(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.bar = QProgressBar(textVisible=False)
        self.bar.setFixedWidth(theme.px(110))
        self.bar.setAccessibleName(_("Progress"))
        self.cancel_button, self.resume_button = button(_("Cancel")), button(_("Compute again"))
        self.setLayout(row(self.bar, self.cancel_button, self.resume_button, spacing=8))

    def display(self, share: float | None, is_cancelled: bool) -> None:
        """A share of None is work of unknown length."""
        self.bar.setRange(0, 0 if share is None else 1000)
        self.bar.setValue(round(1000 * (share or 0)))
        self.bar.setHidden(is_cancelled)
        self.cancel_button.setHidden(is_cancelled)
        self.resume_button.setVisible(is_cancelled)


class Veil(QWidget):
    """Dims the last picture and names what is wrong with it."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.text = ""
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.hide()

    def display(self, text: str) -> None:
        if text != self.text:
            self.text = text
            self.setVisible(bool(text))
            self.raise_()
            self.update()

    @contained()
    def paintEvent(self, event: QPaintEvent) -> None:
        look = theme.current()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(self.rect(), QColor(theme.tint(look.page, 0.6)))
            painter.setFont(theme.font(theme.px(15), bold=True))
            box = QRectF(0, 0, painter.fontMetrics().horizontalAdvance(self.text) + 32, theme.px(36))
            box.moveCenter(QRectF(self.rect()).center())
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(look.ink))
            painter.drawRoundedRect(box, 18, 18)
            painter.setPen(QColor(look.card))
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, self.text)


class Notice(QFrame):
    """A line that blocks nothing. It lies over the empty end of the menu bar, if the window has one in sight."""

    def __init__(self, window: QMainWindow) -> None:
        super().__init__(window)
        self._window = window
        self.setObjectName("notice")
        self.text, self.label = "", label("", "")
        self._act: Callable[[], None] = lambda: None
        self.act_button, self.close_button = button("", self._follow, "primary"), button("", self.hide)
        self.setLayout(layout := row(self.label, self.act_button, self.close_button, spacing=10))
        layout.setContentsMargins(12, 1, 2, 1)
        self._timer = QTimer(self, interval=5000, singleShot=True)
        self._timer.timeout.connect(self.hide)
        self.hide()

    def flash(self, text: str) -> None:
        self.offer(text)
        self._timer.start()

    def offer(self, text: str, title: str = "", act: Callable[[], None] = lambda: None) -> None:
        self._timer.stop()
        self.text, self._act = text, act
        self.label.setToolTip(tooltip(text))
        self.act_button.setText(title)
        self.act_button.setVisible(bool(title))
        self.close_button.setText(_("Not now") if title else _("Close"))
        self.show()
        self.raise_()
        self.take_place()

    def _follow(self) -> None:
        self.hide()
        with reporting(self.window()):
            self._act()

    def take_place(self) -> None:
        window, menus = self._window, self._window.menuBar()
        has_menus = menus.isVisible() and not menus.isNativeMenuBar()
        room = window.width() - theme.px(170) - (menus.sizeHint().width() if has_menus else 0)
        self.label.setText(self.label.fontMetrics().elidedText(self.text, Qt.TextElideMode.ElideRight, room))
        self.adjustSize()
        self.move(window.width() - self.width() - theme.px(10), 0 if has_menus else window.height() - theme.px(86))
