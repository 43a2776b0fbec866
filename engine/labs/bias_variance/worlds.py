"""Where the training sets come from, and how the error of the fits to them divides."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, Self

import numpy as np

from engine.arrays import Floats, Span, mean_square, stream
from engine.data.generators import TRUTHS
from engine.data.sample import Sample, split
from engine.errors import checkpoint
from engine.labs.bias_variance import families
from engine.models import Model

SETS = 200
# The midpoints of a hundred equal strips: their mean is the mean over x.
POINTS = (np.arange(100) + 0.5) / 100
MOST_TEST_ROWS = 1000
# Sets that are fitted together hold about this many rows, and so stay in the processor's cache.
BATCH_ROWS = 8000


@dataclass(frozen=True, eq=False)
class Parts:
    """Each array has an entry for each complexity. Where the truth is unknown, `bias2` holds the noise too."""

    bias2: Floats
    variance: Floats
    noise: float
    test_error: Floats
    train_error: Floats
    # Complexities by sets by the world's `curve_x`.
    curves: Floats

    @property
    def total(self) -> Floats:
        return self.bias2 + self.variance + self.noise


@dataclass(frozen=True)
class World(ABC):
    rows: int
    seed: int

    def with_rows(self, rows: int) -> Self:
        return replace(self, rows=rows)

    @property
    @abstractmethod
    def sets(self) -> tuple[Floats, Floats]:
        """x and y, sets by rows. x has one row if all sets share it."""

    @property
    @abstractmethod
    def curve_x(self) -> Floats: ...

    @property
    @abstractmethod
    def spans(self) -> tuple[Span, Span]: ...

    @property
    def truth(self) -> Floats | None:
        return None

    @abstractmethod
    def parts(self, model: Model, values: tuple[Any, ...]) -> Parts:
        """For these values of the model's first knob."""


def _fit(model: Model, values: tuple[Any, ...], x: Floats, y: Floats, at: Floats, extras: Any = ()) -> families.Fits:
    checkpoint()
    match model.name:
        case "ridge":
            return families.ridge(x, y, at, values, model.degree)
        case "knn":
            return families.neighbours(x, y, at, [min(k, y.shape[1]) for k in values])
        case "tree":
            return families.tree(x, y, at, values)
    return families.polynomial(x, y, at, values, extras)


