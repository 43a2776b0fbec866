"""The main window: a tab for each lab, and the menus."""

from collections.abc import Callable
from functools import partial
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

from PySide6.QtCore import QSettings, QSize, Qt
from PySide6.QtGui import QAction, QActionGroup, QCloseEvent, QGuiApplication, QKeySequence, QUndoStack
from PySide6.QtWidgets import QFileDialog, QMainWindow, QMenu, QMessageBox, QTabWidget, QWidget

from engine.data import sources
from engine.errors import InputError
from engine.labs import TITLES
from engine.text import N_, _
from gui import theme
from gui.page import Page
from gui.stage import save_figure
from gui.widgets import KEYBOARD_ONLY, column

THEMES = {"system": N_("Follow the system"), "light": N_("Light"), "dark": N_("Dark")}
Keys = QKeySequence.StandardKey


class Window(QMainWindow):
    def __init__(self, preferences: QSettings) -> None:
        super().__init__()
        self._preferences = preferences
        self.history = QUndoStack(self)
        self.pages: dict[str, Page] = {}
        self._files: list[str] = []
        self.setWindowTitle("fitlens")
        self.setWindowIcon(theme.icon("fitlens"))
        self.set_theme(str(preferences.value("theme", "system")))
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply_theme)
        self.tabs = QTabWidget()
        self.tabs.tabBar().setFocusPolicy(KEYBOARD_ONLY)
        for title in TITLES.values():
            holder = QWidget()
            holder.setLayout(column())
            self.tabs.addTab(holder, _(title))
        self.setCentralWidget(self.tabs)
        self._add_menus()
        self.tabs.currentChanged.connect(self._enter_tab)
        self._enter_tab()
        self.setMinimumSize(1024, 600)
        self.resize(self.screen().availableSize().boundedTo(QSize(1440, 900)))

    @property
    def page(self) -> Page:
        """The tab in sight, built now if this is its first showing."""
        name = list(TITLES)[self.tabs.currentIndex()]
        if name not in self.pages:
            page = self.pages[name] = Page(name, self.history, self._files)
            page.edits.revisited.connect(partial(self.show_tab, name))
            layout = self.tabs.currentWidget().layout()
            assert layout is not None
            layout.addWidget(page)
        return self.pages[name]

    def show_tab(self, name: str) -> None:
        self.tabs.setCurrentIndex(list(TITLES).index(name))

    def _enter_tab(self) -> None:
        page = self.page
        if not self.tabs.tabBar().hasFocus():
            page.setFocus()

    def open_table(self, source: str) -> None:
        """Show a file, or built-in data, in the tab in sight. A file is then on offer in all."""
        if source not in sources.BUILT_IN:
            source = str(Path(source).expanduser().absolute())
            sources.forget(source)
            if source not in self._files:
                self._files.append(source)
        if "data" not in self.page.settings.controls():
            self.show_tab("race")
        self.page.edits.set({"data": source})
        self.page.restart()

    def set_theme(self, mode: str) -> None:
        self._theme = mode if mode in THEMES else "system"
        self._preferences.setValue("theme", self._theme)
        self._apply_theme()

    def _apply_theme(self) -> None:
        theme.apply(self._theme)
        for page in self.pages.values():
            page.refresh()

    def _add_menus(self) -> None:
        file, edit, view, play, help_menu = (
            self.menuBar().addMenu(title) for title in (_("&File"), _("&Edit"), _("&View"), _("&Playback"), _("&Help"))
        )
        _add(file, _("&Open…"), self._ask_for_table, Keys.Open)
        _add(file, _("Save &figure…"), self._ask_for_figure, "Ctrl+E")
        file.addSeparator()
        _add(file, _("&Quit"), self.close, "Ctrl+Q")

        undo, redo = self.history.createUndoAction(self, _("&Undo")), self.history.createRedoAction(self, _("&Redo"))
        undo.setShortcuts(Keys.Undo)
        redo.setShortcuts([QKeySequence("Ctrl+Shift+Z"), QKeySequence("Ctrl+Y")])
        edit.addActions([undo, redo])
        edit.addSeparator()
        _add(edit, _("Re&set"), lambda: self.page.reset(), "Ctrl+R")
        _add(edit, _("&New seed"), lambda: self.page.new_seed(), "Ctrl+N")

        for place, (name, title) in enumerate(TITLES.items(), 1):
            _add(view, _(title), partial(self.show_tab, name), f"Ctrl+{place}")
        view.addSeparator()
        themes, group = view.addMenu(_("&Theme")), QActionGroup(self)
        for mode, title in THEMES.items():
            action = group.addAction(_add(themes, _(title), partial(self.set_theme, mode)))
            action.setCheckable(True)
            action.setChecked(mode == self._theme)
        _add(view, _("&Full screen"), self._toggle_full_screen, "F11")

        _add(play, _("&Play or pause") + "\t" + _("Space"), lambda: self.page.playback.toggle())
        _add(play, _("Step &back") + "\t←", lambda: self.page.playback.step(-1))
        _add(play, _("Step &forward") + "\t→", lambda: self.page.playback.step(1))
        _add(help_menu, _("&About fitlens"), self._about)

    def _toggle_full_screen(self) -> None:
        self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen)

    def _ask_for_table(self) -> None:
        kinds = _("Tables (*.csv *.tsv *.txt *.data *.dat);;All files (*)")
        path, _kind = QFileDialog.getOpenFileName(self, _("Open a table"), "", kinds)
        if path:
            self.open_table(path)

    def _ask_for_figure(self) -> None:
        page = self.page
        page.playback.pause()
        if not (frame := page.frame()):
            return
        dialog = QFileDialog(self, _("Save the figure"), f"{page.name}.png", _("Pictures (*.png *.jpg)"))
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix("png")
        if dialog.exec():
            try:
                save_figure(page.name, frame, Path(dialog.selectedFiles()[0]), page.stage.size())
            except InputError as error:
                self._tell(str(error))
        dialog.deleteLater()

    def _about(self) -> None:
        try:
            name = f"fitlens {version('fitlens')}"
        except PackageNotFoundError:
            name = "fitlens"
        text = _(
            "The fundamentals of machine learning, by dragging things. MIT licence.\n\n"
            "Built on Qt for Python (LGPL), pyqtgraph, NumPy and scikit-learn. "
            "The font is a subset of Adobe’s Source Sans 3 (SIL Open Font License). "
            "Each data set is credited under the plots that show it."
        )
        self._tell(f"{name}\n\n{text}")

    def _tell(self, text: str) -> None:
        box = QMessageBox(QMessageBox.Icon.NoIcon, "fitlens", text, parent=self)
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.open()

    def closeEvent(self, event: QCloseEvent) -> None:
        for page in self.pages.values():
            page.playback.pause()
            page.jobs.close()
        super().closeEvent(event)


def _add(menu: QMenu, title: str, act: Callable[[], object], keys: Keys | str = "") -> QAction:
    action = menu.addAction(title)
    action.setShortcut(QKeySequence(keys))
    action.triggered.connect(lambda: act())
    return action
