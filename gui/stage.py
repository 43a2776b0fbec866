"""What a tab shows and a figure keeps: the takeaway, the panels, and the notes."""

from typing import Any

from PySide6.QtWidgets import QWidget

from engine.result import Result
from engine.text import _, prose
from gui.layouts import column, row
from gui.plots.desk import Desk, Frame
from gui.plots.text import Fit
from gui.plots.view import View
from gui.views import load_view
from gui.widgets import Text, tooltip

HEADLINE, NOTES = Fit(19, 11, 50), Fit(12, 10, 38)


def headline_of(frame: Frame[Any], desk: Desk) -> str:
    return (
        _("The answers are hidden. What do you expect?")
        if desk.hides_answers
        else prose(frame.result.takeaway(frame.at))
    )


def notes_of(result: Result, for_audience: bool) -> str:
    """An audience need not know how the file was read."""
    skipped = result.settings.reading_notes() if for_audience else []
    return prose(*(note for note in result.notes() if note not in skipped))


class Stage(QWidget):
    def __init__(self, name: str, desk: Desk) -> None:
        super().__init__()
        self._desk, self.has_audience = desk, False
        self.headline, self.notes = Text(HEADLINE, "ink"), Text(NOTES, "muted")
        self.view = View(load_view(name), desk)
        self.header = row(self.headline, spacing=14)
        self.setLayout(column(self.header, self.view, self.notes, spacing=0))

    def show_frame(self, frame: Frame[Any]) -> None:
        self.headline.set_text(headline_of(frame, self._desk), "ink")
        self.view.show_frame(frame)
        if not frame.is_playing:
            self.view.describe(self.headline.text)

    def show_notes(self, result: Result) -> None:
        if (text := notes_of(result, self.has_audience)) != self.notes.text:
            self.notes.set_text(text)
            self.notes.setToolTip(tooltip(text))
