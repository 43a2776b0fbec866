"""The loss of a model with a slope w and an intercept b, on rows of data."""

import math
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from engine.arrays import Floats, Ints, Real, stream
from engine.box import Box, Point
from engine.data.sample import Sample
from engine.descent.surface import Surface
from engine.scaling import Scaler
from engine.text import N_


@lru_cache(8)
def _block_order(rows: int, passes: int, seed: int | None, block: int) -> Ints:
    order = np.tile(np.arange(rows), (passes, 1))
    return order.ravel() if seed is None else stream(seed, f"order {block}").permuted(order, axis=1).ravel()


class Fit(Surface):
    axes = (N_("slope w"), N_("intercept b"))

    def __init__(self, sample: Sample, standardize: bool) -> None:
        self.sample = sample
        self.scaler = Scaler.fit(sample.x[:, 0], standardize)
        self.x, self.y = self.scaler(sample.x[:, 0]), sample.y
        self.rows = len(sample)
        self.equal_axes = standardize

    def predict(self, point: Point, raw_x: Floats) -> Floats:
        return point[0] * self.scaler(raw_x) + point[1]

    def rows_of(self, size: int, seed: int | None, first: int, count: int) -> Iterator[tuple[Ints, Ints]]:
        """The rows behind these updates, in pieces: the rows in order, and where each batch begins."""
        per_pass = math.ceil(self.rows / size)
        # Short passes are shuffled many at a time.
        passes = max(1, 4096 // self.rows)
        end = first + count
        while first < end:
            block, offset = divmod(first, passes * per_pass)
            updates = np.arange(offset, min(passes * per_pass, offset + end - first) + 1)
            edges = updates // per_pass * self.rows + updates % per_pass * size
            yield _block_order(self.rows, passes, seed, block)[edges[0] : edges[-1]], edges - edges[0]
            first += len(updates) - 1

    def _frame(self, centre: Point, reach: float, curvature: float) -> None:
        """A view around the best fit that takes in the origin, and a start in its far corner."""
        w, b = centre
        across = reach / (math.sqrt(np.mean(self.x * self.x)) or 1.0)
        half_width = max(0.8 * across, 1.25 * abs(w))
        away_w, away_b = -math.copysign(1, w), -math.copysign(1, b)
        bottom, top = sorted((b + 1.08 * away_b * reach, b - 0.52 * away_b * reach))
        self.box = Box(w - half_width, w + half_width, bottom, top)
        self.start = (w + 0.85 * away_w * half_width, b + 0.9 * away_b * reach)
        self.plain_rate = 0.05 / curvature


class LineFit(Fit):
    """Half the mean squared error of y = wx + b. A batch is its means of x², x, xy and y."""

    is_quadratic = True

    def __init__(self, sample: Sample, standardize: bool) -> None:
        super().__init__(sample, standardize)
        x, y = self.x, self.y
        self._products = np.array([x * x, x, x * y, y])
        self.everything = tuple(self._products.mean(axis=1).tolist())
        # Centred moments give the loss in constant time, and without cancellation.
        dx, dy = Scaler.centring(x)(x), Scaler.centring(y)(y)
        self._variance = float(np.mean(dx * dx))
        self._slope = float(np.mean(dx * dy)) / self._variance if self._variance else 0.0
        self._least = float(np.mean((dy - self._slope * dx) ** 2))
        best = self.minimum
        self._frame(best, max(abs(best[1]), 2 * float(dy.std())) or 1.0, self.curvature(best).values[0])

    @cached_property
    def minimum(self) -> Point:
        return self._slope, self.everything[3] - self._slope * self.everything[1]

    def flat_point_near(self, point: Point) -> Point | None:
        # With all x equal, a whole line of fits is best.
        return self.minimum if self._variance else super().flat_point_near(point)

    def verdict(self, point: Point) -> str:
        return "minimum"

    def loss(self, x: Real, y: Real) -> Real:
        with np.errstate(all="ignore"):
            tilt, lift = x - self._slope, x * self.everything[1] + y - self.everything[3]
            return (self._least + self._variance * tilt * tilt + lift * lift) / 2

    def gradient(self, x: Real, y: Real, batch: tuple[float, float, float, float]) -> tuple[Real, Real]:
        mean_xx, mean_x, mean_xy, mean_y = batch
        return x * mean_xx + y * mean_x - mean_xy, x * mean_x + y - mean_y

    def cost(self, batch_size: int) -> float:
        return 1 + batch_size / 200 if batch_size < self.rows else 1.0

    def hessian(self, x: Real, y: Real) -> tuple[Real, Real, Real]:
        return self.everything[0], self.everything[1], 1.0

    def batches(self, size: int, seed: int | None, first: int, count: int) -> Iterable[Any]:
        if size >= self.rows:
            return super().batches(size, seed, first, count)
        return zip(*_batch_means(self, size, seed, first, count).tolist(), strict=True)

    def means_of(self, rows: Ints, edges: Ints) -> Floats:
        products = self._products.take(rows, axis=1)
        return products if len(edges) > len(rows) else np.add.reduceat(products, edges[:-1], axis=1) / np.diff(edges)


@lru_cache(12)
def _batch_means(fit: LineFit, size: int, seed: int | None, first: int, count: int) -> Floats:
    """Kept, because dragging the start or the rate leaves them as they are."""
    return np.hstack([fit.means_of(rows, edges) for rows, edges in fit.rows_of(size, seed, first, count)])


class LogisticFit(Fit):
    """The mean log loss of P(y = 1) = sigmoid(wx + b). A batch is its x and its y."""

    def __init__(self, sample: Sample, standardize: bool) -> None:
        super().__init__(sample, standardize)
        self.everything = self.x, self.y
        self._mean_xy, self._mean_y = float(np.mean(self.x * self.y)), float(self.y.mean())
        self._places, self._weights = _summary(self.x)
        best = self.minimum or self._newton(3)
        reach = max(abs(best[1]), 1.6 * abs(best[0]) * float(self.x.std()), 3.0)
        self._frame(best, reach, self.curvature((0.0, 0.0)).values[0])

    @cached_property
    def minimum(self) -> Point | None:
        """Where one cut separates the classes, the loss falls for ever and has no minimum."""
        ones, zeros = self.x[self.y == 1], self.x[self.y == 0]
        if np.ptp(self.x) > 0 and (ones.min() >= zeros.max() or zeros.min() >= ones.max()):
            return None
        return self._newton(60)

    def _newton(self, steps: int) -> Point:
        if not self.equal_axes:  # Solved on standardized x, where the Hessian is well conditioned.
            scaled = LogisticFit(self.sample, standardize=True)
            w, b = scaled._newton(steps)
            return w / float(scaled.scaler.scale), b - w * float(scaled.scaler.centre / scaled.scaler.scale)
        w = b = 0.0
        for _step in range(steps):
            dw, db = self.newton_step(w, b, self.everything)
            while self.loss(w - dw, b - db) > self.loss(w, b) + 1e-12:
                dw, db = dw / 2, db / 2
            w, b = w - dw, b - db
            if abs(dw) + abs(db) < 1e-12:
                break
        return w, b

    def flat_point_near(self, point: Point) -> Point | None:
        return self.minimum

    def cost(self, batch_size: int) -> float:
        return 1.0 if batch_size == 1 else 8 + batch_size / 50

    def verdict(self, point: Point) -> str:
        return "minimum"

    def predict(self, point: Point, raw_x: Floats) -> Floats:
        return np.asarray(_sigmoid(super().predict(point, raw_x)))

    def loss(self, x: Real, y: Real) -> Real:
        return np.logaddexp(0, (1 - 2 * self.y) * (x * self.x + y)).mean()

    def sketch(self, x: Floats, y: Floats) -> Floats:
        total = -(x * self._mean_xy + y * self._mean_y)
        with np.errstate(all="ignore"):
            for place, weight in zip(self._places, self._weights, strict=True):
                score = x * place + y
                tail = np.log1p(np.exp(-np.abs(score).astype(np.float32)))
                total = total + weight * (np.maximum(score, 0) + tail)
        return np.maximum(total, 1e-9)

    def gradient(self, x: Real, y: Real, batch: tuple[Real, Real]) -> tuple[Real, Real]:
        xs, ys = batch
        if type(xs) is float:
            error = 0.5 + 0.5 * math.tanh(0.5 * (x * xs + y)) - ys
            return error * xs, error
        errors = _sigmoid(x * xs + y) - ys
        return float(errors @ xs) / len(xs), float(errors.sum()) / len(xs)

    def hessian(self, x: Real, y: Real) -> tuple[Real, Real, Real]:
        chance = _sigmoid(x * self.x + y)
        weight = chance * (1 - chance) / self.rows
        return float(weight @ (self.x * self.x)), float(weight @ self.x), float(weight.sum())

    def batches(self, size: int, seed: int | None, first: int, count: int) -> Iterable[Any]:
        if size >= self.rows:
            yield from super().batches(size, seed, first, count)
            return
        for rows, edges in self.rows_of(size, seed, first, count):
            x, y = self.x[rows], self.y[rows]
            if size == 1:
                yield from zip(x.tolist(), y.tolist(), strict=True)
            else:
                yield from ((x[part], y[part]) for part in map(slice, edges[:-1].tolist(), edges[1:].tolist()))


def _sigmoid(score: Real) -> Real:
    return 0.5 + 0.5 * np.tanh(0.5 * score)


def _summary(x: Floats) -> tuple[Floats, Floats]:
    """About forty weighted points with the mean and spread that x has in each of twenty bins."""
    edges = np.union1d(np.quantile(x, np.linspace(0, 1, 11)), np.linspace(x.min(), x.max(), 13))
    bins = np.unique(np.searchsorted(edges[1:-1], x), return_inverse=True)[1]
    counts = np.bincount(bins)
    means = np.bincount(bins, x) / counts
    spreads = np.sqrt(np.bincount(bins, (x - means[bins]) ** 2) / counts)
    return np.concatenate([means - spreads, means + spreads]), np.tile(counts / (2 * len(x)), 2)
