"""The app as a process: its end, its errors, and homes that are not its own."""

import os
import subprocess
import sys

import pytest

from engine.workspace import read_workspace
from tests.helpers import CASES

START = """
import os, signal, sys
from PySide6.QtCore import QTimer
from gui.platform import start_qt
sys.addaudithook(lambda event, _details: event.startswith("socket.") and print("NETWORK", event))
app = start_qt(needs_display=False)
from gui.app import run_window
from gui.window import Window
def later(act, wait=0):
    QTimer.singleShot(wait, lambda: act(next(one for one in app.topLevelWidgets() if isinstance(one, Window))))
"""
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="it moves the home folder as Linux does")


def run(home, script, *files):
    folders = {"HOME": str(home), "XDG_CONFIG_HOME": str(home / "config"), "XDG_DATA_HOME": str(home / "data")}
    code = f"{START}{script}\nsys.exit(run_window(app, sys.argv[1:], 'en'))"
    command = [sys.executable, "-c", code, *map(str, files)]
    return subprocess.run(command, env=os.environ | folders, capture_output=True, text=True, timeout=60)


@linux_only
def test_closing_mid_job_exits_cleanly(tmp_path):
    script = """
later(lambda window: window.page.edits.set({"epochs": 100_000}))
later(lambda window: (print(window.page.is_finished), window.close_at_once()), 600)"""
    done = run(tmp_path, script)
    assert (done.returncode, done.stdout) == (0, "False\n")
    assert "Traceback" not in done.stderr


@linux_only
@pytest.mark.parametrize(("end", "status"), [("SIGKILL", -9), ("SIGTERM", 0)])
def test_work_outlives_its_process(tmp_path, end, status):
    script = f"""
def end_once_kept(window):
    os.kill(os.getpid(), signal.{end}) if window.documents.recovery.path.exists() else later(end_once_kept, 50)
later(end_once_kept)"""
    assert run(tmp_path, script, CASES / "small_line.csv").returncode == status
    (copy,) = tmp_path.rglob("*.fitlens")
    assert read_workspace(copy).tabs["race"].settings.data == "small_line.csv"
    script = """
def accept(window):
    box = app.activeModalWidget()
    box.button(box.StandardButton.Yes).click() if box else later(accept, 50)
    box and later(tell)
def tell(window):
    (print(window.page.settings.data), window.close_at_once()) if window.isWindowModified() else later(tell, 50)
later(accept, 50)"""
    assert run(tmp_path, script).stdout == "small_line.csv\n"


@linux_only
def test_an_unexpected_error_is_logged_and_shown_and_the_app_lives_on(tmp_path):
    script = """
later(lambda window: window.page.edits.set({"epochs": 7}))
later(lambda window: 1 / 0, 100)
from gui.views.race import Losses, Standings
from gui.widgets import Slider
Losses.draw_marks = Standings.draw = Slider.x_of = lambda *given: 1 / 0
later(lambda window: window.repaint(), 200)
def tell(window):
    if "fault" not in window.notice.text:
        return later(tell, 50)
    print(window.notice.text, window.page.settings.epochs)
    window.close_at_once()
later(tell, 1000)"""
    done = run(tmp_path, script)
    assert (done.returncode, "division by zero). Your work is unharmed. 7" in done.stdout) == (0, True)
    assert "ZeroDivisionError" in next(tmp_path.rglob("errors.log")).read_text()


@linux_only
def test_it_works_in_a_home_that_cannot_be_written_and_opens_no_socket(tmp_path):
    (home := tmp_path / "a file").touch()  # No one, not even root, can make a folder inside it.
    (table := tmp_path / "我的 数据.csv").write_bytes((CASES / "small_line.csv").read_bytes())
    script = """
def tour(window, tabs=["saddle", "scaling", "regression", "bias-variance", "regularization", "cv", "classification"]):
    if window.page.is_finished and window.isWindowModified():
        print(bool(window.page.error))
        window.looks.set_theme("dark")
        window.show_tab(tabs.pop()) if tabs else window.close_at_once()
    later(tour, 50)
later(tour)"""
    done = run(home, script, table)
    assert (done.returncode, done.stdout) == (0, "False\n" * 8)
    assert "Traceback" not in done.stderr
