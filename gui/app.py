"""Runs the window, with the interpreter tuned so that a busy worker does not slow the frames."""

import gc
import importlib
import signal
import sys

from PySide6.QtCore import QObject, QSettings, QThread, QTimer
from PySide6.QtWidgets import QApplication

from engine.libraries import SKLEARN_PARTS, sklearn, use_one_core
from gui.window import Window


class Collector(QObject):
    """Collects garbage on the GUI thread. In a worker it would destroy Qt objects there, and can deadlock."""

    def __init__(self) -> None:
        super().__init__()
        gc.disable()
        self._timer = QTimer(self, interval=1000)
        self._timer.timeout.connect(self._collect)
        self._timer.start()

    def _collect(self) -> None:
        young, middle, old = gc.get_count()
        if young > 700:
            gc.collect(2 if old > 10 else 1 if middle > 10 else 0)


class Preloader(QThread):
    def run(self) -> None:
        for part in SKLEARN_PARTS:
            if not self.isInterruptionRequested():
                sklearn(part)
        importlib.import_module("ziamath")
        gc.freeze()  # What the imports made lives for good, and need not be searched again.


def tune_interpreter() -> Collector:
    # By default a busy worker holds the interpreter for 5 ms at a time, a third of a frame.
    sys.setswitchinterval(0.0005)
    use_one_core()
    return Collector()


def run_window(app: QApplication, table: str | None) -> int:
    collector = tune_interpreter()
    window, preloader = Window(QSettings("fitlens", "fitlens")), Preloader()
    signal.signal(signal.SIGINT, lambda *_args: window.close())
    window.show()
    if table:
        window.open_table(table)
    QTimer.singleShot(300, preloader, preloader.start)
    status = app.exec()
    window.close()
    preloader.requestInterruption()
    preloader.wait()
    del collector
    return status
