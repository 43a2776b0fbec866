"""Pictures every view and example of every tab, and every step of every lesson, to be looked through.

xvfb-run -s "-screen 0 1920x1080x24" uv run scripts/gallery.py FOLDER [views] [examples] [lessons]

Views come in both themes and languages, at 1280x720, at 1920x1080, and at 1280x720 scaled to 150 %. Examples come in
English and light, and in Chinese and dark. Lessons come in both languages, at 1280x720 and in presentation mode.
"""

import contextlib
import os
import subprocess
import sys
import tempfile
from itertools import product
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtTest import QTest

from engine.labs import TITLES, load_lab
from engine.lessons.lesson import built_in, changed
from engine.text import LANGUAGES
from gui.platform import start_qt
from gui.window import Window


@contextlib.contextmanager
def fresh_window(language="en", theme="light", size=(1440, 900)):
    start_qt(needs_display=True)
    with tempfile.TemporaryDirectory() as folder:
        window = Window(QSettings(f"{folder}/preferences.ini", QSettings.Format.IniFormat), Path(folder), language)
        window.looks.set_theme(theme)
        window.resize(*size)
        window.show()
        try:
            yield window
        finally:
            window.close_at_once()


def picture(window, path, place=None):
    """A playback that is running is taken to its end, unless a place is given."""
    QTest.qWait(10)
    while not window.page.is_finished:
        QTest.qWait(10)
    bar = window.page.playback
    if place is not None or bar.is_playing:
        bar.seek((0.5 if bar.timeline.edit_for else 1) * bar.timeline.end if place is None else place)
        return picture(window, path)
    QTest.qWait(50)
    return window.grab().save(str(path))


def views(folder, sizes):
    for language, theme, (label, size) in product(LANGUAGES, ("light", "dark"), sizes.items()):
        with fresh_window(language, theme, size) as window:
            for name in TITLES:
                window.show_tab(name)
                for view in load_lab(name).settings.controls()["show"].options:
                    window.page.open_on(
                        window.page.lab.example(next(iter(window.page.lab.examples))).replace(show=view)
                    )
                    picture(window, folder / f"{language}-{theme}-{label}-{name}-{view}.png")


def examples(folder):
    for language, theme in ("en", "light"), ("zh", "dark"):
        with fresh_window(language, theme, (1280, 720)) as window:
            for name in TITLES:
                window.show_tab(name)
                for example in load_lab(name).examples:
                    window.page.choose_example(example)
                    picture(window, folder / f"{language}-{theme}-example-{name}-{example}.png")


def lessons(folder):
    for language, mode in product(LANGUAGES, ("720", "present")):
        with fresh_window(language, size=(1280, 720)) as window:
            if mode == "present":
                window.looks.toggle_presenting()
                window.setGeometry(window.screen().geometry())
            for place, name in enumerate(built_in(), 1):
                guide = window.guide
                guide.start(name)
                while guide.lesson:
                    stem, goal = folder / f"{language}-{mode}-lesson{place}-{guide.number}", guide.staged.step.goal
                    picture(window, f"{stem}{'a' if guide.is_asking or not guide.staged.step.question else 'b'}.png")
                    if goal:
                        window.page.edits.replace_all(changed(window.page.settings, goal.solution))
                        picture(window, f"{stem}b.png")
                    guide.forward()


if __name__ == "__main__":
    target, parts = Path(sys.argv[1]), sys.argv[2:] or ["views", "examples", "lessons"]
    target.mkdir(parents=True, exist_ok=True)
    if "scaled" in parts:
        views(target, {"150": (1280, 720)})
    if "views" in parts:
        views(target, {"720": (1280, 720), "1080": (1920, 1080)})
        # Qt reads the scale once, when it starts.
        subprocess.run(
            [sys.executable, __file__, target, "scaled"], env=os.environ | {"QT_SCALE_FACTOR": "1.5"}, check=True
        )
    if "examples" in parts:
        examples(target)
    if "lessons" in parts:
        lessons(target)
