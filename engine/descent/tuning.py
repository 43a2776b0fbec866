"""Trying a ladder of rates for a runner, all under the same budget."""

import dataclasses
import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from engine.descent.track import Course, Run
from engine.text import rounded

RUNGS = 25


@dataclass(frozen=True)
class Sweep:
    rates: tuple[float, ...]
    # Losses that differ by less than this are as good as each other.
    tolerance: float
    # The final loss at each rate tried so far. Infinite where the runner did not finish.
    losses: tuple[float, ...] = ()

    @property
    def best(self) -> float | None:
        """The rate with the lowest final loss; the smallest if several tie."""
        losses = np.array(self.losses)
        if not np.isfinite(losses).any():
            return None
        return self.rates[int((losses <= losses.min() + self.tolerance).argmax())]


def ladder(course: Course) -> Sweep:
    """Five rates a decade, around the course's own."""
    first = round(5 * math.log10(course.rate)) - RUNGS // 2
    return Sweep(
        tuple(rounded(10 ** ((first + rung) / 5), 2) for rung in range(RUNGS)),
        1e-10 * (course.surface.levels[1] - course.surface.floor),
    )


def sweep(course: Course) -> Iterator[Sweep]:
    found = ladder(course)
    for rate in found.rates:
        run = Run(dataclasses.replace(course, rate=rate))
        run.advance_to(course.total)
        track = run.track()
        loss = math.inf if track.stop else float(course.surface.loss(track.x[-1], track.y[-1]))
        found = dataclasses.replace(found, losses=(*found.losses, loss))
        yield found
