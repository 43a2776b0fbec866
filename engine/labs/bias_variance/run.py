"""Fits the chosen model to every training set, and then the models or the sizes around it."""

import dataclasses
from collections.abc import Iterator
from typing import Any

import numpy as np

from engine.data.sample import split
from engine.labs.bias_variance.result import BiasVarianceResult, Profile
from engine.labs.bias_variance.settings import MOST_ROWS, BiasVarianceSettings
from engine.labs.bias_variance.worlds import KnownWorld, RealWorld, World, parts_of
from engine.models import KNOBS, Model, check_neighbours
from engine.pace import Pace

SIZES = (5, 7, 10, 15, 20, 30, 50, 70, 100, 200, 500, 1000)


def run(settings: BiasVarianceSettings) -> Iterator[BiasVarianceResult]:
    world, model, pace = _world(settings), settings.model_in_use(), Pace()
    knob = KNOBS[model.name][0]
    value = getattr(model, knob)
    if knob == "k":
        check_neighbours(value, world.rows)
    # The same for every value of the knob, so that dragging it finds the profile in the cache.
    family = Model(model.name, degree=model.degree if model.name == "ridge" else 1)
    plain = _world(settings.replace(irrelevant=0, better=False))
    result = BiasVarianceResult(
        settings=settings,
        world=world,
        knob=knob,
        value=value,
        parts=parts_of(world, family, (value,)),
        plain=None if plain == world else parts_of(plain, family, (value,)),
        progress=0.1,
    )
    if settings.show == "complexity":
        if pace.is_due():
            yield result
        ladder = _ladder(knob, value, world.rows)
        yield dataclasses.replace(result, profile=Profile.of(ladder, [parts_of(world, family, ladder)]), progress=1.0)
        return
    # With hardly more rows than weights, a fit passes through every row and its error is off the chart.
    fewest = {"knn": model.k, "polynomial": model.degree + 3 + getattr(world, "irrelevant", 0)}.get(model.name, 0)
    sizes = tuple(size for size in SIZES if size >= min(fewest, SIZES[-2]))
    found = []
    for size in sizes:
        found.append(parts_of(world.with_rows(size), family, (value,)))
        if len(found) == len(sizes) or pace.is_due():
            yield dataclasses.replace(result, profile=Profile.of(sizes, found), progress=len(found) / len(sizes))


def _world(settings: BiasVarianceSettings) -> World:
    if settings.is_truth_known:
        extras = (settings.irrelevant, settings.better) if settings.model == "polynomial" else (0, False)
        return KnownWorld(settings.rows or 20, settings.seed, settings.data, settings.noise, settings.random_x, *extras)
    sample = settings.sample()
    available = len(split(len(sample), settings.test_share, settings.seed)[0])
    return RealWorld(settings.rows or max(3, min(available, MOST_ROWS)), settings.seed, sample, settings.test_share)


def _ladder(knob: str, value: float, rows: int) -> tuple[Any, ...]:
    """From the simplest to the most complex."""
    if knob == "degree":
        return tuple(range(16 if value <= 15 else 21))
    if knob == "depth":
        return tuple(range(1, 13))
    if knob == "k":
        return tuple(np.unique(np.geomspace(1, min(rows, 500), 18).round().astype(int))[::-1].tolist())
    return tuple(10.0**power for power in range(3, -11, -1))
