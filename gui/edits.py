"""The one way in which settings change: as an (old, new) pair on the undo stack."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from engine.errors import InputError
from engine.settings import Settings


class Edits(QObject):
    changed = Signal()
    # An undo or a redo has reached these settings, whose tab may be out of sight.
    revisited = Signal()
    # The field, and why its new value was refused.
    refused = Signal(str, str)

    def __init__(self, settings: Settings, history: QUndoStack) -> None:
        super().__init__()
        self.settings, self._history = settings, history
        self._gesture = object()

    def set(self, changes: Mapping[str, Any]) -> None:
        self.release()
        self.drag(changes)
        self.release()

    def drag(self, changes: Mapping[str, Any]) -> None:
        """Edits of the same field make one entry in the history, until `release`."""
        name = next(iter(changes))
        try:
            new = self.settings.replace(**changes)
        except InputError as error:
            self.refused.emit(name, str(error))
            return
        self._push(new, (self._gesture, name))

    def release(self) -> None:
        self._gesture = object()

    def replace_all(self, settings: Settings) -> None:
        self._push(settings, object())

    def _push(self, new: Settings, gesture: object) -> None:
        if new == self.settings:
            return
        # Not Qt's own merging: PySide never frees a command that was merged away.
        last = self._history.command(self._history.count() - 1)
        if isinstance(last, _Change) and last.gesture == gesture and not self._history.canRedo():
            last.new = self.settings = new
            self.changed.emit()
        else:
            self._history.push(_Change(self, new, gesture))


class _Change(QUndoCommand):
    def __init__(self, edits: Edits, new: Settings, gesture: object) -> None:
        super().__init__()
        self.edits, self.old, self.new, self.gesture = edits, edits.settings, new, gesture
        self._is_fresh = True

    def redo(self) -> None:
        self._go_to(self.new)
        self._is_fresh = False

    def undo(self) -> None:
        self._go_to(self.old)

    def _go_to(self, settings: Settings) -> None:
        self.edits.settings = settings
        if not self._is_fresh:
            self.edits.release()
            self.edits.revisited.emit()
        self.edits.changed.emit()
