"""The two ways in which a job ends early: its input is wrong, or nobody wants it any more."""

from collections.abc import Callable, Collection
from contextvars import ContextVar

from engine.text import _, listed


class InputError(Exception):
    """Something that the user can put right. The message says what, in plain words."""


def check_among(name: str, names: Collection[str]) -> None:
    if name not in names:
        raise InputError(_("“{name}” is not one of: {names}.").format(name=name, names=listed(names, 40)))


class Cancelled(Exception):
    pass


is_unwanted: ContextVar[Callable[[], bool]] = ContextVar("is_unwanted", default=lambda: False)
on_progress: ContextVar[Callable[[float], None]] = ContextVar("on_progress", default=lambda done: None)


def checkpoint(done: float | None = None) -> None:
    """Let a long stage, which has no Result to yield yet, be cancelled, and say what share of it is done."""
    if done is not None:
        on_progress.get()(done)
    if is_unwanted.get()():
        raise Cancelled
