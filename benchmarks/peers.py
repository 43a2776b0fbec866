"""Orange 3 and matplotlib at the same jobs. It runs in their own environment, and needs nothing of fitlens."""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

rng = np.random.default_rng()


def report(what, times, **more):
    median, p95 = np.percentile(times, [50, 95]).round(2)
    print(json.dumps({"what": what, "median": median, "p95": p95, **more}), flush=True)


def orange_canvas():
    from AnyQt.QtCore import QSettings, QTimer
    from AnyQt.QtWidgets import QApplication
    from Orange.canvas import __main__ as orange
    from Orange.canvas.config import Config

    def shown():
        memory = int(re.search(r"VmRSS:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1024
        print(json.dumps([time.time(), memory]), flush=True)
        os._exit(0)

    def run(app):
        QTimer.singleShot(0, shown)
        return start()

    # It must not go online.
    Config().init()
    settings = QSettings()
    for key in "startup/check-updates", "reporting/send-statistics", "notifications/check-notifications":
        settings.setValue(key, False)
    settings.sync()
    orange.check_for_updates = orange.send_usage_statistics = orange.pull_notifications = lambda: None
    start, QApplication.exec = QApplication.exec, run
    orange.main(["orange", "--no-splash", "--no-welcome"])


def orange_launches():
    found = []
    for _turn in range(4):
        started = time.time()
        done = subprocess.run([sys.executable, __file__, "canvas"], capture_output=True, text=True, timeout=120)
        at, memory = json.loads(done.stdout.splitlines()[-1])
        found.append(1000 * (at - started))
    report("Orange: warm launch to an empty canvas", found[1:], against="warm launch to first drawn plot")
    report("Orange: memory, empty", [memory], unit="MB", against="memory after visiting all tabs")


def timed(app, act, turns):
    times = []
    for turn in range(turns):
        started = time.perf_counter()
        act(turn)
        app.processEvents()
        times.append(1000 * (time.perf_counter() - started))
    return times


def orange_widgets(app):
    from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table
    from Orange.evaluation import Results
    from Orange.widgets.evaluate.owrocanalysis import OWROCAnalysis
    from orangecontrib.educational.widgets.owgradientdescent import OWGradientDescent

    x = rng.normal(size=(490, 1))
    descent = OWGradientDescent()
    descent.resize(1440, 900)
    descent.show()
    descent.set_data(
        Table.from_numpy(Domain([ContinuousVariable("x")], ContinuousVariable("y")), x, x[:, 0] + rng.normal(size=490))
    )
    descent.alpha = 0.001
    descent.change_alpha()
    steps = timed(app, lambda _turn: (descent.step(), descent.repaint()), 100)
    report("Orange: descent frame, one trail", steps[5:], against="race frame, ten trails, worker busy")
    descent.close()

    y = (rng.random(10**6) < 0.2).astype(float)
    chance = 1 / (1 + np.exp(1 - 2 * y - rng.normal(size=len(y))))
    data = Table.from_numpy(Domain([], DiscreteVariable("y", ("a", "b"))), np.empty((len(y), 0)), y)
    results = Results(data, nmethods=1, nrows=len(y), nclasses=2, domain=data.domain, store_data=True)
    results.actual, results.predicted, results.row_indices = y, chance.round()[None], np.arange(len(y))
    results.probabilities, results.folds, results.failed = np.column_stack([1 - chance, chance])[None], None, [False]
    curves = OWROCAnalysis()
    curves.resize(1440, 900)
    curves.show()
    shown = timed(app, lambda _turn: (curves.set_results(results), curves.repaint()), 2)
    report("Orange: a million scores to ROC on screen", shown, against="a million scores to ROC on screen")
    curves.close()


def matplotlib_race(app):
    """The surface and the loss curves of ten runners on Rosenbrock, over a background that is copied."""
    from matplotlib.backends.backend_qtagg import FigureCanvasQTAgg
    from matplotlib.figure import Figure

    def loss(x, y):
        return (1 - x) ** 2 + 100 * (y - x * x) ** 2

    rates, points = np.geomspace(1e-4, 1.5e-3, 10), [np.tile([[-1.2], [1.9]], 10)]
    for _step in range(5000):
        x, y = points[-1]
        points.append(points[-1] - rates * np.array([2 * (x - 1) - 400 * x * (y - x * x), 200 * (y - x * x)]))
    x, y = np.transpose(points, (1, 2, 0))
    canvas = FigureCanvasQTAgg(Figure())
    surface, losses = canvas.figure.subplots(1, 2, width_ratios=[58, 42])
    grid = np.meshgrid(np.linspace(-2, 2, 200), np.linspace(-1.2, 2.8, 200))
    surface.contourf(*grid, np.log1p(loss(*grid)), 20)
    losses.set(xlim=(0, 5000), ylim=(1e-4, 30), yscale="log")
    scenes = [(surface, x, y), (losses, np.tile(np.arange(5001), (10, 1)), loss(x, y))]
    lines = [
        (axes.plot([], [], lw=1.6, animated=True)[0], *pair)
        for axes, xs, ys in scenes
        for pair in zip(xs, ys, strict=True)
    ]
    canvas.resize(1146, 760)
    canvas.show()
    app.processEvents()
    canvas.draw()
    background = canvas.copy_from_bbox(canvas.figure.bbox)

    def frame(turn):
        canvas.restore_region(background)
        for line, across, up in lines:
            line.set_data(across[: 20 * turn], up[: 20 * turn])
            line.axes.draw_artist(line)
        canvas.blit()

    report(
        "matplotlib with blitting: race frame", timed(app, frame, 250), against="race frame, ten trails, worker busy"
    )


if __name__ == "__main__":
    if sys.argv[1:] == ["canvas"]:
        orange_canvas()
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(dict.fromkeys(("HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"), home))
        orange_launches()
        from AnyQt.QtWidgets import QApplication

        application = QApplication([])
        orange_widgets(application)
        matplotlib_race(application)
