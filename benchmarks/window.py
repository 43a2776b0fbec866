"""Drives the real window, and times playback and every slider and drag against one frame at 60 Hz.

xvfb-run -s "-screen 0 1440x900x24" uv run benchmarks/window.py [LAB ...] [--json OUT]
"""

import argparse
import json
import math
import tempfile
import time
from itertools import pairwise
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, QPointF, QSettings, Qt, QTimer
from PySide6.QtTest import QTest

from engine.descent.runner import roster
from engine.labs import TITLES
from gui.app import Preloader, tune_interpreter
from gui.form.editors import NumberEditor
from gui.platform import start_qt
from gui.window import Window

FRAME = 1000 / 60
MOVES = 60
TEN = roster("batch,batch:0.0005,momentum,nesterov,adagrad,rmsprop,adadelta,adam,adamw,adam:0.01")
# Each scene: its lab, its name, and its changes to the opening example.
SCENES = [
    *((lab, "default", {}) for lab in TITLES),
    ("race", "ten runners, 5,000 steps", {"surface": "rosenbrock", "runners": TEN, "steps": 5000}),
    ("race", "3D", {"surface": "rosenbrock", "show": "3d"}),
    ("saddle", "10,000 particles", {"noise": True, "particles": 10_000, "runners": roster("batch")}),
    ("scaling", "outlier", {"has_outlier": True}),
    ("scaling", "neighbours", {"show": "neighbours"}),
    ("regression", "own line", {"line": (2.0, 48.0)}),
    ("bias-variance", "k-NN", {"model": "knn"}),
    ("cv", "k-NN", {"model": "knn"}),
    ("classification", "a million cases", {"cases": 1_000_000}),
]


class Bench(Window):
    def __init__(self, folder):
        self.paints, self.waiting = [], None
        super().__init__(QSettings(str(Path(folder) / "preferences.ini"), QSettings.Format.IniFormat))

    def event(self, event):
        started, handled = time.perf_counter(), super().event(event)
        if event.type() == QEvent.Type.UpdateRequest:
            self.paints.append((started, time.perf_counter()))
            if self.waiting and self.page.is_answered:
                self.waiting.quit()
        return handled

    def pause(self, milliseconds):
        loop = QEventLoop()
        timer = QTimer(loop, timerType=Qt.TimerType.PreciseTimer)
        timer.timeout.connect(loop.quit)
        timer.start(max(0, round(milliseconds)))
        loop.exec()

    def settle(self):
        self.pause(20)
        while not self.page.is_finished:
            self.pause(10)
        self.pause(20)

    def set_scene(self, lab, changes):
        self.show_tab(lab)
        page = self.page
        page.edits.replace_all(page.lab.example(next(iter(page.lab.examples))).replace(**changes), "")
        self.settle()
        page.playback.pause()
        if not page.playback.timeline.edit_for:
            page.playback.seek(math.inf)
        self.settle()

    def to_pixels(self, act):
        """Milliseconds from an input to the end of the paint that shows its Result. None if it changed nothing."""
        before, started = self.page.settings, time.perf_counter()
        act()
        if self.page.settings == before:
            return None
        self.waiting = loop = QEventLoop()
        QTimer.singleShot(5000, loop, loop.quit)
        loop.exec()
        self.waiting = None
        return 1000 * (time.perf_counter() - started)

    def drag(self, widget, points):
        QTest.mousePress(widget, Qt.MouseButton.LeftButton, pos=points[0].toPoint())
        self.settle()
        times = []
        for point in points[1:]:
            if taken := self.to_pixels(lambda point=point: QTest.mouseMove(widget, point.toPoint())):
                times.append(taken)
                self.pause(FRAME - taken)
        QTest.mouseRelease(widget, Qt.MouseButton.LeftButton, pos=points[-1].toPoint())
        return times

    def play(self):
        """Frames a second, and the milliseconds that painting one takes."""
        bar, frames = self.page.playback, []
        bar.seek(0)
        self.settle()
        # Fast enough for a new step in every frame.
        bar.speed.setItemData(bar.speed.currentIndex(), str(max(1, 70 * bar.timeline.seconds / bar.timeline.end)))
        shown = self.page.presented if bar.timeline.edit_for else bar.moved
        link = shown.connect(lambda: frames.append(len(self.paints)))
        spent, painted = 0.0, []
        while spent < 2:
            frames.clear()
            bar.play()
            self.pause(1)
            started = time.perf_counter()
            while bar.is_playing and time.perf_counter() - started < 4:
                self.pause(50)
            bar.pause()
            done = [self.paints[place] for place in dict.fromkeys(frames) if place < len(self.paints)]
            painted += [(end - start, end - last) for (_start, last), (start, end) in pairwise(done)]
            spent += time.perf_counter() - started
        shown.disconnect(link)
        bar.speed.setItemData(bar.speed.currentIndex(), "1")
        costs, gaps = np.array(painted).T
        return len(gaps) / gaps.sum(), 1000 * costs

    def longest_gap(self, lab, changes):
        """The longest that the event loop waits while a job streams."""
        self.show_tab(lab)
        ticks, timer = [], QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
        timer.timeout.connect(lambda: ticks.append(time.perf_counter()))
        self.set_scene(lab, changes | {"epochs": 1})
        timer.start()
        self.page.edits.set(changes)
        self.settle()
        return 1000 * np.diff(ticks)


