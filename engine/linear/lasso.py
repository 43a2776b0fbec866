"""The exact lasso path, by homotopy (Osborne, Presnell and Turlach, 2000).

The weights are linear in alpha between the knots at which one enters or leaves.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.arrays import Floats, Ints
from engine.errors import checkpoint
from engine.linear.design import Design, inexact


@dataclass(frozen=True, eq=False)
class Knots:
    # Falling. Each has a row of weights.
    alphas: Floats
    weights: Floats

    def at(self, alphas: Floats) -> Floats:
        after = np.clip(np.searchsorted(-self.alphas, -alphas), 1, len(self.alphas) - 1)
        high, low = self.alphas[after - 1], self.alphas[after]
        share = np.clip((high - alphas) / np.where(high > low, high - low, 1), 0, 1)[:, None]
        return np.asarray((1 - share) * self.weights[after - 1] + share * self.weights[after])


class Trends(NamedTuple):
    # As the penalty falls by 1, the weights grow by `growth` and the correlations fall by `drift`.
    growth: Floats
    drift: Floats
    # Each column's correlation at a penalty of 0, and its square that the active columns leave unexplained.
    final: Floats
    unexplained: Floats


class _Sweep:
    """The same as `_Projection` in a quarter of the work, but it squares the condition number."""

    def __init__(self, design: Design) -> None:
        self._table = design.rows * np.column_stack([design.gram, design.pull])

    def trends(self, signs: Floats) -> Trends:
        both = (signs @ self._table)[:-1]
        return Trends(-both * np.abs(signs), both, self._table[:, -1], self._table.diagonal())

    def add(self, column: int, sense: int = 1) -> None:
        row = self._table[column].copy()
        shares = row / row[column]
        self._table -= row[:-1, None] * shares
        shares[column] = -sense / row[column]
        self._table[column], self._table[:, column] = sense * shares, sense * shares[:-1]

    def drop(self, column: int, staying: Ints) -> None:
        self.add(column, sense=-1)


class _Projection:
    """Every column and the target, split by least squares on the active columns."""

    def __init__(self, design: Design) -> None:
        self.height, self.count = design.r.shape
        # Columns: the features, the target, and an identity whose fit is the pseudo-inverse.
        self._columns = np.column_stack([design.r, design.z, np.eye(self.height)])
        self._both = np.vstack([self._columns, np.zeros((self.count, self._columns.shape[1]))])
        # What the active columns leave unexplained, and their weights in each fit.
        self.left, self.fits = self._both[: self.height], self._both[self.height :]
        self.inverse = self.fits[:, self.count + 1 :]

    def trends(self, signs: Floats) -> Trends:
        left = self.left[:, : self.count]
        growth, drift = self.inverse @ (signs @ self.inverse), signs @ self.fits[:, : self.count]
        return Trends(growth, drift, self.left[:, self.count] @ left, np.einsum("ij,ij->j", left, left))

    def add(self, column: int) -> None:
        fresh = self.left[:, column]
        shares = fresh @ self.left / (fresh @ fresh)
        self._both -= self._both[:, column, None] * shares
        self.fits[column] = shares

    def drop(self, column: int, staying: Ints) -> None:
        direction = self.inverse[column]
        stretch = direction @ direction
        if stretch * (self._columns[:, column] @ self._columns[:, column]) > 1e9:
            # The others all but span this column. Undoing it would leave its rounding errors behind.
            self.left[:], self.fits[:] = self._columns, 0
            for other in staying.tolist():
                self.add(other)
            return
        shares = self.fits[column] / stretch
        self._both += np.concatenate([direction, -(self.inverse @ direction)])[:, None] * shares
        self.fits[column] = 0


def lasso_knots(design: Design, smallest: float) -> Knots:
    count = design.r.shape[1]
    split, signs = (_Sweep if design.is_well_conditioned else _Projection)(design), np.zeros(count)
    # A column that the active ones span cannot improve the fit, and would make its weights arbitrary.
    spanned = 1e-20 * (design.r * design.r).sum(axis=0)
    penalty, end = max(design.largest_alpha, smallest) * design.rows, smallest * design.rows
    penalties, weights = [penalty], [np.zeros(count)]
    with np.errstate(divide="ignore", invalid="ignore"):
        for _step in range(50 * count + 200):
            checkpoint()
            now, (growth, drift, final, unexplained) = weights[-1], split.trends(signs)
            correlations, side = (design.z - design.r @ now) @ design.r, np.sign(final)
            room = 1 - side * drift
            can_enter = (signs == 0) & (room > 1e-12) & (unexplained > spanned)
            to_leave = np.where(signs * growth < 0, -now / growth, np.inf)
            falls = np.where(can_enter, (penalty - side * correlations) / room, to_leave)
            column = int(falls.argmin())
            fall = min(max(float(falls[column]), 0.0), penalty - end)
            penalty = end if fall == penalty - end else penalty - fall
            penalties.append(penalty)
            weights.append(now + fall * growth)
            if penalty == end:
                return Knots(np.array(penalties) / design.rows, np.array(weights))
            if signs[column]:
                weights[-1][column] = signs[column] = 0
                split.drop(column, signs.nonzero()[0])
            else:
                signs[column] = side[column]
                split.add(column)
    raise inexact()
