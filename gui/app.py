"""Runs the window, with the interpreter tuned so that a busy worker does not slow the frames."""

import contextlib
import gc
import importlib
import logging
import os
import signal
import sys
from logging.handlers import RotatingFileHandler
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QObject, QSettings, QStandardPaths, QThread, QTimer
from PySide6.QtWidgets import QApplication

from engine.libraries import SKLEARN_PARTS, sklearn, use_one_core
from gui.dialogs import reporting
from gui.faults import fault
from gui.platform import share_one_heap
from gui.window import Window


class Collector(QObject):
    """Collects garbage on the GUI thread. In a worker it would destroy Qt objects there, and can deadlock."""

    def __init__(self) -> None:
        super().__init__()
        gc.disable()
        self._timer = QTimer(self, interval=500)
        self._timer.timeout.connect(self._collect)
        self._timer.start()

    def _collect(self) -> None:
        young, middle, old = gc.get_count()
        if young > 700:
            gc.collect(2 if old > 10 else 1 if middle > 10 else 0)


class Preloader(QThread):
    def run(self) -> None:
        for part in SKLEARN_PARTS:
            sklearn(part)
        importlib.import_module("ziamath")
        gc.freeze()  # What the imports made lives for good, and need not be searched again.


def tune_interpreter() -> Collector:
    # By default a busy worker holds the interpreter for 5 ms at a time, a third of a frame.
    sys.setswitchinterval(0.0005)
    use_one_core()
    share_one_heap()
    return Collector()


def _keep_log(folder: Path, window: Window) -> None:
    """An unexpected error is logged and shown, and the app goes on."""
    log = logging.getLogger("fitlens")
    log.addHandler(logging.StreamHandler())
    with contextlib.suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        log.addHandler(RotatingFileHandler(folder / "errors.log", maxBytes=10**6, backupCount=1, encoding="utf-8"))

    def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        log.error("An unexpected error", exc_info=(kind, error, trace))
        # Later, since it may have happened in the middle of painting. Once, since showing it paints again.
        if (text := fault(error)) != window.notice.text or window.notice.isHidden():
            QTimer.singleShot(0, window, lambda: window.notice.offer(text))

    sys.excepthook = report


def _greet(window: Window, files: list[str]) -> None:
    window.documents.offer_recovery()
    for file in files:
        with reporting(window):
            window.documents.open_argument(file)
    if not files:
        window.guide.offer_first()


def run_window(app: QApplication, files: list[str], language: str | None) -> int:
    collector = tune_interpreter()
    app.setApplicationName("fitlens")
    folder = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation))
    window, preloader = Window(QSettings("fitlens", "fitlens"), folder, language), Preloader()
    _keep_log(folder, window)

    def end(*_signal: object) -> None:
        window.close_at_once()
        app.exit(0)

    for number in signal.SIGINT, signal.SIGTERM:
        signal.signal(number, end)
    # A window as large as the screen would lose its foot to the title bar.
    window.showMaximized() if window.height() + 40 > window.screen().availableSize().height() else window.show()
    QTimer.singleShot(0, window, lambda: _greet(window, files))
    QTimer.singleShot(300, preloader, preloader.start)
    status = app.exec()
    del collector
    if preloader.isRunning() or window.threads():
        # An import or a scikit-learn fit cannot be interrupted, and Qt aborts if its thread is destroyed.
        logging.shutdown()
        sys.stdout.flush()
        os._exit(status)
    return status
