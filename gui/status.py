"""How a tab says that it is working, or that its picture is out of date."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QProgressBar, QWidget

from engine.text import _
from gui import theme
from gui.widgets import button, row


class Progress(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.bar = QProgressBar(textVisible=False)
        self.bar.setFixedWidth(110)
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

    def paintEvent(self, event: QPaintEvent) -> None:
        look = theme.current()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(self.rect(), QColor(theme.tint(look.page, 0.6)))
            painter.setFont(theme.font(15, bold=True))
            box = QRectF(0, 0, painter.fontMetrics().horizontalAdvance(self.text) + 32, 36)
            box.moveCenter(QRectF(self.rect()).center())
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(look.ink))
            painter.drawRoundedRect(box, 18, 18)
            painter.setPen(QColor(look.card))
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, self.text)
