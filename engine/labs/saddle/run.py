"""Runs the runners, and then the swarm."""

import dataclasses
import math
from collections.abc import Iterable, Iterator
from functools import lru_cache, partial

import numpy as np

from engine.arrays import Floats, Real, stream
from engine.descent.runner import badges
from engine.descent.surface import Point
from engine.descent.track import Course, Run, race
from engine.errors import InputError
from engine.labs.saddle.result import SaddleResult, Swarm, escape_step
from engine.labs.saddle.settings import SaddleSettings
from engine.labs.saddle.surfaces import Saddle
from engine.text import _, number, rounded

MOST_FRAMES = 400
MOST_PARTICLE_STEPS = 200_000_000


def run(settings: SaddleSettings) -> Iterator[SaddleResult]:
    if settings.particles * settings.steps > MOST_PARTICLE_STEPS:
        message = _("Particles times steps can be {most} at most. Use fewer of either.")
        raise InputError(message.format(most=number(MOST_PARTICLE_STEPS)))
    saddle = settings.saddle()
    courses = _courses(settings, saddle)
    has_swarm = settings.particles > 1
    for tracks, done in race(courses):
        result = SaddleResult(
            settings=settings, saddle=saddle, tracks=tracks, progress=done * (0.05 if has_swarm else 1)
        )
        if done < 1 or not has_swarm:
            yield result
    if has_swarm:
        for swarm in _swarm(settings, saddle, courses[0]):
            progress = 1.0 if swarm.steps == settings.steps else 0.05 + 0.95 * swarm.steps / settings.steps
            yield dataclasses.replace(result, swarm=swarm, progress=progress)


def _courses(settings: SaddleSettings, saddle: Saddle) -> list[Course]:
    surface = saddle.surface
    start = settings.start or _start_on_ridge(saddle)
    if settings.offset is not None:
        along, across = saddle.coordinates(*start)
        start = saddle.place(along, math.copysign(settings.offset, across or 1))
    start = settings.checked_start(surface, start)
    return [
        Course(
            badge,
            runner,
            surface,
            start,
            runner.rate or settings.rate or _usual_rate(runner.kind, surface.plain_rate),
            runner.schedule or settings.schedule,
            settings.steps,
            partial(_pushes, settings, saddle),
            is_noisy=settings.noise or bool(settings.flips),
        )
        for runner, badge in zip(settings.runners, badges(settings.runners, has_rows=False), strict=True)
    ]


def _usual_rate(kind: str, plain_rate: float) -> float:
    """One rate for all makes the escapes comparable. These three measure theirs on another scale."""
    return {"newton": 1.0, "adadelta": 5.0, "adagrad": 0.3}.get(kind, rounded(plain_rate, 1))


def _start_on_ridge(saddle: Saddle) -> Point:
    """Up the ridge, as far as it keeps rising and stays in view."""
    distance = np.linspace(0, 3, 31) * saddle.reach
    x, y = saddle.place(distance, 0.0)
    inside = np.abs(np.array(saddle.surface.box.shares(x, y)) - 0.5).max(axis=0) < 0.47
    rising = (np.diff(saddle.surface.sketch(x, y)) > 0) & inside[1:]
    last = len(rising) if rising.all() else int(0.8 * rising.argmin())
    return float(x[last]), float(y[last])


@lru_cache(2)
def _draws(seed: int, steps: int) -> Floats:
    return stream(seed, "noise").normal(size=(steps, 2))


def _pushes(settings: SaddleSettings, saddle: Saddle, first: int, count: int) -> Iterable[Point]:
    """Every runner meets the same noise, and a step's draw does not depend on when noise was switched on."""
    draws = _draws(settings.seed, settings.steps)[first : first + count].T
    x, y = _aimed(settings, saddle, draws * settings.is_noisy_at(np.arange(first, first + count)))
    return zip(x.tolist(), y.tolist(), strict=True)


def _aimed(settings: SaddleSettings, saddle: Saddle, draws: Real) -> tuple[Real, Real]:
    first, second = settings.strength * draws
    return (first, second) if settings.direction == "all" else (first * saddle.along[0], first * saddle.along[1])


def _swarm(settings: SaddleSettings, saddle: Saddle, course: Course) -> Iterator[Swarm]:
    """The swarm always has noise, to set beside the runner without: all quiet copies would move as one."""
    quiet = Run(dataclasses.replace(course, feed=partial(saddle.surface.batches, 1, None), is_noisy=False))
    quiet.advance_to(settings.steps)
    quiet_escape = escape_step(saddle, quiet.track())
    surface, count, steps = saddle.surface.for_swarm, settings.particles, settings.steps
    across, up = course.runner.optimizer(), course.runner.optimizer()
    slope, random = across.slope_on(surface), stream(settings.seed, "swarm")
    x, y = np.full(count, course.start[0]), np.full(count, course.start[1])
    first_loss = float(surface.loss(*course.start))
    far = np.array(surface.box.at(np.array([-1e4, 1e4]), np.array([-1e4, 1e4]))).T[..., None]
    stride = math.ceil(steps / MOST_FRAMES)
    frames, escapes = [np.clip([x, y], *far).astype(np.float32)], np.full(count, np.inf)
    escapes[saddle.has_escaped(x, y, surface.loss(x, y), first_loss)] = 0
    noisy = settings.is_noisy_at(np.arange(steps)) | (not course.is_noisy)
    between_results = max(1, int(2000 / (60 + count / 25)))
    for step, rate in enumerate(course.rates(0, steps), 1):
        with np.errstate(all="ignore"):
            gx, gy = slope(x, y, _aimed(settings, saddle, random.normal(size=(2, count)) * noisy[step - 1]))
            x, y = across.step(x, gx, rate), up.step(y, gy, rate)
            escapes[saddle.has_escaped(x, y, surface.loss(x, y), first_loss) & (escapes > step)] = step
            if step % stride == 0:
                # Those that have fallen far must still fit a float once they are turned into pixels.
                frames.append(np.clip([x, y], *far).astype(np.float32))
        if step % between_results == 0 or step == steps:
            yield Swarm(step, tuple(frames), stride, np.sort(escapes), quiet_escape)
