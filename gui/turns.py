"""Threads share one interpreter, so a busy worker doubles the time of a frame. Workers wait while one is painted."""

import contextlib
import threading
from collections.abc import Iterator

_between_frames = threading.Event()
_between_frames.set()


@contextlib.contextmanager
def painting() -> Iterator[None]:
    _between_frames.clear()
    try:
        yield
    finally:
        _between_frames.set()


def give_way() -> None:
    if not _between_frames.is_set():
        _between_frames.wait(0.02)
