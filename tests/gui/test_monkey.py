"""A seeded monkey at the real window. FITLENS_MONKEY=100000 makes a long run of it."""

import os
import random
import re
from collections import Counter
from functools import partial

from PySide6.QtCore import QEvent, QPointF, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QFileDialog, QLineEdit, QMessageBox, QProgressDialog

from engine.errors import InputError
from engine.labs import TITLES
from engine.lessons.lesson import built_in
from engine.report import report
from gui.dialogs import reporting
from gui.export import actions
from gui.plots.canvas import Canvas
from gui.widgets import Combo, Slider
from tests.gui.driver import LEFT, file_named
from tests.helpers import CASES, DATA, write_degenerate_tables

ACTIONS, SEED = int(os.environ.get("FITLENS_MONKEY", "600")), int(os.environ.get("FITLENS_MONKEY_SEED", "0"))
Key = Qt.Key
NONSENSE = [
    "",
    "abc",
    "-1",
    "0",
    "1e999",
    "nan",
    "1,2",
    "1e-300",
    "3",
    "9999999999",
    "x^",
    "sqrt(x)",
    "0,0,0",
    "50%",
    "<b>",
]
KEYS = [Key.Key_Space, Key.Key_Left, Key.Key_Right, Key.Key_Up, Key.Key_Tab, Key.Key_Return, Key.Key_Delete, Key.Key_N]
KEYS += [Key.Key_Escape, Key.Key_PageDown, Key.Key_PageDown, Key.Key_PageUp]
EXPORTS = [actions.export_numbers, actions.show_code, actions.copy_picture, actions.copy_as_step]
EXPORTS += [partial(actions.export_picture, kind=kind) for kind in ("png", "pdf")]


