"""Whole processes: start-up, the first showing of each tab, memory, idle CPU, and the command line. Linux only."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from bench import report
from files import write_table

from engine.labs import TITLES

MAIN = str(Path(__file__).parent.parent / "main.py")
# The app as `fitlens` starts it, with a stopwatch on the first plot that is drawn.
TOUR = """
import json, os, re, sys, time
sys.modules["pandas"] = None  # scikit-learn loads it if it can, and only the benchmarks install it.
import main
from gui.platform import start_qt
app = start_qt(needs_display=True)
from PySide6.QtCore import QEventLoop, QTimer
from gui.plots.plot import Plot
from gui.window import Window
from engine.labs import TITLES
found, draw = {"tabs": []}, Plot.draw

def pause(milliseconds):
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()

def tour():
    found["drawn"] = time.time()
    (window,) = [one for one in app.topLevelWidgets() if isinstance(one, Window)]
    if sys.argv[1:]:
        pause(3000)
        for name in list(TITLES)[1:]:
            started = time.perf_counter()
            window.show_tab(name)
            while not window.page.is_answered:
                pause(1)
            window.repaint()
            found["tabs"].append(1000 * (time.perf_counter() - started))
            pause(200)
        found["memory"] = int(re.search(r"VmRSS:\\s*(\\d+)", open("/proc/self/status").read())[1]) / 1024
        started = time.process_time()
        pause(4000)
        found["idle"] = 100 * (time.process_time() - started) / 4
    print(json.dumps(found), flush=True)
    os._exit(0)

def first_draw(plot, canvas):
    Plot.draw = draw
    draw(plot, canvas)
    QTimer.singleShot(0, tour)

Plot.draw = first_draw
main.main([])
"""


def in_a_fresh_home(command):
    """What it prints last, and when it was started."""
    with tempfile.TemporaryDirectory() as home:
        homes = dict.fromkeys(("XDG_CONFIG_HOME", "XDG_DATA_HOME"), home)
        started = time.time()
        done = subprocess.run(command, env=os.environ | homes, capture_output=True, text=True, check=True, timeout=120)
    return json.loads(done.stdout.splitlines()[-1]), started


def command_times(*arguments, turns=3):
    times = []
    for _turn in range(turns):
        started = time.perf_counter()
        with subprocess.Popen([sys.executable, MAIN, *map(str, arguments)], stdout=subprocess.DEVNULL) as process:
            _pid, status, usage = os.wait4(process.pid, 0)
        assert status == 0
        times.append(1000 * (time.perf_counter() - started))
    return times, usage.ru_maxrss / 1024


if __name__ == "__main__":
    launches = [in_a_fresh_home([sys.executable, "-c", TOUR, *["all"] * (turn == 5)]) for turn in range(6)]
    report(
        "warm launch to first drawn plot", [1000 * (found["drawn"] - at) for found, at in launches[1:]], 1000, "median"
    )
    found = launches[-1][0]
    report("first showing of a tab", found["tabs"], 200, "worst")
    report("memory after visiting all tabs", [found["memory"]], 300, unit="MB")
    report("CPU when paused", [found["idle"]], 1, unit="%")
    report("fitlens --help", command_times("--help")[0], 400, "median")
    for name in TITLES:
        report(f"fitlens run {name}", command_times("run", name, turns=2)[0])
    with tempfile.TemporaryDirectory() as folder:
        write_table(path := Path(folder) / "table.csv", 285_000, 31, ",")
        times, memory = command_times("run", "classification", "--data", path, turns=1)
    report("fitlens run classification on 285,000 x 31", times)
    report("memory of that run", [memory], 1000, unit="MB")
