"""What the tabs are set to. It outlives their widgets, which a change of language or text size rebuilds."""

from dataclasses import dataclass

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoStack

from engine.labs import TITLES, load_lab
from engine.workspace import Tab
from gui.edits import Edits


@dataclass
class TabState:
    edits: Edits
    example: str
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

    def state(self, name: str) -> TabState:
        if name not in self._states:
            tab = self.saved.get(name) or Tab.opening(name)
            state = self._states[name] = TabState(Edits(tab.settings, self.history), tab.example, tab.at)
            state.edits.changed.connect(self.changed)
            state.edits.revisited.connect(lambda: self.revisited.emit(name))
        return self._states[name]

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
