"""Polynomials in one feature, for all folds and all degrees at once."""

from collections.abc import Iterator

import numpy as np

from engine.arrays import Floats, Ints
from engine.data.sample import Sample
from engine.labs.cv.splits import Plan
from engine.linear.polynomial import Basis, by_degree
from engine.models import Model

# Folds that are solved together hold about this many numbers, which stay in the processor's cache.
BATCH_CELLS = 100_000


def has_shortcut(sample: Sample, model: Model) -> bool:
    return model.name == "polynomial" and len(sample.features) == 1


def polynomial_folds(plan: Plan, degree: int, curve_x: Floats | None) -> Iterator[tuple[Floats, Floats | None]]:
    """For each fold: the held-out predictions of every degree up to this one, and the curve of this one."""
    places = np.arange(len(plan.folds))
    if plan.scheme.name != "loo":
        yield from _refitted(plan, places, degree, curve_x)
        return
    # Leaving a row out changes the weights by its basis values times its error over one minus its leverage.
    y, basis = plan.working.y, Basis.on(plan.working.x.T, degree)
    weights, columns = basis.weights(y[None]), basis.columns
    room = 1 - np.cumsum(columns[0] * columns[0], axis=0)
    errors = (y - by_degree(weights, columns)[0]) / np.maximum(room, 1e-9)
    curves = None if curve_x is None else (weights - (columns[0] * errors[-1]).T) @ basis.at(curve_x[None])[0]
    for place in places:
        if room[-1, place] < 1e-6:  # The fit passes all but through this row, and the division loses its digits.
            yield from _refitted(plan, places[place : place + 1], degree, curve_x)
        else:
            yield y[place] - errors[:, place, None], None if curves is None else curves[place]


def _refitted(plan: Plan, places: Ints, degree: int, curve_x: Floats | None) -> Iterator[tuple[Floats, Floats | None]]:
    x, y = plan.working.x[:, 0], plan.working.y
    batch = max(1, BATCH_CELLS // (len(x) * (degree + 1)))
    for first in range(0, len(places), batch):
        folds = [plan.folds[place] for place in places[first : first + batch]]
        widest = max(len(fold.held) for fold in folds)
        used = np.zeros((len(folds), len(x)), dtype=bool)
        points = np.full((len(folds), widest + (0 if curve_x is None else len(curve_x))), x[0])
        for row, fold in enumerate(folds):
            used[row, fold.train(len(x))] = True
            points[row, : len(fold.held)] = x[fold.held]
        if curve_x is not None:
            points[:, widest:] = curve_x
        basis = Basis.on(x[None], degree, used)
        predicted = by_degree(basis.weights(y[None]), basis.at(points))
        for row, fold in enumerate(folds):
            yield predicted[row, :, : len(fold.held)], None if curve_x is None else predicted[row, -1, widest:].copy()
