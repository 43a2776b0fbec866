"""Two long runs of the real app. Linux only.

xvfb-run -s "-screen 0 1440x900x24" uv run benchmarks/stress.py launches [COUNT]
xvfb-run -s "-screen 0 1440x900x24" uv run benchmarks/stress.py soak [MINUTES]
"""

import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from bench import bench_window, report, rng
from controls import along, timed_drag, wandering

from engine.labs import TITLES
from gui.form.editors import NumberEditor

# Closes at a random moment, as a user would, often with a long job running.
LAUNCH = """
import random, sys, time
import main
from gui.platform import start_qt
app = start_qt(needs_display=True)
from PySide6.QtCore import QTimer
from gui.window import Window
rng = random.Random(sys.argv[1])
tab, job = rng.choice([
    ("race", {}), ("scaling", {}), ("race", {"epochs": 50_000}), ("saddle", {"particles": 10_000, "steps": 9000}),
    ("cv", {"scheme": "loo", "model": "knn"}), ("classification", {"cases": 10**6}),
    ("bias-variance", {"model": "tree", "rows": 1000, "show": "learning"}), ("regularization", {"folds": 20}),
])

def discard():
    if box := app.activeModalWidget():
        box.button(box.StandardButton.Discard).click()

def begin():
    (window,) = [one for one in app.topLevelWidgets() if isinstance(one, Window)]
    window.show_tab(tab)
    job and window.page.edits.set(job)
    QTimer.singleShot(int(2000 * rng.random() ** 2), lambda: end(window))

def end(window):
    print(time.time(), not window.page.is_finished, flush=True)
    QTimer.singleShot(0, discard)
    window.close()

QTimer.singleShot(0, begin)
sys.exit(main.main([]))
"""


def launches(count=200):
    times, busy, failures = [], 0, 0
    for turn in range(count):
        with tempfile.TemporaryDirectory() as home:
            homes = dict.fromkeys(("XDG_CONFIG_HOME", "XDG_DATA_HOME"), home)
            command = [sys.executable, "-c", LAUNCH, str(turn)]
            done = subprocess.run(command, env=os.environ | homes, capture_output=True, text=True, timeout=60)
            ended = time.time()
        if done.returncode or done.stderr:
            failures += 1
            print(turn, done.returncode, done.stderr, file=sys.stderr)
        closed, was_busy = done.stdout.split()
        times.append(1000 * (ended - float(closed)))
        busy += was_busy == "True"
    report("close to exit", times, 1000, "worst", launches=count, in_the_middle_of_a_job=busy, failures=failures)


def megabytes():
    return int(re.search(r"VmRSS:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1024


def tour(window, turn):
    for name in TITLES:
        window.show_tab(name)
        page = window.page
        page.choose_example(list(page.lab.examples)[turn % len(page.lab.examples)])
        window.settle()
        page.playback.play()
        window.pause(400)
        sliders = [
            one.slider for one in page.form.editors.values() if isinstance(one, NumberEditor) and one.isVisible()
        ]
        if sliders:
            timed_drag(window, slider := sliders[rng.integers(len(sliders))], along(slider, "default"), "default")
        panel = next(iter(page.stage.view.panels.values()))
        room = np.array(panel.room.size().toTuple())
        timed_drag(window, panel.surface, wandering(panel.room.center(), 0.2 * room, 0.8 * room, "default"), "default")
    window.paints.clear()


def soak(minutes=20):
    """The first three minutes, in which each example has its turn and the caches fill, come on top."""
    with bench_window() as window:
        started, samples = time.perf_counter(), []
        while (now := (time.perf_counter() - started) / 60) < minutes + 3:
            tour(window, len(samples))
            samples.append((now, megabytes()))
    at, sizes = np.transpose(samples)
    first, last = np.median(sizes[(at > 2) & (at < 4)]), np.median(sizes[at > at[-1] - 2])
    by_minute = [round(np.median(sizes[at.astype(int) == minute])) for minute in np.unique(at.astype(int))]
    report("growth of memory", [100 * (last / first - 1)], 5, unit="%", megabytes_by_minute=by_minute)


if __name__ == "__main__":
    {"launches": launches, "soak": soak}[sys.argv[1]](*map(int, sys.argv[2:]))
