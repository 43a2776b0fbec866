"""Running one optimizer over a surface, and the trail that it leaves."""

import bisect
import copy
import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from engine.arrays import Floats, Ints
from engine.box import Box, Point
from engine.descent.optimizers import Descent
from engine.descent.runner import SCHEDULES, Badge, Runner
from engine.descent.surface import NO_VALUE, Surface
from engine.errors import checkpoint

# A longer run keeps its first updates whole and samples the rest, so that memory stays bounded.
MOST_KEPT = 20_000
CHUNK = 2048
FAR = 1e6
# Microseconds of work between two Results.
SLICE = 4000


class State(NamedTuple):
    """All that is needed to go on from an update."""

    updates: int
    point: Point
    optimizers: tuple[Descent, Descent]


@dataclass(frozen=True, eq=False)
class Course:
    """One runner's task, with every setting decided."""

    badge: Badge
    runner: Runner
    surface: Surface
    start: Point
    rate: float
    schedule: str
    total: int
    # Gives the batches for `count` updates from number `first` on.
    feed: Callable[[int, int], Iterable[Any]]
    batch_size: int = 1
    order_seed: int | None = None
    is_noisy: bool = False
    updates_per_tick: int = 1

    def rates(self, first: int, count: int) -> list[float]:
        if self.schedule == "constant":
            return [self.rate] * count
        return list((self.rate * SCHEDULES[self.schedule](np.arange(first, first + count) / self.total)).tolist())

    def follow(self, state: State, count: int) -> tuple[list[float], list[float], State]:
        """The points after each of `count` updates. Fewer if the slope stops existing."""
        across, up = map(copy.copy, state.optimizers)
        slope, step_x, step_y = across.slope_on(self.surface), across.step, up.step
        x, y = state.point
        xs, ys = [], []
        try:
            with np.errstate(all="ignore"):
                for batch, rate in zip(self.feed(state.updates, count), self.rates(state.updates, count), strict=True):
                    gx, gy = slope(x, y, batch)
                    x, y = step_x(x, gx, rate), step_y(y, gy, rate)
                    xs.append(x)
                    ys.append(y)
        except NO_VALUE:
            pass
        return xs, ys, State(state.updates + len(xs), (x, y), (across, up))

    @cached_property
    def limit(self) -> float | None:
        """The rate above which this runner cannot stay at the minimum, where theory gives one."""
        factor, stable = self.runner.optimizer().stability(), self.surface.stable_rate
        return None if factor is None or stable is None else factor * stable

    @property
    def is_over_limit(self) -> bool:
        return self.limit is not None and self.rate > self.limit

    @property
    def must_diverge(self) -> bool:
        is_steady = self.surface.is_quadratic and not self.is_noisy and self.schedule == "constant"
        return is_steady and self.is_over_limit


