"""Runs the runners, and then the swarm."""

import dataclasses
import math
from collections.abc import Iterable, Iterator
from functools import lru_cache, partial

import numpy as np

from engine.arrays import Floats, stream
from engine.box import Point
from engine.descent.runner import badges
from engine.descent.track import Course, race
from engine.errors import InputError
from engine.labs.saddle.result import SaddleResult
from engine.labs.saddle.settings import SaddleSettings
from engine.labs.saddle.surfaces import Saddle
from engine.labs.saddle.swarm import aimed, run_swarm
from engine.text import _, number, rounded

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
        for swarm in run_swarm(settings, saddle, courses[0]):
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
    x, y = aimed(settings, saddle, draws * settings.is_noisy_at(np.arange(first, first + count)))
    return zip(x.tolist(), y.tolist(), strict=True)
