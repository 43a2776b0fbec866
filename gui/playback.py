"""The playback bar. It owns the pace; a Result only says how long its timeline is."""

import math
import time

from PySide6.QtCore import QSize, Qt, QTimer, Signal
from PySide6.QtWidgets import QFrame, QPushButton

from engine.result import Timeline
from engine.text import _
from gui import theme
from gui.layouts import row
from gui.plots.text import Fit
from gui.widgets import Combo, Slider, Text, button, tooltip

FRAME_MS = 16
SPEEDS = ("0.1", "0.25", "0.5", "1", "2", "4")
FINE_TICKS = 2000


class Playback(QFrame):
    moved = Signal()
    # The user has let go, or playing has stopped.
    settled = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("bar")
        self.timeline = Timeline(0, 1, lambda at: "")
        # It outlives a shorter timeline, so an edit there and back keeps the place. Infinity is the end.
        self._wanted = math.inf
        self._last_tick = 0.0
        self._timer = QTimer(self, interval=FRAME_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        self.play_button = button(_("Play"), self.toggle, "primary")
        self.play_button.setFixedWidth(theme.px(76))
        self.back_button = self._step_button("back", _("Step back"), -1)
        self.forward_button = self._step_button("forward", _("Step forward"), 1)
        self.slider = Slider()
        self.slider.setAccessibleName(_("Place in the playback"))
        self.slider.moved.connect(self._scrub)
        self.slider.sliderReleased.connect(self.settled)
        self.caption = Text(Fit(13, 10, 22), "muted")
        self.caption.setFixedWidth(theme.px(150))
        self.speed = Combo()
        self.speed.setAccessibleName(_("Speed"))
        self.speed.offer({speed: f"{speed}×" for speed in SPEEDS}, "1")
        self.speed.setFixedWidth(theme.px(80))
        hints = {
            self.play_button: _("Play or pause (Space)."),
            self.slider: _("Drag to any place in the playback."),
            self.speed: _("How fast it plays."),
        }
        for control, hint in hints.items():
            control.setToolTip(tooltip(hint))
        buttons = row(self.back_button, self.play_button, self.forward_button)
        layout = row(buttons, self.slider, self.caption, self.speed, spacing=16)
        layout.setContentsMargins(10, 6, 10, 6)
        self.setLayout(layout)

    def _step_button(self, icon: str, title: str, steps: int) -> QPushButton:
        made = button("", lambda: self.step(steps))
        made.setIcon(theme.icon(icon))
        made.setAccessibleName(title)
        made.setToolTip(tooltip(title))
        made.setAutoRepeat(True)
        made.setFixedSize(theme.px(38), theme.px(31))
        made.setIconSize(QSize(16, 16) * theme.zoom())
        return made

    @property
    def at(self) -> float:
        place = min(self._wanted, self.timeline.end)
        return place if self.timeline.smooth else math.floor(place)

    @property
    def is_playing(self) -> bool:
        return self._timer.isActive()

    def set_timeline(self, timeline: Timeline, is_current: bool) -> None:
        self.timeline = timeline
        if timeline.edit_for and is_current and not self.is_playing and not self.slider.isSliderDown():
            self._wanted = timeline.place
        self.setEnabled(timeline.end > 0)
        self.slider.setRange(0, FINE_TICKS if timeline.smooth else timeline.end)
        self._show_place()

    def open(self, timeline: Timeline, at: float | None, plays: bool) -> None:
        """Begin at this place, or else as the timeline asks."""
        self.pause()
        self._wanted = at if at is not None else math.inf if timeline.opening == "end" and not plays else 0
        self.set_timeline(timeline, is_current=True)
        if plays or (at is None and timeline.opening == "play"):
            self.play()

    def toggle(self) -> None:
        self.pause() if self.is_playing else self.play()

    def play(self) -> None:
        if self.timeline.end:
            self._wanted = 0 if self.at >= self.timeline.end else self.at
            self._last_tick = time.perf_counter()
            self._timer.start()
            self.play_button.setText(_("Pause"))

    def pause(self) -> None:
        if self.is_playing:
            self._timer.stop()
            self.play_button.setText(_("Play"))
            self.settled.emit()

    def seek(self, place: float) -> None:
        self.pause()
        self._move(place)

    def step(self, steps: int) -> None:
        self.seek((math.floor(self.at + 1e-9) if steps > 0 else math.ceil(self.at - 1e-9)) + steps)

    def _scrub(self, position: int) -> None:
        self.seek(position * self.timeline.end / max(self.slider.maximum(), 1))

    def _tick(self) -> None:
        now, timeline = time.perf_counter(), self.timeline
        # After a stall, go on from where the eye left off.
        elapsed, self._last_tick = min(now - self._last_tick, 0.1), now
        self._move(self._wanted + elapsed * float(self.speed.currentData()) * timeline.end / timeline.seconds)
        if self._wanted == math.inf:
            self.pause()

    def _move(self, place: float) -> None:
        before = self.at
        self._wanted = math.inf if place >= self.timeline.end else max(place, 0)
        if self.at != before:
            self._show_place()
            self.moved.emit()

    def _show_place(self) -> None:
        self.slider.setValue(round(self.at / max(self.timeline.end, 1) * self.slider.maximum()))
        self.caption.set_text(self.timeline.caption(self.at))
