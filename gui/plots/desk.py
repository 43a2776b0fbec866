"""What a tab hands to its panels."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from PySide6.QtGui import (
    QUndoStack,
)

from engine.result import Result
from engine.settings import Settings
from gui.edits import Edits

R = TypeVar("R", bound=Result)


@dataclass(frozen=True)
class Frame(Generic[R]):
    result: R
    # The present settings. They differ from the Result's in cosmetic fields, and while a job runs.
    settings: Any
    at: float
    is_playing: bool


@dataclass
class Desk:
    """What panels may do, and what they share."""

    edits: Edits
    seek: Callable[[float], None]
    pause: Callable[[], None]
    reveal: Callable[[], None]
    zoom: float = 1.0
    hides_answers: bool = False
    # The name of the panel that a lesson points at.
    pointed: str = ""
    # What the user is pointing at or has picked. No setting: it is neither saved nor undone.
    lit: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def idle(cls, hides_answers: bool = False) -> "Desk":
        return cls(Edits(Settings(), QUndoStack()), lambda place: None, lambda: None, lambda: None, 1.0, hides_answers)
