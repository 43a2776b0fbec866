"""A tab, or one of its panels, as a picture with no controls."""

import argparse
import re
from pathlib import Path
from typing import Any

from PySide6.QtCore import QBuffer, QMarginsF, QRect, QRectF, QSize, QSizeF
from PySide6.QtGui import QImage, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from engine.errors import InputError, check_among
from engine.files import write_bytes
from engine.result import Result
from engine.text import _, listed
from gui import theme
from gui.export.canvas import ExactCanvas, OutlineCanvas
from gui.plots.canvas import Canvas
from gui.plots.desk import Desk, Frame
from gui.plots.view import View, panel_names
from gui.stage import HEADLINE, NOTES, headline_of, notes_of
from gui.views import load_view

USUAL_SIZE, ANIMATION_SIZE = QSize(1920, 1200), QSize(1120, 700)
SMALLEST, LARGEST = 200, 6000
KINDS = (".png", ".jpg", ".jpeg", ".pdf", ".svg", ".gif")
MARGIN = 14


class Figure:
    def __init__(self, tab: str, size: QSize, panel: str = "", hides_answers: bool = False) -> None:
        """`size` is in pixels. It is laid out as a window of that shape, so a larger picture is only sharper."""
        if not all(SMALLEST <= side <= LARGEST for side in (size.width(), size.height())):
            raise InputError(
                _("Each side of a picture must be from {low} to {high} pixels.").format(low=SMALLEST, high=LARGEST)
            )
        self.size, self._panel = size, panel
        least = QSize(560, 400) if panel else QSize(1120, 640)
        self.scale = min(size.width() / least.width(), size.height() / least.height())
        self.area = QRectF(0, 0, size.width() / self.scale, size.height() / self.scale)
        self._desk = Desk.idle(hides_answers)
        self._view = View(load_view(tab), self._desk)
        edges = (2, 2, -2, -2) if panel else (MARGIN, HEADLINE.height, -MARGIN, -NOTES.height)
        self._place = self.area.toRect().adjusted(*edges)
        self._view.resize(self._place.size())

    def __enter__(self) -> "Figure":
        return self

    def __exit__(self, *_error: object) -> None:
        self._view.deleteLater()

    def paint(self, painter: QPainter, frame: Frame[Any], kind: type[Canvas]) -> None:
        self._view.show_frame(frame, self._panel)
        canvas, inner = kind(painter, self.area), self.area.adjusted(MARGIN, 0, -MARGIN, 0)
        canvas.box(self.area, canvas.look.card if self._panel else canvas.look.page)
        if not self._panel:
            top, bottom = QRectF(inner), QRectF(inner)
            top.setHeight(HEADLINE.height)
            bottom.setTop(inner.bottom() - NOTES.height)
            canvas.fitted(top, headline_of(frame, self._desk), canvas.look.ink, HEADLINE)
            canvas.fitted(bottom, notes_of(frame.result, for_audience=True), canvas.look.muted, NOTES)
        for panel in self._view.panels.values():
            painter.save()
            painter.translate(self._place.topLeft() + panel.pos())
            panel.paint_whole(painter, kind)
            painter.restore()

    def image(self, frame: Frame[Any], kind: type[Canvas] = ExactCanvas) -> QImage:
        image = QImage(self.size, QImage.Format.Format_RGB32)
        image.fill(theme.current().page)
        with QPainter(image) as painter:
            painter.scale(self.scale, self.scale)
            self.paint(painter, frame, kind)
        return image

    def encoded(self, frame: Frame[Any], suffix: str) -> bytes:
        buffer = QBuffer()
        buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        if suffix == ".pdf":
            page = QPdfWriter(buffer)
            page.setCreator("fitlens")
            page.setResolution(96)
            points = QSizeF(self.area.size() * 72 / 96)
            page.setPageSize(QPageSize(points, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch))
            page.setPageMargins(QMarginsF())
            with QPainter(page) as painter:
                self.paint(painter, frame, ExactCanvas)
        elif suffix == ".svg":
            drawing = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
            drawing.setOutputDevice(buffer)
            drawing.setResolution(96)
            drawing.setSize(self.area.size().toSize())
            drawing.setViewBox(QRect(0, 0, drawing.width(), drawing.height()))
            drawing.setTitle("fitlens")
            drawing.setDescription(headline_of(frame, self._desk))
            with QPainter(drawing) as painter:
                self.paint(painter, frame, OutlineCanvas)
        else:
            self.image(frame).save(buffer, suffix[1:].upper(), 92 if suffix != ".png" else -1)  # type: ignore[call-overload]
        return bytes(buffer.data().data())


def save_from_flags(tab: str, result: Result, at: float, flags: argparse.Namespace) -> None:
    path: Path = flags.figure
    if (suffix := path.suffix.lower()) not in KINDS:
        message = _("A figure’s name must end in one of {kinds}, and “{file}” does not.")
        raise InputError(message.format(kinds=listed(KINDS), file=path.name))
    if flags.panel:
        check_among(flags.panel, panel_names(tab, result))
    size = ANIMATION_SIZE if suffix == ".gif" else USUAL_SIZE
    if flags.size:
        if not (sides := re.fullmatch(r"(\d{1,6})\s*[xX×*,]\s*(\d{1,6})", flags.size)):
            raise InputError(_("A size is written like 1920x1080, not “{given}”.").format(given=flags.size))
        size = QSize(int(sides[1]), int(sides[2]))
    theme.apply(flags.theme)
    with Figure(tab, size, flags.panel or "") as figure:
        if suffix == ".gif":
            from gui.export.animation import Animation, moments

            animation = Animation(figure, result)
            for moment in moments(tab, result):
                animation.add(moment)
            animation.save(path)
        else:
            write_bytes(path, figure.encoded(Frame(result, result.settings, at, is_playing=False), suffix))
