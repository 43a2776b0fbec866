"""Renews the manual's pictures from the real window.

xvfb-run -s "-screen 0 1440x900x24" uv run scripts/pictures.py
"""

from pathlib import Path

from gallery import fresh_window, picture
from PySide6.QtTest import QTest

from engine.reading.file import File
from gui.export.actions import save_picture
from gui.export.dialogs import USUAL
from gui.files.importer import Importer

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

# Invented, and saved as a German spreadsheet would.
TABLE = "Exam, spring term\n\nstudent_id;date;course;hours;passed\n"
for row in range(24):
    hours = row * 7 % 11
    cells = 101 + row, f"{3 + row % 9}.5.2026", "ABC"[row % 3], "?" if row == 4 else f"{hours},5", hours > 3
    TABLE += ";".join(map(str, cells)) + "\n"

if __name__ == "__main__":
    with fresh_window() as window:
        for name, (example, place) in SCENES.items():
            window.show_tab(name)
            window.page.choose_example(example)
            picture(window, FOLDER / f"{name}.png", place)
        window.show_tab("race")
        window.page.choose_example("five")
        picture(window, FOLDER / "race.png", 8)
        save_picture(window.page, USUAL.replace(kind="gif", width=980, height=580), FOLDER / "race.gif")
        dialog = Importer(window, File("exam.csv", TABLE.encode()))
        dialog.resize(1150, 580)
        dialog.show()
        while dialog.is_busy:
            QTest.qWait(50)
        dialog.grab().save(str(FOLDER / "preview.png"))
        dialog.reject()
    for language, name, lesson, step in ("en", "lesson", "classification", 6), ("zh", "chinese", "bias-variance", 4):
        with fresh_window(language) as window:
            window.guide.start(lesson)
            window.guide.go_to(step)
            picture(window, FOLDER / f"{name}.png")
