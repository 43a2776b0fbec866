"""What depends on the system. A missing display or library gives one message in place of an abort."""

import ctypes
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from engine.text import _

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication

M_ARENA_MAX = -8


def start_qt(needs_display: bool) -> "QApplication":
    try:
        from PySide6 import QtCore, QtWidgets
    except ImportError as error:
        sys.exit(_missing(error))
    if isinstance(running := QtWidgets.QApplication.instance(), QtWidgets.QApplication):
        return running

    def explain(kind: QtCore.QtMsgType, _context: object, _message: str) -> None:
        if kind == QtCore.QtMsgType.QtFatalMsg:
            plugins = Path(QtCore.QLibraryInfo.path(QtCore.QLibraryInfo.LibraryPath.PluginsPath))
            print(_diagnosis(plugins), file=sys.stderr, flush=True)
            os._exit(1)  # Qt aborts as soon as this returns.

    previous = QtCore.qInstallMessageHandler(explain)
    app = QtWidgets.QApplication(["fitlens", *(() if needs_display else ("-platform", "offscreen"))])
    QtCore.qInstallMessageHandler(previous)
    app.setStyle("Fusion")
    return app


def share_one_heap() -> None:
    """glibc gives each tab's thread a heap of its own, and never returns the free end of those."""
    if sys.platform == "linux":
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)


def return_free_memory() -> None:
    """Over a lecture, what glibc keeps of freed memory comes to some 70 MB."""
    if sys.platform == "linux":
        ctypes.CDLL(None).malloc_trim(0)


def _missing(error: Exception) -> str:
    return _(
        "fitlens: Qt cannot start, because a library is missing ({cause}). "
        "In a checkout, scripts/run installs what is needed; the README lists the packages."
    ).format(cause=error)


def _diagnosis(plugins: Path) -> str:
    if sys.platform == "linux" and (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        try:
            ctypes.CDLL(str(plugins / "platforms" / "libqxcb.so"))  # Qt's own message can blame the wrong one.
        except OSError as error:
            return _missing(error)
    return _(
        "fitlens: there is no display to open a window on. Start it from a desktop, or use “ssh -X”. "
        "“fitlens run LAB” works without one."
    )