def wandering(rng, first, low, high):
    """A pointer's path, to places that no cache has met."""
    turns = np.linspace(0, 1, MOVES)[:, None] * rng.uniform(7, 11, 2) + rng.uniform(0, 6, 2)
    return [first, *(QPointF(*place) for place in low + np.subtract(high, low) * (1 + np.sin(turns)) / 2)]


def grips(panel):
    """Where a drag in this panel starts."""
    if handles := getattr(panel, "_handles", list)():
        return panel.point(*handles[0])
    return QPointF(panel.surface.rect().center()) + QPointF(30, -60 * (panel.height() > 400))


def measure(window, lab, scene, changes, rng):
    def row(what, times, **more):
        median, p95 = np.percentile(times, [50, 95])
        print(f"| {lab} | {scene} | {what} | {median:.1f} | {p95:.1f} | {p95 / FRAME:.2f} |", flush=True)
        return {"lab": lab, "scene": scene, "what": what, "median_ms": median, "p95_ms": p95, **more}

    window.set_scene(lab, changes)
    rate, costs = window.play()
    yield row(f"playback: {rate:.0f} frames/s", costs, frames_per_second=rate)
    for name, editor in list(window.page.form.editors.items()):
        window.set_scene(lab, changes)
        if isinstance(editor, NumberEditor) and editor.isVisible():
            # Around the present value: the far ends of a slider are other sizes of problem.
            here, reach = editor.slider.x_of(editor.slider.value()), editor.slider.width() / 8
            path = wandering(rng, QPointF(here, 10), (here - reach, 10), (here + reach, 10))
            if times := window.drag(editor.slider, path):
                yield row(f"slider {name}", times)
    for name in list(window.page.stage.view.panels):
        window.set_scene(lab, changes)
        panel = window.page.stage.view.panels[name]
        size = np.array(panel.surface.size().toTuple())
        times = window.drag(panel.surface, wandering(rng, grips(panel), 0.2 * size, 0.8 * size))
        if len(times) > 5:
            yield row(f"drag in {name}", times)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labs", nargs="*", default=list(TITLES))
    parser.add_argument("--json", type=Path)
    flags = parser.parse_args()
    _app, _collector, rng = start_qt(needs_display=True), tune_interpreter(), np.random.default_rng()
    Preloader().run()
    with tempfile.TemporaryDirectory() as folder:
        window = Bench(folder)
        window.resize(1440, 900)
        window.show()
        print("| Tab | Scene | What | Median ms | p95 ms | p95 in frames |\n|---|---|---|---|---|---|")
        rows = []
        try:
            for lab, scene, changes in SCENES:
                if lab in flags.labs:
                    rows += measure(window, lab, scene, changes | {"seed": int(rng.integers(10**6))}, rng)
            if "race" in flags.labs:
                gaps = window.longest_gap("race", {"data": "zigzag", "runners": roster("sgd"), "epochs": 20_000})
                print(f"20,000 epochs of SGD: loop gap p99 {np.percentile(gaps, 99):.1f} ms, worst {gaps.max():.1f} ms")
        finally:
            window.close()
    if flags.json:
        flags.json.write_text(json.dumps(rows, indent=1))


if __name__ == "__main__":
    main()