def _fit_in_batches(model: Model, values: tuple[Any, ...], x: Floats, y: Floats, at: Floats) -> families.Fits:
    size = len(y) if len(x) == 1 else max(1, BATCH_ROWS // y.shape[1])
    done = [
        _fit(model, values, x[first : first + size], y[first : first + size], at) for first in range(0, len(y), size)
    ]
    predicted, errors = (
        done[0] if len(done) == 1 else (np.concatenate(part, axis=1) for part in zip(*done, strict=True))
    )
    return predicted, errors


def _spread(predicted: Floats, target: Floats) -> tuple[Floats, Floats]:
    """The squared distance of the mean fit from the target, and the variance, both without bias.

    The mean of finitely many fits wobbles, and that wobble belongs to the variance.
    """
    mean = predicted.mean(axis=1)
    offsets = np.clip(predicted - mean[:, None], -1e140, 1e140)
    variance = np.einsum("cbm,cbm->c", offsets, offsets) / (offsets.shape[2] * (SETS - 1))
    return np.maximum(mean_square(mean - target) - variance / SETS, 0), variance


@lru_cache(8)
def _normal(seed: int, purpose: str, count: int) -> Floats:
    """Sets by count. A larger count keeps the earlier draws."""
    return np.ascontiguousarray(stream(seed, purpose).normal(size=(count, SETS)).T)


@dataclass(frozen=True)
class KnownWorld(World):
    shape: str
    noise: float
    random_x: bool
    irrelevant: int
    better: bool

    @cached_property
    def sets(self) -> tuple[Floats, Floats]:
        x = np.linspace(0, 1, self.rows)[None]
        if self.random_x:
            x = np.ascontiguousarray(stream(self.seed, "x").uniform(size=(self.rows, SETS)).T)
        return x, TRUTHS[self.shape](x) + self.noise * _normal(self.seed, "noise", self.rows)

    @property
    def curve_x(self) -> Floats:
        return POINTS

    @property
    def truth(self) -> Floats:
        return TRUTHS[self.shape](POINTS)

    @property
    def spans(self) -> tuple[Span, Span]:
        reach = 2.2 * max(1.0, np.ceil(self.noise))
        return (-0.02, 1.02), (-reach, reach)

    def is_exact(self, model: Model) -> bool:
        """With x fixed, these fits are linear in y, so their mean and variance need no sampling."""
        return not self.random_x and not self.irrelevant and model.name != "tree"

    def _extras(self, x: Floats) -> list[tuple[Floats, Floats]]:
        extras = [(TRUTHS[self.shape](x), self.truth[None])] if self.better else []
        for feature in range(self.irrelevant):
            on_rows = stream(self.seed, f"chance {feature}").normal(size=(self.rows, SETS)).T
            extras.append((on_rows, stream(self.seed, f"test chance {feature}").normal(size=(1, len(POINTS)))))
        return extras

    def parts(self, model: Model, values: tuple[Any, ...]) -> Parts:
        (x, y), truth = self.sets, self.truth
        extras = self._extras(x)
        curves, train = (
            _fit(model, values, x, y, POINTS, extras) if extras else _fit_in_batches(model, values, x, y, POINTS)
        )
        if self.is_exact(model):
            bias2, gain = _exact(replace(self, noise=0.0, seed=0), model, values)
            variance = gain * self.noise**2
        else:
            bias2, variance = _spread(curves, truth)
        fresh = truth + self.noise * _normal(self.seed, "test noise", len(POINTS))
        test = np.array([mean_square((one - fresh).ravel()) for one in curves])
        return Parts(bias2, variance, self.noise**2, test, train.mean(axis=1), curves)


@lru_cache(32)
def _exact(quiet: KnownWorld, model: Model, values: tuple[Any, ...]) -> tuple[Floats, Floats]:
    """The fit to y without noise is the mean fit, and the fit to each unit vector is that row's influence."""
    x, y = quiet.sets
    curves, _errors = _fit(model, values, x, np.vstack([y[0], np.eye(quiet.rows)]), POINTS, quiet._extras(x))
    return mean_square(curves[:, 0] - quiet.truth), mean_square(curves[:, 1:]).sum(axis=1)


@dataclass(frozen=True)
class RealWorld(World):
    """Bootstrap samples of the training rows, judged on the held-out rows."""

    sample: Sample
    test_share: float

    @cached_property
    def sets(self) -> tuple[Floats, Floats]:
        train = split(len(self.sample), self.test_share, self.seed)[0]
        drawn = np.ascontiguousarray(stream(self.seed, "bootstrap").choice(train, (self.rows, SETS)).T)
        return self.sample.x[drawn, 0], self.sample.y[drawn]

    @cached_property
    def curve_x(self) -> Floats:
        return np.asarray(self.sample.x.min() + np.ptp(self.sample.x) * np.linspace(0, 1, 60))

    @property
    def spans(self) -> tuple[Span, Span]:
        return self.sample.spans

    def parts(self, model: Model, values: tuple[Any, ...]) -> Parts:
        train, test = split(len(self.sample), self.test_share, self.seed)
        test = (test if len(test) else train)[:MOST_TEST_ROWS]
        # Only one complexity is ever drawn as curves.
        drawn = self.curve_x if len(values) == 1 else self.curve_x[:0]
        predicted, errors = _fit_in_batches(model, values, *self.sets, np.append(drawn, self.sample.x[test, 0]))
        curves, on_test, y = predicted[:, :, : len(drawn)], predicted[:, :, len(drawn) :], self.sample.y[test]
        measured = mean_square(on_test - y).mean(axis=1)
        return Parts(*_spread(on_test, y), 0.0, measured, errors.mean(axis=1), curves)


@lru_cache(24)
def parts_of(world: World, model: Model, values: tuple[Any, ...]) -> Parts:
    parts = world.parts(model, values)
    return parts if len(values) == 1 else replace(parts, curves=parts.curves[:0].copy())
