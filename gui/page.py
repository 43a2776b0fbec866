"""One tab. The same class joins form, job, playback and view for every lab."""

import dataclasses
import secrets
from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QWidget

from engine.data import sources
from engine.labs import load_lab
from engine.result import Result
from engine.settings import Offer, Settings
from engine.text import _
from gui import theme
from gui.form.form import Form
from gui.jobs import Jobs, Report
from gui.layouts import column, row
from gui.playback import Playback
from gui.plots.desk import Desk, Frame
from gui.session import Session
from gui.sidebar import Sidebar
from gui.stage import Stage
from gui.status import Progress
from gui.tasks import PATIENCE_MS


class Page(QWidget):
    # A Result has been handed to the view.
    presented = Signal()

    reveal_asked = Signal()

    def __init__(self, name: str, session: Session, jobs: Jobs) -> None:
        super().__init__()
        self._session, self._state = session, (state := session.state(name))
        self.name, self.lab = name, load_lab(name)
        self.edits, self.jobs = state.edits, jobs
        self.result: Result | None = None
        self._report: Report | None = None
        # The settings of the latest job, or None if there is a job to start once the tab is in sight.
        self._asked: Settings | None = None
        self._is_cancelled = self._is_sweeping = self._is_retired = False
        # Where the playback is to stand, and whether it runs, once the next Result is there.
        self._opening: tuple[float | None, bool] | None = state.at, False
        # A timer fires after the paint, where a queued call would come before it.
        self._drawn = QTimer(self, interval=1, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        # Progress shows soon. Dimming the picture as soon would make it flicker under a drag.
        self._haste = QTimer(self, interval=70, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._patience = QTimer(self, interval=PATIENCE_MS, singleShot=True)

        self.sidebar, self.playback, self.progress = Sidebar(self.lab), Playback(), Progress()
        self.form = self.sidebar.form
        self.desk = Desk(self.edits, self.playback.seek, self.playback.pause, self.reveal_asked.emit, theme.zoom())
        self.stage = Stage(name, self.desk)
        self.stage.header.addWidget(self.progress)
        self._switch = self.form.editors["show"]
        self.stage.header.addWidget(self._switch)
        right = QFrame()
        right.setObjectName("stage")
        right.setLayout(layout := column(self.stage, self.playback, spacing=0))
        layout.setContentsMargins(14, 2, 14, 10)
        self.setLayout(row(self.sidebar, right, spacing=0))
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self._connect()
        self.progress.hide()
        self._show_settings()

    def _connect(self) -> None:
        self.sidebar.examples.chosen.connect(self.choose_example)
        self.sidebar.reset_button.clicked.connect(self.reset)
        self.sidebar.seed_button.clicked.connect(self.new_seed)
        self._connect_form()
        self.edits.changed.connect(self._follow_settings)
        self.edits.refused.connect(self._complain)
        self.jobs.reported.connect(self._take_report, Qt.ConnectionType.QueuedConnection)
        self.playback.moved.connect(self._follow_playback)
        self.playback.settled.connect(self.edits.release)
        self.playback.settled.connect(self._draw)
        self.progress.cancel_button.clicked.connect(self.cancel)
        self.progress.resume_button.clicked.connect(self.restart)
        self._drawn.timeout.connect(self.jobs.mark_drawn)
        self._haste.timeout.connect(self._show_status)
        self._patience.timeout.connect(self._show_status)

    def _connect_form(self) -> None:
        self.form.edited.connect(self._edit)
        self.form.released.connect(self.edits.release)

    def retire(self) -> None:
        """Let go of the settings and the thread, which the next page takes over."""
        self.playback.pause()
        self.keep_place()
        self.hide()
        self.edits.changed.disconnect(self._follow_settings)
        self.jobs.reported.disconnect(self._take_report)
        self.jobs.cancel()
        self._is_retired = True

    def keep_place(self) -> None:
        self._state.at = self._opening[0] if self._opening else self.playback.at

    def resume(self) -> None:
        self._opening = self._state.at, True

    def guide(self, controls: list[str], pointed: str) -> Form | None:
        """For a step of a lesson. Returns a form with only these controls, which stands in for the sidebar's."""
        names = [name.replace("-", "_") for name in controls]
        self.form = Form(self.lab.settings, names) if names else self.sidebar.form
        if names:
            self._connect_form()
        self._switch.setParent(self.sidebar)
        self.desk.pointed = pointed
        self._show_settings()
        self.stage.view.fill_with(None)
        self.stage.view.repaint_cards()
        return self.form if names else None

    def hide_answers(self, hides: bool) -> None:
        if hides != self.desk.hides_answers:
            self.desk.hides_answers = hides
            self._draw()
            self.stage.view.repaint_cards()

    def _complain(self, name: str, message: str) -> None:
        self.form.complain(name, message)

    @property
    def settings(self) -> Settings:
        return self.edits.settings

    @property
    def is_answered(self) -> bool:
        """Whether the latest report is about the present settings."""
        return self._asked is not None and self._report is not None and self._report.ticket == self.jobs.ticket

    @property
    def is_finished(self) -> bool:
        return self.is_answered and self._report is not None and self._report.is_final

    @property
    def error(self) -> str:
        return self._report.error if self._report and self.is_answered else ""

    def choose_example(self, name: str) -> None:
        self._state.example, self._state.home = name, self.lab.example(name)
        self.reset()

    def open_on(self, settings: Settings, at: float | None = None, plays: bool = False) -> None:
        self._opening = at, plays
        self.playback.pause()
        self.edits.replace_all(settings)
        if self.is_finished or self._is_cancelled:
            self.restart()

    def reset(self) -> None:
        self.open_on(self._state.home)

    def new_seed(self) -> None:
        self.edits.set({"seed": (self.settings.seed + 1 + secrets.randbelow(999)) % 1000})

    def restart(self) -> None:
        self._is_cancelled = False
        if not self.isVisible():
            self._asked = None
            return
        if self.is_answered or not (self._haste.isActive() or self.progress.isVisible()):
            self._haste.start()
            self._patience.start()
        self._asked = self.settings
        self.jobs.submit(self.settings)

    def cancel(self) -> None:
        if not self.is_finished:
            self.jobs.cancel()
            self.playback.pause()
            self._is_cancelled = True
            self._haste.stop()
            self._patience.stop()
            self._show_status()

    def _edit(self, changes: Mapping[str, Any], continues: bool) -> None:
        changes = self._session.with_columns(self.settings, self.settings.edit_at(self.playback.at, changes))
        self.edits.drag(changes) if continues else self.edits.set(changes)

    def _follow_settings(self) -> None:
        asked, settings, sweep = self._asked, self.settings, self.playback.timeline.edit_for
        if asked is not None and asked.without_cosmetics() == settings.without_cosmetics():
            self._draw()
        else:
            swept = sweep(0) if sweep and asked is not None and not self._is_sweeping else ()
            if any(getattr(asked, name) != getattr(settings, name) for name in swept):
                self.playback.pause()  # The user has taken hold of what the playback was moving.
            self.restart()
        self.form.clear_complaints()
        self._show_settings()

    def _follow_playback(self) -> None:
        if sweep := self.playback.timeline.edit_for:
            self._is_sweeping = True
            self.edits.drag(sweep(self.playback.at))
            self._is_sweeping = False
        else:
            self._draw()
            if self.settings.shown_at(self.playback.at):
                self._show_settings()

    def _take_report(self) -> None:
        if self._is_retired or (report := self.jobs.take()) is None:
            return
        before, self._report = self.result, report
        if report.result is not None:
            self.result = report.result
            timeline = report.result.timeline()
            if self._opening and self.is_answered:
                self.playback.open(timeline, *self._opening)
                self._opening = None
            elif before is not None and type(before) is not type(report.result):
                self.playback.open(timeline, None, False)
            else:
                self.playback.set_timeline(timeline, self.is_answered)
            self.stage.show_notes(report.result)
        elif self.is_answered:
            self.playback.pause()
        self._draw()
        self._show_settings()
        self._show_status()
        if report.result is not None:
            self.presented.emit()
        self._drawn.start()

    def refresh(self) -> None:
        """Draw everything anew, as after a change of theme."""
        self.form.forget()
        self._show_settings()
        self._draw()
        self.stage.view.refresh()

    def frame(self) -> Frame[Any] | None:
        return Frame(self.result, self.settings, self.playback.at, self.playback.is_playing) if self.result else None

    def _draw(self) -> None:
        if frame := self.frame():
            self.stage.show_frame(frame)
        if self.error:
            self.stage.headline.set_text(self.error, "error")

    def _show_settings(self) -> None:
        report = self._report
        offers = dict(report.offers) if report else {}
        offers["data"] = dataclasses.replace(offers.get("data", Offer()), options=dict.fromkeys(sources.opened, ""))
        self.form.present(
            self.settings, report.settings if report else None, offers, self.settings.shown_at(self.playback.at)
        )
        self.sidebar.show_example_of(self.settings)

    def _show_status(self) -> None:
        is_slow = not self.is_finished and not (self._haste.isActive() and self.progress.isHidden())
        if is_slow:
            self.progress.display(
                self.result.progress if self.result and self.is_answered else None, self._is_cancelled
            )
        if self.progress.isHidden() == is_slow:
            self.progress.setVisible(is_slow)
        if self.result is None:
            self.stage.view.veil.display(_("Working…") if is_slow and not self._is_cancelled else "")
        elif self.error or (is_slow and not self.is_answered and not self._patience.isActive()):
            self.stage.view.veil.display(_("Out of date"))
        else:
            self.stage.view.veil.display(_("Cancelled before the end") if self._is_cancelled else "")

    def showEvent(self, event: QShowEvent) -> None:
        if self._asked is None:
            self.restart()
        self._show_settings()

    def hideEvent(self, event: QHideEvent) -> None:
        self.playback.pause()
        if not self.is_finished and not self._is_cancelled:
            self.jobs.cancel()
            self._haste.stop()
            self._patience.stop()
            self._asked = None

    def follow_key(self, key: int) -> bool:
        """Whether the key was for this tab. Plain keys are no shortcuts, so that a focused control gets them first."""
        match key:
            case Qt.Key.Key_Space:
                self.playback.toggle()
            case Qt.Key.Key_Left | Qt.Key.Key_PageUp:
                self.playback.step(-1)
            case Qt.Key.Key_PageDown if self.playback.at >= self.playback.timeline.end:
                self.playback.seek(0)  # A clicker has no other way to the start.
            case Qt.Key.Key_Right | Qt.Key.Key_PageDown:
                self.playback.step(1)
            case Qt.Key.Key_Escape if self.stage.view.is_filled or not (self.is_finished or self._is_cancelled):
                self.cancel()
                self.stage.view.fill_with(None)
            case _:
                return False
        return True
