"""Models of one feature, fitted to hundreds of training sets and at many complexities at once.

`x` is sets by rows, or one row if all sets share it. Each function returns the predictions at `at`
(complexities by sets by points) and the training MSE (complexities by sets).
"""

from collections.abc import Sequence

import numpy as np

from engine.arrays import Floats, Ints, mean_square
from engine.linear.design import powers
from engine.linear.polynomial import Basis, follow, orthonormalize
from engine.scaling import Scaler

Fits = tuple[Floats, Floats]


def polynomial(
    x: Floats, y: Floats, at: Floats, degrees: Sequence[int], extras: Sequence[tuple[Floats, Floats]] = ()
) -> Fits:
    """Each of `extras` is a further feature that every degree has: its values on the rows, and at `at`."""
    basis = Basis.on(x, max(degrees))
    columns, values = basis.columns, basis.at(at[None])
    if extras:
        columns, values = _with_extras(columns, values, extras)
    level = y.mean(axis=1, keepdims=True)
    weights = (y - level) @ columns[0].T if len(columns) == 1 else (columns @ (y - level)[..., None])[..., 0]
    kept = np.array(degrees) + len(extras)
    left = ((y - level) ** 2).sum(axis=1) - np.cumsum(weights * weights, axis=1).T[kept]
    weights[:, :1] += level / basis.level
    # Each degree keeps the first weights.
    masked = weights * (np.arange(weights.shape[1]) <= kept[:, None, None])
    predicted = masked @ values[0] if len(values) == 1 else (masked.transpose(1, 0, 2) @ values).transpose(1, 0, 2)
    return predicted, np.maximum(left, 0) / y.shape[1]


def _with_extras(columns: Floats, values: Floats, extras: Sequence[tuple[Floats, Floats]]) -> tuple[Floats, Floats]:
    """An orthonormal basis in the order constant, extras, degree 1, degree 2, and so on."""
    given = list(zip(columns.transpose(1, 0, 2), values.transpose(1, 0, 2), strict=True))
    given[1:1] = extras
    sets = max(len(column) for column, _values in given)
    columns, values = (np.empty((sets, len(given), part.shape[2])) for part in (columns, values))
    columns[:, 0], values[:, 0] = given[0]
    for k, (column, value) in enumerate(given[1:], 1):
        columns[:, k], recipe = orthonormalize(columns[:, :k], np.broadcast_to(column, columns[:, k].shape))
        values[:, k] = follow(recipe, values[:, :k], value)
    return columns, values


def ridge(x: Floats, y: Floats, at: Floats, alphas: Sequence[float], degree: int) -> Fits:
    """On standardized powers, as in the regularization lab."""
    unit = np.abs(x).max() or 1.0
    raised = powers(x.T[..., None] / unit, degree)
    scaler = Scaler.z_score(raised)
    u, singular, vt = np.linalg.svd(scaler(raised).transpose(1, 0, 2), full_matrices=False)
    values = vt @ scaler(powers(at[:, None, None] / unit, degree)).transpose(1, 2, 0)
    level = y.mean(axis=1, keepdims=True)
    target = ((y - level)[:, None] @ u)[:, 0]
    gains = singular / (singular * singular + np.array(alphas)[:, None, None])
    kept = gains * singular
    left = ((y - level) ** 2).sum(axis=1) - (target * target * kept * (2 - kept)).sum(axis=2)
    return level + ((target * gains).transpose(1, 0, 2) @ values).transpose(1, 0, 2), np.maximum(left, 0) / y.shape[1]


def neighbours(x: Floats, y: Floats, at: Floats, ks: Sequence[int]) -> Fits:
    """On a line, the k nearest rows are k in a row once sorted."""
    x, y = _sorted(x, y)
    level = y.mean(axis=1, keepdims=True)
    sums = np.pad((y - level).cumsum(axis=1), ((0, 0), (1, 0)))
    points = np.hstack([np.broadcast_to(at, (len(x), len(at))), x])
    predicted = np.array([level + _pick((sums[:, k:] - sums[:, :-k]) / k, _window_starts(x, points, k)) for k in ks])
    return predicted[:, :, : len(at)], mean_square(predicted[:, :, len(at) :] - y)


def tree(x: Floats, y: Floats, at: Floats, depths: Sequence[int]) -> Fits:
    """All sets lie end to end, and every leaf of a level is cut in one pass."""
    x, y = _sorted(x, y)
    level, rows = y.mean(axis=1, keepdims=True), np.arange(y.size)
    sums = np.append(0, (y - level).cumsum())
    can_cut = np.broadcast_to(np.diff(x, prepend=np.inf) > 0, y.shape).ravel()
    # Cuts lie midway between neighbours, so a point falls in the leaf of its nearest row.
    nearest, is_first = _window_starts(x, np.broadcast_to(at, (len(x), len(at))), 1), rows % y.shape[1] == 0
    fitted = []
    for _depth in range(max(depths) + 1):
        firsts, leaf = np.flatnonzero(is_first), is_first.cumsum() - 1
        low, high = firsts[leaf], np.append(firsts[1:], y.size)[leaf]
        below, above = sums[:-1] - sums[low], sums[high] - sums[:-1]
        fitted.append(level + ((below + above) / (high - low)).reshape(y.shape))
        gain = np.where(
            can_cut & ~is_first, below * below / np.maximum(rows - low, 1) + above * above / (high - rows), -1
        )
        best = np.flatnonzero((gain == np.maximum.reduceat(gain, firsts)[leaf]) & (gain >= 0))
        is_first[best[np.diff(leaf[best], prepend=-1) > 0]] = True
    chosen = np.array(fitted)[list(depths)]
    return np.array([_pick(one, nearest) for one in chosen]), mean_square(chosen - y)


def _sorted(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    order = x.argsort(axis=1, kind="stable")
    return _pick(x, order), _pick(y, order)


def _pick(values: Floats, places: Ints) -> Floats:
    return values.take(places[0], axis=1) if len(places) == 1 else np.take_along_axis(values, places, axis=1)


def _window_starts(x: Floats, points: Floats, k: int) -> Ints:
    """A window slides on once the point is nearer to the row after it than to its own first."""
    return np.array(
        [middles.searchsorted(own) for middles, own in zip((x[:, :-k] + x[:, k:]) / 2, points, strict=True)]
    )
