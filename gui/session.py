"""What the tabs are set to. It outlives their widgets, which a change of language or text size rebuilds."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoStack

from engine.data import sources
from engine.data.settings import DataSettings
from engine.labs import TITLES, load_lab
from engine.settings import Settings
from engine.workspace import Tab
from gui.edits import Edits


@dataclass
class TabState:
    edits: Edits
    example: str
    # What Reset goes back to: the last example, table of one's own or save, whichever came last.
    home: Settings
    # The place in the playback. None leaves it to the lab.
    at: float | None


class Session(QObject):
    changed = Signal()
    # An undo or a redo has reached this tab.
    revisited = Signal(str)

    def __init__(self, saved: dict[str, Tab] | None = None, current: str = next(iter(TITLES))) -> None:
        super().__init__()
        self.history = QUndoStack(self, undoLimit=1000)
        self.saved, self.current = saved or {}, current
        self._states: dict[str, TabState] = {}
        # For each of the user's tables, the latest settings that chose among its columns.
        self._choices: dict[str, DataSettings] = {}
        for tab in self.saved.values():
            self._note_columns(tab.settings)

    def state(self, name: str) -> TabState:
        if name not in self._states:
            tab = self.saved.get(name) or Tab.opening(name)
            state = self._states[name] = TabState(Edits(tab.settings, self.history), tab.example, tab.settings, tab.at)
            state.edits.changed.connect(self.changed)
            state.edits.changed.connect(lambda: self._note_change(state))
            state.edits.revisited.connect(lambda: self.revisited.emit(name))
        return self._states[name]

    def _note_change(self, state: TabState) -> None:
        settings = state.edits.settings
        self._note_columns(settings)
        if not (settings.sources() - state.home.sources()).isdisjoint(sources.opened):
            state.home = settings

    def users_of(self, tables: Collection[str]) -> list[str]:
        return [name for name, tab in self.tabs().items() if getattr(tab.settings, "data", None) in tables]

    def move_to(self, table: str, tabs: list[str]) -> None:
        """Only the table changes, in one entry of the history."""
        self.history.beginMacro("")
        for edits in (self.state(name).edits for name in tabs):
            edits.replace_all(edits.settings.with_only({"data": table}))
        self.history.endMacro()

    def forget(self, table: str) -> None:
        """Neither undo nor Reset may lead to a table that is gone: a workspace that named it would not open."""
        self.history.clear()
        for name, state in self._states.items():
            if table in state.home.sources():
                state.home = load_lab(name).example(state.example)

    def _note_columns(self, settings: Settings) -> None:
        if (
            isinstance(settings, DataSettings)
            and settings.data in sources.opened
            and (settings.target or settings.features)
        ):
            self._choices[settings.data] = settings

    def with_columns(self, settings: Settings, changes: Mapping[str, Any]) -> Mapping[str, Any]:
        """A table comes into a tab with the columns that were last chosen for it."""
        earlier = self._choices.get(changes.get("data", ""))
        if not earlier or not isinstance(settings, DataSettings) or settings.data == earlier.data:
            return changes
        return {**changes, **settings.replace(**changes).columns_like(earlier)}

    def mark_saved(self, tabs: dict[str, Tab]) -> None:
        self.saved = tabs
        for name, state in self._states.items():
            state.home = tabs[name].settings

    def tabs(self) -> dict[str, Tab]:
        return self.saved | {name: Tab(one.edits.settings, one.example, one.at) for name, one in self._states.items()}

    @property
    def is_modified(self) -> bool:
        """Where nothing was saved, an untouched example is no work to lose."""
        for name, state in self._states.items():
            saved = self.saved[name].settings if name in self.saved else load_lab(name).example(state.example)
            if state.edits.settings != saved:
                return True
        return False
