"""Works the window as a user does: by pointer and keyboard."""

import contextlib

from PySide6.QtCore import QPoint, QPointF, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QMessageBox, QProgressDialog

from engine.labs import TITLES

LEFT = Qt.MouseButton.LeftButton


def whole(point):
    return point.toPoint() if isinstance(point, QPointF) else point


def file_named(path):
    def answer(dialog):
        assert isinstance(dialog, QFileDialog)
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()

    return answer


def pressing(name):
    """A standard button of a message box, or the attribute that holds a dialog's own."""

    def answer(dialog):
        is_box = isinstance(dialog, QMessageBox)
        QTest.mouseClick(dialog.button(QMessageBox.StandardButton[name]) if is_box else getattr(dialog, name), LEFT)

    return answer


class Driver:
    def __init__(self, window, qtbot):
        self.window, self.qtbot = window, qtbot
        self.messages = []

    @property
    def page(self):
        return self.window.page

    @property
    def settings(self):
        return self.page.settings

    @property
    def result(self):
        self.settle()
        return self.page.result

    @property
    def headline(self):
        self.settle()
        return self.page.stage.headline.text

    def wait(self, condition, seconds=30):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=1000 * seconds)

    def settle(self):
        self.wait(lambda: self.page.is_finished)
        QApplication.processEvents()

    def open_tab(self, name, example=None):
        bar = self.window.tabs.tabBar()
        self.click(bar, bar.tabRect(list(TITLES).index(name)).center())
        self.settle()
        if example:
            self._pick(self.page.sidebar.examples, example)
            self.settle()
        if self.page.playback.is_playing:
            self.click(self.page.playback.play_button)

    def panel(self, name):
        self.settle()
        return self.page.stage.view.panels[name]

    def editor(self, name):
        form = self.page.form
        if name not in form.editors or not form.editors[name].isVisible():
            self.click(form.more_button)
            QApplication.processEvents()
        assert form.editors[name].isVisible()
        return form.editors[name]

    def click(self, widget, point=None, button=LEFT):
        QTest.mouseClick(widget, button, pos=whole(point) if point else widget.rect().center())

    def drag(self, widget, start, end, steps=5):
        start, end = QPointF(start), QPointF(end)
        QTest.mousePress(widget, LEFT, pos=whole(start))
        for step in range(1, steps + 1):
            QTest.mouseMove(widget, whole(start + (end - start) * (step / steps)))
            QApplication.processEvents()
        QTest.mouseRelease(widget, LEFT, pos=whole(end))
        self.settle()

    def drag_in(self, name, start, end):
        """Between two places in a plot's own units."""
        plot = self.panel(name)
        self.drag(plot.surface, plot.point(*start), plot.point(*end))

    def click_in(self, name, place, button=LEFT):
        plot = self.panel(name)
        self.click(plot.surface, plot.point(*place), button)
        self.settle()

    def slide(self, slider, share):
        middle = slider.height() / 2
        end = slider.x_of(slider.minimum() + share * (slider.maximum() - slider.minimum()))
        self.drag(slider, QPointF(slider.x_of(slider.value()), middle), QPointF(end, middle))

    def type(self, name, text, form=None):
        box = (form.editors[name] if form else self.editor(name)).box
        box.setFocus()
        box.selectAll()
        QTest.keyClicks(box, text)
        QTest.keyClick(box, Qt.Key.Key_Return)

    def tick(self, box):
        self.click(box, QPoint(8, box.height() // 2))
        self.settle()

    def choose(self, name, key):
        editor = self.editor(name)
        self.click(editor.buttons[key]) if hasattr(editor, "buttons") else self._pick(editor.combo, key)
        self.settle()

    def _pick(self, combo, key):
        combo.showPopup()
        combo.view().setCurrentIndex(combo.model().index(combo.findData(key), 0))
        QTest.keyClick(combo.view(), Qt.Key.Key_Return)
        self.window.activateWindow()
        QApplication.processEvents()

    def press(self, key, control=False):
        # With no window manager, nothing hands the focus back after a dialog.
        if not self.window.isActiveWindow():
            self.window.activateWindow()
            QApplication.processEvents()
        modifier = Qt.KeyboardModifier.ControlModifier if control else Qt.KeyboardModifier.NoModifier
        QTest.keyClick(self.window.windowHandle(), key, modifier)
        QApplication.processEvents()

    def picture(self, widget=None):
        self.settle()
        return (widget or self.page.stage.view).grab().toImage()

    def menu(self, title):
        """Triggers the entry of the menu bar with this title."""
        menus = [action.menu() for action in self.window.menus.actions()]
        for menu in menus:
            menu.aboutToShow.emit()
            menus += [action.menu() for action in menu.actions() if action.menu()]
            for action in menu.actions():
                if title in action.text().replace("&", "") and not action.menu():
                    assert action.isEnabled()
                    action.trigger()
                    return
        raise AssertionError(title)

    @contextlib.contextmanager
    def answering(self, *answers):
        """Each answer is given the next dialog that comes up, and must close it."""
        waiting, seen, timer = list(answers), [], QTimer(interval=5)

        def look():
            dialog = QApplication.activeModalWidget()
            if (
                dialog
                and dialog not in seen
                and not isinstance(dialog, QProgressDialog)
                and not getattr(dialog, "is_busy", 0)
            ):
                seen.append(dialog)
                self.messages += [dialog.text()] if isinstance(dialog, QMessageBox) else []
                QTimer.singleShot(0, lambda: give(dialog))

        def give(dialog):
            try:
                waiting.pop(0)(dialog)
            except BaseException:
                dialog.reject()
                raise

        timer.timeout.connect(look)
        timer.start()
        try:
            yield
            self.wait(lambda: not waiting and not QApplication.activeModalWidget(), seconds=10)
        finally:
            timer.stop()
        self.window.activateWindow()
        QApplication.processEvents()

    def open_table(self, path):
        with self.answering(file_named(path), pressing("use_button")):
            self.menu("Open…")
        self.settle()