@dataclass(frozen=True, eq=False)
class Track:
    course: Course
    # For each kept point: the number of updates so far, its place and its loss.
    updates: Ints
    x: Floats
    y: Floats
    loss: Floats
    # Why it ended early: "diverged", "fell" (downhill without end) or "undefined". Empty if it did not.
    stop: str
    stop_update: int
    waypoints: tuple[State, ...]

    def updates_at(self, at: float) -> int:
        return min(math.floor(at * self.course.updates_per_tick + 1e-9), self.course.total)

    def count_at(self, at: float) -> int:
        """How many of the kept points lie at or before this place in the playback."""
        return int(self.updates.searchsorted(self.updates_at(at), "right"))

    def point_at(self, at: float) -> Point:
        last = self.count_at(at) - 1
        return float(self.x[last]), float(self.y[last])

    def point_within(self, box: Box, at: float) -> Point:
        """The present point, or else the place where the trail last left the box."""
        point, count = self.point_at(at), self.count_at(at)
        if box.has(*point) or not len(inside := np.flatnonzero(box.has(self.x[:count], self.y[:count]))):
            return point
        return box.crossing(*((float(self.x[place]), float(self.y[place])) for place in (inside[-1], inside[-1] + 1)))

    def steady_point_at(self, at: float) -> Point:
        """The mean of the latest points."""
        count = self.count_at(at)
        recent = slice(count - 1 - min(count // 4, self.course.total // 25), count)
        return float(self.x[recent].mean()), float(self.y[recent].mean())

    def stop_at(self, at: float) -> str:
        return self.stop if self.updates_at(at) >= self.stop_update else ""

    @cached_property
    def ticks(self) -> Floats:
        return self.updates / self.course.updates_per_tick

    def state_after(self, updates: int) -> State:
        before = self.waypoints[bisect.bisect(self.waypoints, updates, key=lambda state: state.updates) - 1]
        return before if before.updates == updates else self.course.follow(before, updates - before.updates)[2]


class Run:
    """A Track in the making."""

    def __init__(self, course: Course) -> None:
        self.course = course
        self._updates = np.arange(min(course.total, MOST_KEPT) + 1)
        if course.total > MOST_KEPT:
            self._updates[MOST_KEPT // 2 :] = np.linspace(MOST_KEPT // 2, course.total, MOST_KEPT // 2 + 1)
        self._points = np.empty((3, len(self._updates)))
        surface = course.surface
        first_loss = float(surface.sketch(*np.array(course.start)))
        self._points[:, 0] = (*course.start, first_loss)
        self._count = 1
        self._stop, self._stop_update = "", 0
        self._waypoints = [State(0, course.start, (course.runner.optimizer(), course.runner.optimizer()))]
        # A noisy runner can come back from far away. One that must diverge is stopped while still in sight.
        depth = max(first_loss, surface.levels[1]) - surface.floor
        rise = 100 * max(first_loss - surface.floor, 1e-3 * depth) if course.must_diverge else FAR * depth
        self._bounds = surface.floor - FAR * depth, surface.floor + rise

    def advance_to(self, updates: int) -> None:
        while not self._stop and (done := self._waypoints[-1].updates) < updates:
            checkpoint()
            self._advance(min(CHUNK, updates - done))

    def _advance(self, count: int) -> None:
        before = self._waypoints[-1]
        xs, ys, after = self.course.follow(before, count)
        self._waypoints.append(after)
        x, y = (
            np.fromiter(chain([first], rest), float, len(rest) + 1)
            for first, rest in zip(before.point, (xs, ys), strict=True)
        )
        points = np.array([x, y, self.course.surface.sketch(x, y)])
        last = self._find_stop(points, count)
        end = int(self._updates.searchsorted(before.updates + last, "right"))
        self._points[:, self._count : end] = points[:, self._updates[self._count : end] - before.updates]
        if self._stop and self._updates[end - 1] < before.updates + last:
            self._updates[end], self._points[:, end] = before.updates + last, points[:, last]
            end += 1
        self._count = end

    def _find_stop(self, points: Floats, count: int) -> int:
        """Records why the runner stops in this chunk, if it does. Returns the last point to keep."""
        x, y, loss = points
        with np.errstate(all="ignore"):
            across, up = self.course.surface.box.holding(self.course.start).shares(x, y)
            near = np.abs(across) + np.abs(up) < FAR
        good = near & (loss >= self._bounds[0]) & (loss <= self._bounds[1])
        if good.all() and len(x) > count:
            return count
        bad = len(x) if good.all() else int(good.argmin())
        self._stop_update = self._waypoints[-2].updates + bad
        if bad == len(x) or (near[bad] and np.isnan(self.course.surface.loss(x[bad], y[bad]))):
            self._stop = "undefined"
            return bad - 1
        self._stop = "fell" if loss[bad] < self.course.surface.floor else "diverged"
        return bad if np.isfinite(points[:, bad]).all() else bad - 1

    def track(self) -> Track:
        # Views of what is finished: later updates write only behind them.
        x, y, loss = self._points[:, : self._count]
        updates = self._updates[: self._count]
        return Track(self.course, updates, x, y, loss, self._stop, self._stop_update, tuple(self._waypoints))


def race(courses: list[Course]) -> Iterator[tuple[tuple[Track, ...], float]]:
    """All runners' tracks so far, abreast, with the share of the work that is done."""
    runs = [Run(course) for course in courses]
    cost = sum(course.total * course.surface.cost(course.batch_size) for course in courses)
    # A race that takes about a frame comes whole, so that its trails do not flicker during a drag.
    slices = 1 if cost < 2.5 * SLICE else min(math.ceil(cost / SLICE), max(course.total for course in courses))
    for done in range(1, slices + 1):
        for run in runs:
            run.advance_to(run.course.total * done // slices)
        tracks = tuple(run.track() for run in runs)
        if all(track.stop for track in tracks):
            yield tracks, 1.0
            return
        yield tracks, done / slices
