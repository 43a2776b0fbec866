"""When a lab should hand over what it has so far."""

import time

# The first Result must reach the screen within a frame. Later ones need only keep the picture moving.
FIRST, LATER = 0.003, 0.03


class Pace:
    def __init__(self) -> None:
        self._next = time.perf_counter() + FIRST

    def is_due(self) -> bool:
        now = time.perf_counter()
        if now < self._next:
            return False
        self._next = now + LATER
        return True
