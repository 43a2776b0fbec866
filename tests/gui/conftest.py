import gc

import pytest
from PySide6.QtCore import QEvent, QSettings
from PySide6.QtWidgets import QApplication

from gui import tasks, theme
from gui.app import tune_interpreter
from gui.window import Window
from tests.gui.driver import Driver


@pytest.fixture(scope="session", autouse=True)
def tuned(qapp):
    qapp.setStyle("Fusion")
    collector = tune_interpreter()
    yield
    del collector
    gc.enable()


@pytest.fixture
def launch(qtbot, tmp_path):
    """Opens a window for a user. The test fails if a thread or a window outlives it."""
    windows = []

    def start(language="en"):
        preferences = QSettings(str(tmp_path / "preferences.ini"), QSettings.Format.IniFormat)
        windows.append(window := Window(preferences, tmp_path / "recovery", language))
        window.resize(1280, 720)
        window.show()
        window.activateWindow()
        qtbot.waitActive(window)
        return Driver(window, qtbot)

    yield start
    for window in windows:
        window.close_at_once()
        qtbot.waitUntil(lambda window=window: not window.threads() and not tasks.running, timeout=10_000)
        window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert not QApplication.topLevelWidgets()
    theme.apply("light")


@pytest.fixture
def app(launch):
    return launch()
