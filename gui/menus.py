"""The menu bar, and the buttons at the end of the row of tabs."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QActionGroup, QGuiApplication, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar, QWidget

from engine.labs import TITLES
from engine.lessons.lesson import built_in, built_in_title, said
from engine.text import LANGUAGES, N_, _, language
from gui import theme
from gui.about import about
from gui.dialogs import reporting, tell
from gui.export import actions
from gui.layouts import row
from gui.widgets import button, no_shortcut, tooltip

if TYPE_CHECKING:
    from gui.window import Window

THEMES = {"system": N_("Follow the system"), "light": N_("Light"), "dark": N_("Dark")}


class Menus(QMenuBar):
    def __init__(self, window: "Window") -> None:
        super().__init__()
        self._window = window
        self._add_file(self.addMenu(_("&File")))
        self._add_edit(self.addMenu(_("&Edit")))
        self._add_view(self.addMenu(_("&View")))
        self._add_playback(self.addMenu(_("&Playback")))
        self._lessons, self._export = self.addMenu(_("&Lessons")), self.addMenu(_("E&xport"))
        self._add_lessons(self._lessons)
        self._add_export(self._export)
        self._add(self.addMenu(_("&Help")), _("&About fitlens"), lambda: tell(window, about()))

    def _add(self, menu: QMenu, title: str, act: Callable[[], object], *keys: str) -> QAction:
        def guarded() -> None:
            with reporting(self._window):
                act()

        action = menu.addAction(title)
        action.triggered.connect(guarded)
        if keys:
            action.setShortcuts([QKeySequence(key) for key in keys])
            self._window.addAction(action)  # So that it works while the menu bar is hidden.
        return action

    def _add_choice(self, menu: QMenu, options: dict[str, str], current: str, act: Callable[[str], object]) -> None:
        group = QActionGroup(menu)
        for key, title in options.items():
            action = group.addAction(self._add(menu, title, partial(act, key)))
            action.setCheckable(True)
            action.setChecked(key == current)

    def _add_list(self, menu: QMenu, title: str, names: Callable[[], list[str]], act: Callable[[str], object]) -> None:
        def fill() -> None:
            listing.clear()
            for name in names():
                self._add(listing, no_shortcut(name), partial(act, name))
            listing.setEnabled(not listing.isEmpty())

        listing = menu.addMenu(title)
        menu.aboutToShow.connect(fill)

    def _add_file(self, menu: QMenu) -> None:
        documents = self._window.documents
        self._add(menu, _("&New workspace"), documents.new)
        self._add(menu, _("&Open…"), documents.choose_file, "Ctrl+O")
        self._add_list(menu, _("Open &recent"), lambda: documents.recent, lambda name: documents.open(Path(name)))
        self._add(
            menu, _("&Paste a table"), lambda: documents.receive(QGuiApplication.clipboard().mimeData()), "Ctrl+V"
        )
        self._add_list(menu, _("Remove an unused &table"), documents.removable_tables, documents.remove_table)
        menu.addSeparator()
        self._add(menu, _("&Save"), documents.save, "Ctrl+S")
        self._add(menu, _("Save &as…"), documents.save_as, "Ctrl+Shift+S")
        menu.addSeparator()
        self._add(menu, _("&Quit"), self._window.close, "Ctrl+Q")

    def _add_edit(self, menu: QMenu) -> None:
        window = self._window
        history = window.session.history
        undo = self._add(menu, _("&Undo"), history.undo, "Ctrl+Z")
        redo = self._add(menu, _("&Redo"), history.redo, "Ctrl+Shift+Z", "Ctrl+Y")
        undo.setEnabled(history.canUndo())
        redo.setEnabled(history.canRedo())
        history.canUndoChanged.connect(undo.setEnabled)
        history.canRedoChanged.connect(redo.setEnabled)
        menu.addSeparator()
        self._add(
            menu, _("Re&set"), lambda: window.guide.again() if window.guide.lesson else window.page.reset(), "Ctrl+R"
        )
        self._add(menu, _("&New seed"), lambda: window.page.new_seed(), "Ctrl+N")

    def _add_view(self, menu: QMenu) -> None:
        window, looks = self._window, self._window.looks
        for place, (name, title) in enumerate(TITLES.items(), 1):
            self._add(menu, _(title), partial(window.show_tab, name), f"Ctrl+{place}")
        menu.addSeparator()
        self._add(menu, _("&Present"), looks.toggle_presenting, "F5")
        self._add(menu, _("&Full screen"), looks.toggle_full_screen, "F11")
        self._add(menu, _("Show or tuck away the &controls"), looks.toggle_controls, "F6")
        self._add(menu, _("&Hide or reveal the answers"), lambda: window.hide_answers(not window.hides_answers), "F7")
        menu.addSeparator()
        self._add(menu, _("&Larger text"), partial(looks.step_text_size, 1), "Ctrl++", "Ctrl+=")
        self._add(menu, _("&Smaller text"), partial(looks.step_text_size, -1), "Ctrl+-")
        self._add(menu, _("&Usual text size"), partial(looks.step_text_size, 0), "Ctrl+0")
        themes = {mode: _(title) for mode, title in THEMES.items()}
        self._add_choice(menu.addMenu(_("&Theme")), themes, looks.theme, looks.set_theme)
        self._add_choice(menu.addMenu("Language / 语言"), LANGUAGES, language(), looks.set_language)

    def _add_playback(self, menu: QMenu) -> None:
        window = self._window
        self._add(menu, _("&Play or pause") + "\t" + _("Space"), lambda: window.page.playback.toggle())
        self._add(menu, _("Step &back") + "\t←", lambda: window.page.playback.step(-1))
        self._add(menu, _("Step &forward") + "\t→", lambda: window.page.playback.step(1))

    def _add_lessons(self, menu: QMenu) -> None:
        guide = self._window.guide
        entries = {name: self._add(menu, "", partial(guide.start, name)) for name in built_in()}

        def name_them() -> None:
            for place, (name, action) in enumerate(entries.items(), 1):
                step, is_finished = guide.progress(name)
                state = _("at step {number}").format(number=step) if step else _("finished") if is_finished else ""
                action.setText(f"&{place}  {said(built_in_title(name))}\t{state}")

        menu.aboutToShow.connect(name_them)
        menu.addSeparator()
        for action in (
            self._add(menu, _("&Next step"), guide.forward, "PgDown"),
            self._add(menu, _("&Previous step"), guide.back, "PgUp"),
            self._add(menu, _("Lea&ve the lesson"), guide.leave),
        ):
            action.setEnabled(guide.lesson is not None)
        menu.addSeparator()
        self._add(menu, _("&Copy as lesson step"), partial(self._export_with, actions.copy_as_step))

    def _add_export(self, menu: QMenu) -> None:
        self._add(menu, _("&Picture…"), partial(self._export_with, actions.export_picture, "png"), "Ctrl+E")
        self._add(menu, _("&Copy the picture"), partial(self._export_with, actions.copy_picture), "Ctrl+Shift+C")
        self._add(menu, _("Playback as a &GIF…"), partial(self._export_with, actions.export_picture, "gif"))
        menu.addSeparator()
        self._add(menu, _("&Numbers as CSV…"), partial(self._export_with, actions.export_numbers))
        self._add(menu, _("&Show the code…"), partial(self._export_with, actions.show_code))

    def _export_with(self, export: Callable[..., None], *more: str) -> None:
        export(self._window.page, self._window.notice, *more)

    def corner(self) -> QWidget:
        looks = self._window.looks
        other = next(code for code in LANGUAGES if code != language())
        self.buttons = {
            "lessons": button(_("Lessons"), role="corner"),
            "present": button(_("End") if looks.is_presenting else _("Present"), looks.toggle_presenting, "corner"),
            "export": button(_("Export"), role="corner"),
            "controls": button(_("Controls"), looks.toggle_controls, "corner"),
            "language": button("EN / 中文", partial(looks.set_language, other), "corner"),
        }
        hints = [
            _("Learn the subject step by step."),
            _("Full screen and large type, for a projector (F5)."),
            _("Take a picture, the numbers or the code with you."),
            _("Show the controls, or tuck them away (F6)."),
            _("Switch between English and Chinese."),
        ]
        self.buttons["lessons"].setMenu(self._lessons)
        self.buttons["export"].setMenu(self._export)
        for made, hint in zip(self.buttons.values(), hints, strict=True):
            made.setToolTip(tooltip(hint))
        corner = QWidget()
        corner.setLayout(layout := row(*self.buttons.values(), spacing=5))
        layout.setContentsMargins(0, 0, theme.px(10), theme.px(5))
        self.buttons["export"].setHidden(looks.is_presenting)
        return corner
