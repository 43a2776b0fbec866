"""Keeps a copy of unsaved work, which only a crash leaves behind."""

import contextlib
import logging
import secrets
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from engine.errors import InputError
from engine.workspace import SUFFIX, Workspace, save_workspace
from gui.tasks import Task

PAUSE_MS = 2000


def _lock(path: Path) -> QLockFile:
    lock = QLockFile(f"{path}.lock")
    lock.setStaleLockTime(0)  # It is stale once its process is gone, however old it is.
    return lock


class Recovery(QObject):
    def __init__(self, parent: QObject, folder: Path, unsaved: Callable[[], Workspace | None]) -> None:
        super().__init__(parent)
        self._folder, self._unsaved = folder, unsaved
        self.path = folder / f"unsaved-{secrets.token_hex(4)}{SUFFIX}"
        self._lock = _lock(self.path)
        self._task: Task[None] | None = None
        self._timer = QTimer(self, interval=PAUSE_MS, singleShot=True)
        self._timer.timeout.connect(self.save)

    def touch(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def save(self) -> None:
        if self._task and self._task.isRunning():
            self.touch()
        elif workspace := self._unsaved():
            started = time.perf_counter()
            self._task = Task(lambda: self.write(workspace), lambda _task: self._rest(time.perf_counter() - started))
        else:
            self.discard()

    def write(self, workspace: Workspace) -> None:
        try:
            self._folder.mkdir(parents=True, exist_ok=True, mode=0o700)
            if self._lock.isLocked() or self._lock.tryLock(0):
                save_workspace(workspace, self.path)
        except (OSError, InputError) as error:
            logging.getLogger("fitlens").info("No copy for recovery: %s", error)

    def _rest(self, seconds: float) -> None:
        """Large tables are written less often."""
        self._timer.setInterval(max(PAUSE_MS, min(round(20_000 * seconds), 60_000)))

    def stop(self) -> None:
        self._timer.stop()
        if self._task:
            self._task.cancel()
            self._task.wait()

    def discard(self) -> None:
        self.stop()
        with contextlib.suppress(OSError):
            self.path.unlink()
        self._lock.unlock()

    def orphans(self) -> Iterator[Path]:
        """Copies whose window is gone. No other window can take one while it is being looked at."""
        for path in sorted(self._folder.glob(f"unsaved-*{SUFFIX}")):
            if path != self.path and (lock := _lock(path)).tryLock(0):
                try:
                    yield path
                finally:
                    lock.unlock()
