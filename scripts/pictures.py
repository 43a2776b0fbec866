"""Renews the manual's pictures from the real window.

xvfb-run -s "-screen 0 1440x900x24" uv run scripts/pictures.py
"""

import tempfile
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtTest import QTest

from gui.platform import start_qt
from gui.window import Window

FOLDER = Path(__file__).parent.parent / "docs" / "pictures"
# Each tab's example, and its place in the playback.
SCENES = {
    "race": ("batches", 8),
    "saddle": ("noise", 110),
    "scaling": ("wine", None),
    "regression": ("squares", None),
    "bias-variance": ("scattered-right", None),
    "regularization": ("lasso", None),
    "cv": ("kfold", 3),
    "classification": ("disease", None),
}

if __name__ == "__main__":
    app = start_qt(needs_display=True)
    with tempfile.TemporaryDirectory() as folder:
        window = Window(QSettings(f"{folder}/preferences.ini", QSettings.Format.IniFormat))
        window.set_theme("light")
        window.resize(1440, 900)
        window.show()
        for name, (example, place) in SCENES.items():
            window.show_tab(name)
            window.page.choose_example(example)
            while not window.page.is_finished:
                app.processEvents()
            if place is not None:
                window.page.playback.seek(place)
            QTest.qWait(100)
            window.grab().save(str(FOLDER / f"{name}.png"))
        window.close()
