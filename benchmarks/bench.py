"""The real window with a stopwatch, and the rows that all benchmarks report."""

import contextlib
import json
import tempfile
import time
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, QSettings, Qt, QTimer

from engine.data import sources
from engine.data.table import Column, Table
from gui.app import Preloader, tune_interpreter
from gui.platform import start_qt
from gui.window import Window

FRAME = 1000 / 60
rng = np.random.default_rng()


def report(what, times, target=None, judged="p95", **more):
    """One line of JSON. `target` is in the unit of `times`, and `judged` names the figure that it applies to."""
    figures = dict(
        zip(("median", "p95", "p99", "worst"), np.percentile(times, [50, 95, 99, 100]).round(2), strict=True)
    )
    ratio = {"judged": judged, "target": target, "of_target": round(figures[judged] / target, 2)} if target else {}
    print(json.dumps({"what": what, **figures, **ratio, **more}), flush=True)


def invented_table(rows, features):
    """Its last column is a number, and the one before it a class."""
    x = rng.normal(size=(features, rows))
    y = np.sin(2 * x[0]) + x.sum(axis=0) + rng.normal(size=rows)
    columns = [Column(f"x{place}", values) for place, values in enumerate(x, 1)]
    label = Column("label", (y + rng.normal(size=rows) > 0).astype(float), ("no", "yes"))
    return Table((*columns, label, Column("y", y)), lines=np.arange(rows) + 2)


def _run(loop, milliseconds):
    timer = QTimer(timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(loop.quit)
    timer.start(max(0, round(milliseconds)))
    loop.exec()
    timer.stop()


class Bench(Window):
    def __init__(self, folder):
        self.folder, self.paints, self._waiting = Path(folder), [], None
        super().__init__(QSettings(f"{folder}/preferences.ini", QSettings.Format.IniFormat), self.folder, "en")

    def event(self, event):
        started, handled = time.perf_counter(), super().event(event)
        if event.type() == QEvent.Type.UpdateRequest:
            self.paints.append((started, time.perf_counter()))
            if self._waiting and self._waiting[1]():
                self._waiting[0].quit()
        return handled

    def pause(self, milliseconds):
        _run(QEventLoop(), milliseconds)

    def until_painted(self, condition, most=5000):
        """Returns at the end of the first paint after which it holds."""
        self._waiting = (loop := QEventLoop()), condition
        _run(loop, most)
        self._waiting = None

    def settle(self, enough=lambda page: page.is_finished):
        while not enough(self.page):
            self.pause(4)
        self.pause(4)

    def set_scene(self, lab, settings, is_large=False):
        self.show_tab(lab)
        page = self.page
        page.open_on(settings, 1e12)
        self.settle(lambda page: page.is_answered if is_large else page.is_finished)
        page.playback.pause()

    @contextlib.contextmanager
    def gaps(self):
        """Collects the milliseconds for which the event loop did not turn."""
        ticks, found, timer = [time.perf_counter()], [], QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
        timer.timeout.connect(lambda: ticks.append(time.perf_counter()))
        timer.start()
        yield found
        timer.stop()
        found += list(1000 * np.diff([*ticks, time.perf_counter()]))


@contextlib.contextmanager
def bench_window():
    _app, _collector = start_qt(needs_display=True), tune_interpreter()
    Preloader().run()
    with tempfile.TemporaryDirectory() as folder:
        window = Bench(folder)
        window.resize(1440, 900)
        window.show()
        try:
            yield window
        finally:
            window.close_at_once()
            for thread in window.threads():
                thread.wait()
            sources.opened.clear()
