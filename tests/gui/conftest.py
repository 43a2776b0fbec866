import gc

import pytest
from PySide6.QtCore import QEvent, QSettings
from PySide6.QtWidgets import QApplication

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
def app(qtbot, tmp_path):
    """A user at a fresh window. The test fails if a thread or a window outlives it."""
    window = Window(QSettings(str(tmp_path / "preferences.ini"), QSettings.Format.IniFormat))
    window.resize(1280, 720)
    window.show()
    window.activateWindow()
    qtbot.waitActive(window)
    yield Driver(window, qtbot)
    window.close()
    assert not [name for name, page in window.pages.items() if page.jobs.isRunning()]
    window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert not QApplication.topLevelWidgets()
