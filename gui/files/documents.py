"""Opens files of every kind, and guards the work that is not saved yet."""

import contextlib
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QMimeData, QObject

from engine import workspace
from engine.data import sources
from engine.data.preview import suited_tab
from engine.data.table import Table
from engine.errors import Cancelled, InputError
from engine.labs import TITLES
from engine.lessons import lesson
from engine.reading.file import File
from engine.reading.options import Reading
from engine.text import _, listed
from engine.workspace import Workspace, read_workspace, save_workspace
from gui.dialogs import Button, ask, path_to_open, path_to_save, reporting, shown, start_beside
from gui.files.recovery import Recovery
from gui.session import Session
from gui.tasks import wait_for

if TYPE_CHECKING:
    from gui.window import Window

MOST_RECENT = 8


class Documents(QObject):
    def __init__(self, window: "Window", folder: Path) -> None:
        super().__init__(window)
        self._window = window
        self.path: Path | None = None
        # The user's own tabs. A lesson has others.
        self.session = Session()
        self._saved_tables: dict[str, Table] | None = {}
        self.recovery = Recovery(self, folder, lambda: self._snapshot() if self.is_modified else None)
        self.session.changed.connect(self._note_change)
        for name in self.recent[:1]:
            start_beside(Path(name))

    @property
    def is_modified(self) -> bool:
        return sources.opened != self._saved_tables or self.session.is_modified

    @property
    def recent(self) -> list[str]:
        return [str(path) for path in self._window.preferences.value("recent", [], list) or []]  # type: ignore[attr-defined]

    def _remember(self, path: Path) -> None:
        start_beside(path)
        name = str(path.absolute())
        self._window.preferences.setValue("recent", list(dict.fromkeys([name, *self.recent]))[:MOST_RECENT])

    def _note_change(self) -> None:
        self.recovery.touch()
        if not self._window.isWindowModified() or self.session.history.index() == 0:
            self._show_title()

    def _show_title(self) -> None:
        self._window.setWindowTitle(f"{self.path.name.replace('[*]', '')}[*] – fitlens" if self.path else "fitlens[*]")
        self._window.setWindowModified(self.is_modified)

    def _snapshot(self) -> Workspace:
        self._window.keep_places()
        return Workspace(self.session.current, self.session.tabs(), dict(sources.opened))

    def choose_file(self) -> None:
        tables = "*.csv *.tsv *.txt *.data *.dat *.xlsx *.xlsm *.xls *.ods"
        kinds = [_("Tables, workspaces and lessons") + f" ({tables} *.fitlens *.toml)", _("All files") + " (*)"]
        self.open(path_to_open(self._window, _("Open"), kinds))

    def open(self, path: Path, asks: bool = True) -> None:
        """Unless it `asks`, a table is previewed only if it cannot be read as it stands."""
        match path.suffix.lower():
            case workspace.SUFFIX:
                found = wait_for(self._window, _("Opening…"), lambda: read_workspace(path))
                self.protect_work()
                self._take(found, path)
            case lesson.SUFFIX:
                self._window.guide.open(path)
            case _:
                self._import(wait_for(self._window, _("Opening…"), lambda: File.at(path)), asks)
        self._remember(path)

    def open_argument(self, text: str) -> None:
        if text in sources.BUILT_IN:
            self._show_data(text, sources.load(text, 0))
        else:
            self.open(Path(text).expanduser(), asks=False)

    def receive(self, data: QMimeData) -> None:
        """From a drop or from the clipboard: files, or the text of a table."""
        paths = [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]
        for path in paths:
            self.open(path)
        if not paths:
            if "\n" not in data.text().strip():
                raise InputError(_("There is no table to paste. Copy some rows from a spreadsheet first."))
            self._import(File(_("Pasted table"), data.text().encode(errors="replace")), asks=True)

    def _import(self, file: File, asks: bool) -> None:
        # The reader's libraries would slow the start, and would stall the window if it imported them itself.
        wait_for(self._window, _("Opening…"), partial(import_module, "engine.reading.reader"))
        from engine.reading.reader import Reader
        from gui.files.importer import Importer

        table, earlier = None, sources.versions(file.name)
        if not asks:
            with contextlib.suppress(InputError):
                table = wait_for(self._window, _("Reading…"), Reader(file, Reading()).read)
        if table is None:
            with shown(dialog := Importer(self._window, file, sources.opened[earlier[-1]] if earlier else None)):
                table = dialog.table
        assert table is not None
        name = sources.offer(file.name, table)
        self._note_change()
        if not self._supersedes(name, [old for old in earlier if old != name]):
            self._show_data(name, table)

    def _supersedes(self, name: str, earlier: list[str]) -> bool:
        """Whether the tabs that use an earlier version of the table have moved on to this one."""
        alike = [old for old in earlier if sources.opened[old].names == sources.opened[name].names]
        if not (tabs := self.session.users_of(alike)):
            return False
        question = _(
            "An earlier version of this table is in use in: {tabs}. Use the new one there, with the same settings?"
        )
        titles = listed(_(TITLES[tab]) for tab in tabs)
        if ask(self._window, question.format(tabs=titles), Button.Yes | Button.No) != Button.Yes:
            return False
        self._window.guide.leave()
        self.session.move_to(name, tabs)
        self._window.show_tab(self.session.current if self.session.current in tabs else tabs[0])
        return True

    def _show_data(self, name: str, table: Table) -> None:
        self._window.guide.leave()
        self._window.notice.hide()
        self._window.show_tab(suited_tab(table, self.session.current))
        page = self._window.page
        page.edits.set(self.session.with_columns(page.settings, {"data": name}))

    def removable_tables(self) -> list[str]:
        used = {name for tab in self.session.tabs().values() for name in tab.settings.sources()}
        return [name for name in sources.opened if name not in used]

    def remove_table(self, name: str) -> None:
        del sources.opened[name]
        self.session.forget(name)
        self._window.page.refresh()
        self._note_change()

    def new(self) -> None:
        self.protect_work()
        self._take(Workspace(self.session.current, {}, {}), None)

    def _take(self, found: Workspace, path: Path | None) -> None:
        sources.opened.clear()
        sources.opened.update(found.tables)
        self.session, self.path, self._saved_tables = Session(found.tabs, found.current), path, found.tables
        self.session.changed.connect(self._note_change)
        self._window.guide.leave()
        self._window.use_session(self.session)
        self.recovery.discard()
        self._show_title()

    def save(self, path: Path | None = None) -> None:
        if not (path := path or self.path):
            self.save_as()
            return
        state = self._snapshot()
        wait_for(self._window, _("Saving…"), lambda: save_workspace(state, path))
        self.path, self._saved_tables = path, state.tables
        self.session.mark_saved(state.tabs)
        self.recovery.discard()
        self._remember(path)
        self._show_title()
        message = _("Saved “{file}”, with these tables inside: {tables}.") if state.tables else _("Saved “{file}”.")
        self._window.notice.flash(message.format(file=path.name, tables=_(", ").join(state.tables)))

    def save_as(self) -> None:
        self.save(path_to_save(self._window, _("Save the workspace"), self.path or Path(f"lecture{workspace.SUFFIX}")))

    def protect_work(self) -> None:
        """Returns once the work is saved or given up. Otherwise it raises."""
        if self.is_modified:
            question = _("Your settings and tables are not saved. Save them as a workspace?")
            answer = ask(self._window, question, Button.Save | Button.Discard | Button.Cancel)
            if answer == Button.Save:
                self.save()
            elif answer != Button.Discard:
                raise Cancelled

    def keep_for_next_time(self) -> None:
        """For an end that leaves no time to ask."""
        self.recovery.stop()
        if self.is_modified:
            self.recovery.write(self._snapshot())

    def offer_recovery(self) -> None:
        question = _("fitlens ended before your work was saved. Bring that work back?")
        for path in self.recovery.orphans():
            answer = ask(self._window, question, Button.Yes | Button.Discard | Button.Cancel)
            if answer == Button.Discard:
                path.unlink(missing_ok=True)
            elif answer == Button.Yes:
                with reporting(self._window):
                    self._recover(path)
                    return

    def _recover(self, path: Path) -> None:
        self._take(wait_for(self._window, _("Opening…"), lambda: read_workspace(path)), None)
        self._saved_tables = None
        self.keep_for_next_time()
        if self.recovery.path.exists():
            path.unlink()
        self._show_title()
