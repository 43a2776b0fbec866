"""What a tab shows and a figure keeps: the takeaway, the panels, and the notes."""

from pathlib import Path
from typing import Any

from PySide6.QtCore import QPoint, QSize
from PySide6.QtGui import QImage, QPainter, QRegion
from PySide6.QtWidgets import QWidget

from engine.errors import InputError
from engine.text import _
from gui import theme
from gui.plots.panel import Desk, Frame
from gui.plots.view import View
from gui.views import load_view
from gui.widgets import Text, column, row, tooltip

FIGURE_SIZE = QSize(1146, 760)
FIGURE_MARGIN = 14


class Stage(QWidget):
    def __init__(self, name: str, desk: Desk) -> None:
        super().__init__()
        self.headline = Text(19, 11, 48, "ink")
        self.notes = Text(12, 10, 36, "muted")
        self.view = View(load_view(name), desk)
        self.header = row(self.headline, spacing=14)
        self.setLayout(column(self.header, self.view, self.notes, spacing=0))

    def show_frame(self, frame: Frame[Any]) -> None:
        self.headline.set_text(frame.result.takeaway(frame.at), "ink")
        self.view.setAccessibleDescription(self.headline.text)
        self.view.show_frame(frame)

    def set_notes(self, notes: list[str]) -> None:
        if (text := " ".join(notes)) != self.notes.text:
            self.notes.set_text(text)
            self.notes.setToolTip(tooltip(text))


def save_figure(name: str, frame: Frame[Any], path: Path, size: QSize = FIGURE_SIZE) -> None:
    """A picture at twice the screen's resolution, drawn on a stage of its own with no controls."""
    stage = Stage(name, Desk.idle())
    stage.resize(size)
    stage.set_notes(frame.result.notes())
    stage.show_frame(frame)
    image = QImage((size + QSize(2 * FIGURE_MARGIN, 0)) * 2, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(2)
    image.fill(theme.current().page)
    with QPainter(image) as painter:
        stage.render(painter, QPoint(FIGURE_MARGIN, 0), QRegion(), QWidget.RenderFlag.DrawChildren)
    stage.deleteLater()
    if path.suffix.lower() not in (".png", ".jpg", ".jpeg"):
        raise InputError(_("A figure’s name must end in .png or .jpg, and “{file}” does not.").format(file=path.name))
    if not image.save(str(path)):
        raise InputError(_("“{file}” cannot be written. Check the folder and the free space.").format(file=path))
