"""Runs the race, tuning the rates first if asked to."""

import dataclasses
import math
from collections.abc import Iterator
from functools import lru_cache, partial

from engine.descent.runner import KINDS, Badge, Runner, badges
from engine.descent.surface import Surface
from engine.descent.track import Course, race
from engine.descent.tuning import RUNGS, Sweep, ladder, sweep
from engine.errors import InputError
from engine.labs.race.result import RaceResult
from engine.labs.race.settings import RaceSettings
from engine.labs.race.surfaces import PRESETS
from engine.text import _, number, rounded

MOST_UPDATES = 200_000_000


def run(settings: RaceSettings) -> Iterator[RaceResult]:
    surface = settings.build_surface()
    entries = zip(settings.runners, badges(settings.runners, settings.has_rows()), strict=True)
    suggested = [_course(settings, surface, runner, badge) for runner, badge in entries]
    updates = sum(course.total for course in suggested) * (RUNGS if settings.tune else 1)
    if updates > MOST_UPDATES:
        message = _("This race needs {count} updates, and the limit is {most}. Use fewer epochs or larger batches.")
        raise InputError(message.format(count=number(updates), most=number(MOST_UPDATES)))
    sweeps = _finished_sweeps(settings.replace(rate=None).without_cosmetics(), surface) if settings.tune else []
    if settings.tune and len(sweeps) < len(suggested):
        preview = next(_race(settings, _with_rates(settings, suggested, ()), ()))
        for place in range(len(sweeps), len(suggested)):
            for found in sweep(suggested[place]):
                so_far = (*sweeps[:place], found, *map(ladder, suggested[place + 1 :]))
                done = (place * RUNGS + len(found.losses)) / (len(suggested) * (RUNGS + 1))
                yield dataclasses.replace(preview, sweeps=so_far, progress=done, is_tuning=True)
            sweeps[place : place + 1] = [found]  # Another thread may have got here first.
    yield from _race(settings, _with_rates(settings, suggested, tuple(sweeps)), tuple(sweeps))


@lru_cache(2)
def _finished_sweeps(rateless: RaceSettings, surface: Surface) -> list[Sweep]:
    """A list for `run` to fill, so that dragging a rate does not repeat the sweeps."""
    return []


def _course(settings: RaceSettings, surface: Surface, runner: Runner, badge: Badge) -> Course:
    """The runner's course at the rate that suits it on this surface."""
    rows = surface.rows or 1
    size = min(rows, {"all": rows, "one": 1}.get(KINDS[runner.kind].rows) or runner.batch_size or settings.batch_size)
    per_tick = math.ceil(rows / size) if settings.counts_passes() else 1
    stride = math.sqrt(surface.box.width * surface.box.height) / 80
    usual = rounded(runner.optimizer().suggested_rate(surface.plain_rate, stride), 1)
    return Course(
        badge,
        runner,
        surface,
        settings.checked_start(surface, settings.start or surface.start),
        PRESETS[settings.surface].rates.get(runner.kind, usual) if settings.surface in PRESETS else usual,
        runner.schedule or settings.schedule,
        settings.budget() * per_tick,
        partial(surface.batches, size, settings.order_seed()),
        batch_size=size,
        order_seed=settings.order_seed(),
        is_noisy=size < rows,
        updates_per_tick=per_tick,
    )


def _with_rates(settings: RaceSettings, courses: list[Course], sweeps: tuple[Sweep, ...]) -> list[Course]:
    tuned = [found.best for found in sweeps] or [None] * len(courses)
    return [
        dataclasses.replace(course, rate=course.runner.rate or settings.rate or best or course.rate)
        for course, best in zip(courses, tuned, strict=True)
    ]


def _race(settings: RaceSettings, courses: list[Course], sweeps: tuple[Sweep, ...]) -> Iterator[RaceResult]:
    sides, available = settings.sides(), len(settings.sample()) if settings.has_rows() else 0
    for tracks, progress in race(courses):
        yield RaceResult(
            settings=settings, tracks=tracks, sides=sides, available_rows=available, sweeps=sweeps, progress=progress
        )
