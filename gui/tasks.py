"""One piece of work off the GUI thread, such as reading a file."""

import logging
from collections.abc import Callable
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QEventLoop, Qt, QThread, QTimer
from PySide6.QtWidgets import QProgressDialog, QWidget

from engine.errors import Cancelled, InputError, is_unwanted, on_progress
from engine.text import _
from gui.faults import fault
from gui.turns import give_way
from gui.widgets import label

T = TypeVar("T")
PATIENCE_MS = 200
# Qt aborts if a thread is destroyed while it runs, so each is held here until it ends.
running: set["Task[Any]"] = set()


class Task(QThread, Generic[T]):
    def __init__(self, work: Callable[[], T], then: Callable[["Task[T]"], object]) -> None:
        """`then` is called on the GUI thread when the work ends, unless it was cancelled."""
        super().__init__()
        self._work, self._then = work, then
        self._error: Exception | None = None
        self.is_cancelled = False
        # The share that is done, if the work tells.
        self.done: float | None = None
        running.add(self)
        self.finished.connect(self._hand_over, Qt.ConnectionType.QueuedConnection)
        self.start()

    def run(self) -> None:
        is_unwanted.set(self._is_unwanted)
        on_progress.set(lambda done: setattr(self, "done", done))
        try:
            self._value = self._work()
        except (InputError, Cancelled) as error:
            self._error = error
        except Exception as error:
            logging.getLogger("fitlens").exception("A task failed")
            self._error = InputError(fault(error))

    def _is_unwanted(self) -> bool:
        give_way()
        return self.is_cancelled

    def cancel(self) -> None:
        self.is_cancelled = True

    def outcome(self) -> T:
        if self._error:
            raise self._error
        return self._value

    def _hand_over(self) -> None:
        self.wait()
        running.discard(self)
        then = self._then
        del self._work, self._then
        if not self.is_cancelled:
            then(self)


def progress_dialog(parent: QWidget, title: str) -> QProgressDialog:
    dialog = QProgressDialog("", _("Cancel"), 0, 0, parent, autoClose=False, autoReset=False)
    dialog.setLabel(label(title, ""))
    dialog.setWindowTitle("fitlens")
    dialog.setWindowModality(Qt.WindowModality.ApplicationModal)
    dialog.setMinimumWidth(320)
    return dialog


def wait_for(parent: QWidget, title: str, work: Callable[[], T]) -> T:
    """The window keeps painting but takes no input. Raises what the work raises, or Cancelled."""
    loop, ended = QEventLoop(), list[Task[T]]()

    def end(task: Task[T]) -> None:
        ended.append(task)
        loop.quit()

    task = Task(work, end)
    timer = QTimer(interval=PATIENCE_MS)
    timer.timeout.connect(loop.quit)
    timer.start()
    loop.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
    if not ended:
        dialog = progress_dialog(parent, title)
        dialog.show()
        timer.start(50)
        while not ended and dialog.isVisible() and not dialog.wasCanceled():
            if task.done is not None:
                dialog.setMaximum(1000)
                dialog.setValue(min(round(1000 * task.done), 999))
            if not ended and loop.exec() < 0:
                break
        dialog.close()
        dialog.deleteLater()
    timer.stop()
    if not ended:
        task.cancel()
        raise Cancelled
    return task.outcome()