class Monkey:
    def __init__(self, app, folder):
        self.app, self.window, self.rng, self.folder = app, app.window, random.Random(SEED), folder
        self.files = [*sorted(CASES.glob("*.csv")), *write_degenerate_tables(folder), *sorted(DATA.glob("format1.*"))]
        self.done = Counter()

    def any_of(self, kind):
        found = [
            one for one in self.window.tabs.currentWidget().findChildren(kind) if one.isVisible() and one.isEnabled()
        ]
        return self.rng.choice(found) if found else None

    def act(self):
        weights = {"slide": 25, "drag": 22, "type": 9, "choose": 9, "click": 10, "key": 9, "tab": 5, "undo": 6}
        weights |= {"resize": 1, "looks": 1.2, "lesson": 0.5, "open": 0.7, "export": 0.7, "save": 0.2}
        (name,) = self.rng.choices(list(weights), list(weights.values()))
        self.done[name] += 1
        getattr(self, name)()
        QApplication.processEvents()
        if pause := self.rng.choice([0, 0, 1, 4]):
            self.app.qtbot.wait(pause)
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def slide(self):
        if slider := self.any_of(Slider):
            self.app.click(
                slider, QPointF(1 + (slider.width() - 2) * self.rng.choice([0, 1, *[self.rng.random()] * 3]), 9)
            )

    def drag(self):
        if panels := list(self.app.page.stage.view.panels.values()):
            surface = self.rng.choice(panels).surface
            start, end = (
                QPointF(*(side * self.rng.uniform(-reach, 1 + reach) for side in surface.size().toTuple())).toPoint()
                for reach in (0, 0.6)
            )
            button = self.rng.choice([LEFT] * 6 + [Qt.MouseButton.RightButton])
            QTest.mouseMove(surface, start)
            QTest.mousePress(surface, button, pos=start)
            QApplication.processEvents()
            QTest.mouseMove(surface, end)
            QTest.mouseRelease(surface, button, pos=end)

    def type(self):
        if box := self.any_of(QLineEdit):
            box.selectAll()
            QTest.keyClicks(box, self.rng.choice(NONSENSE))
            QTest.keyClick(box, Key.Key_Return)

    def choose(self):
        if (combo := self.any_of(Combo)) and combo.count():
            combo.setCurrentIndex(place := self.rng.randrange(combo.count()))
            combo.activated.emit(place)

    def click(self):
        button = self.any_of(QAbstractButton)
        if menu := getattr(button, "menu", lambda: None)():
            menu.aboutToShow.emit()
            if menu.actions():
                self.rng.choice(menu.actions()).trigger()
        else:
            button.click()
        if popup := QApplication.activePopupWidget():
            self.app.click(self.rng.choice([one for one in popup.findChildren(Slider) if one.isVisible()]))
            popup.close()

    def key(self):
        self.app.press(self.rng.choice(KEYS))
        if popup := QApplication.activePopupWidget():
            popup.close()

    def tab(self):
        self.window.tabs.setCurrentIndex(self.rng.randrange(len(TITLES)))

    def undo(self):
        self.app.press(self.rng.choice([Key.Key_Z, Key.Key_Z, Key.Key_Y, Key.Key_R, Key.Key_N]), control=True)

    def resize(self):
        self.window.resize(self.rng.randrange(900, 1700), self.rng.randrange(500, 1000))

    def looks(self):
        looks, pick = self.window.looks, self.rng.choice
        pick(
            [
                lambda: looks.set_theme(pick(["light", "dark"])),
                lambda: looks.set_language(pick(["en", "zh"])),
                lambda: looks.step_text_size(pick([-1, 0, 1])),
                lambda: self.app.press(pick([Key.Key_F5, Key.Key_F7])),
                lambda: self.window.hide_answers(False),
                lambda: looks.shows_controls or looks.toggle_controls(),
            ]
        )()

    def guarded(self, act, *arguments):
        with reporting(self.window):
            act(*arguments)

    def lesson(self):
        self.guarded(self.window.guide.start, self.rng.choice(list(built_in())))

    def open(self):
        self.guarded(self.window.documents.open, self.rng.choice(self.files))

    def save(self):
        self.guarded(self.window.documents.save, self.folder / "saved.fitlens")
        self.files = list(dict.fromkeys([*self.files, *self.folder.glob("saved.fitlens")]))

    def export(self):
        self.guarded(self.rng.choice(EXPORTS), self.app.page, self.window.notice)

    def answer_dialog(self):
        dialog = QApplication.activeModalWidget()
        if isinstance(dialog, QFileDialog):
            self.done["files written"] += 1
            for old in self.folder.glob("out.*"):
                old.unlink()
            file_named(self.folder / "out")(dialog)
        elif isinstance(dialog, QMessageBox):
            assert "fitlens (" not in dialog.text()
            (dialog.button(QMessageBox.StandardButton.Discard) or dialog.buttons()[0]).click()
        elif dialog and not isinstance(dialog, QProgressDialog) and not getattr(dialog, "is_busy", False):
            dialog.accept() if getattr(dialog, "table", True) and self.rng.random() < 0.9 else dialog.reject()


def test_a_monkey_breaks_nothing(app, tmp_path, monkeypatch, caplog):
    text, unreadable = Canvas.text, set()

    def watched(canvas, x, y, words, *more, **named):
        unreadable.update([words] if re.search(r"(?<![“,])\b(nan|inf)\b", words) else [])
        return text(canvas, x, y, words, *more, **named)

    monkeypatch.setattr(Canvas, "text", watched)
    monkeypatch.chdir(tmp_path)
    monkey, timer = Monkey(app, tmp_path), QTimer(interval=5)
    timer.timeout.connect(monkey.answer_dialog)
    timer.start()
    for _action in range(ACTIONS):
        monkey.act()
        assert not unreadable
        assert not caplog.records, caplog.text
    app.wait(lambda: not QApplication.activeModalWidget())
    timer.stop()
    print(dict(monkey.done))
    app.window.guide.leave()
    for name in TITLES:
        app.window.show_tab(name)
        page = app.page
        page.playback.pause()
        if not page.is_finished:
            page.restart()
        app.wait(lambda page=page: page.is_finished, seconds=600)
        try:
            fresh = page.lab.finish(page.settings)
        except InputError as error:
            assert page.error == str(error)
        else:
            assert report(page.result, {}, 0)["readouts"] == report(fresh, {}, 0)["readouts"]
