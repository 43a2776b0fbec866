"""The two ways in which a job ends early: its input is wrong, or nobody wants it any more."""

from collections.abc import Callable
from contextvars import ContextVar


class InputError(Exception):
    """Something that the user can put right. The message says what, in plain words."""


class Cancelled(Exception):
    pass


is_unwanted: ContextVar[Callable[[], bool]] = ContextVar("is_unwanted", default=lambda: False)


def checkpoint() -> None:
    """Let a long stage, which has no Result to yield yet, be cancelled."""
    if is_unwanted.get()():
        raise Cancelled
