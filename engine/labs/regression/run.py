"""Applies the user's edits to the points, fits, and measures."""

import dataclasses
from collections.abc import Callable, Iterator

import numpy as np

from engine.arrays import Bools, Floats
from engine.data.sample import Sample, split
from engine.errors import InputError
from engine.labs.regression.result import Judged, RegressionResult
from engine.labs.regression.settings import RegressionSettings
from engine.linear.design import Design, check_size
from engine.linear.least_squares import LeastSquares
from engine.linear.penalties import Lasso
from engine.metrics.regression import Errors
from engine.text import _, rounded


def run(settings: RegressionSettings) -> Iterator[RegressionResult]:
    original = settings.sample()
    if len(original.features) > 1 and (settings.own or settings.moved):
        raise InputError(_("A line of your own, and moved points, need data with one feature. Choose one."))
    points, is_held = _edited(original, settings)
    x, y = points.x[~is_held], points.y[~is_held]
    if not len(y):
        raise InputError(_("No training point is left. Undo, or lower the held-out share."))
    check_size(len(x), x.shape[1] * settings.degree)
    rank = x.shape[1] * settings.degree
    if settings.alpha and settings.degree:
        design = Design.of(x, y, settings.degree, standardize=True)
        weights = Lasso(design).solve(settings.alpha)
        best = _judge(points, is_held, lambda at: design.predict(at, weights), *design.in_original_units(weights))
    else:
        fit = LeastSquares.fit(x, y, settings.degree)
        best, rank = _judge(points, is_held, fit.predict, *fit.in_original_units(), fit.fitted), fit.rank
    own = None
    if settings.own:
        slope, intercept = settings.line or (0.0, rounded(float(y.mean()), 3))
        own = _judge(points, is_held, lambda at: slope * at[:, 0] + intercept, intercept, np.array([slope]))
    yield RegressionResult(
        settings=settings, original=original, points=points, is_held=is_held, best=best, own=own, rank=rank
    )


def _edited(sample: Sample, settings: RegressionSettings) -> tuple[Sample, Bools]:
    """The split is of the original rows, so that an edit never moves another point between the two sides."""
    moves, count = settings.moves(), len(sample)
    added = sorted(row for row in moves if row >= count)
    ids = np.concatenate([np.arange(count), added]).astype(np.intp)
    x, y = np.pad(sample.x, ((0, len(added)), (0, 0))), np.pad(sample.y, (0, len(added)))
    for row, (across, up) in moves.items():
        place = row if row < count else count + added.index(row)
        x[place, 0], y[place] = across, up
    is_held = np.zeros(len(ids), dtype=bool)
    is_held[split(count, settings.test_share, settings.seed)[1]] = True
    kept = np.flatnonzero(~np.isin(ids, settings.removed))
    return dataclasses.replace(sample, x=x, y=y, rows=ids).subset(kept), is_held[kept]


def _judge(
    points: Sample,
    is_held: Bools,
    predict: Callable[[Floats], Floats],
    intercept: float,
    weights: Floats,
    fitted: Floats | None = None,
) -> Judged:
    predicted = np.empty(len(points))
    predicted[~is_held] = predict(points.x[~is_held]) if fitted is None else fitted
    predicted[is_held] = predict(points.x[is_held])
    train, test = (Errors(points.y[side], predicted[side]) for side in (~is_held, is_held))
    curve = predict(points.curve_x[:, None]) if len(points.features) == 1 else None
    return Judged(intercept, weights, predicted, curve, train, test if is_held.any() else None)
