"""Least-squares polynomials in a basis that is orthonormal on the data (Arnoldi's method).

Raw powers are so alike that a solver loses rank near degree 9 and hides overfitting. Here no digit is lost,
and one basis serves every lower degree. Arrays have a leading axis for many training sets at once.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from engine.arrays import Bools, Floats

# What is left of a column, relative to its length, when earlier columns span it.
SPANNED = 1e-13
# Far outside the data a polynomial can overflow. Held here, it is still plainly enormous.
HUGE = 1e140


def orthonormalize(basis: Floats, column: Floats, recent: int = 0) -> tuple[Floats, Floats]:
    """The new unit column and its recipe: column = recipe[:-1] @ basis + recipe[-1] * unit.

    The second pass removes the rounding errors of the first, which needs only the last `recent` columns if given.
    """
    count = basis.shape[1]
    recipe = np.zeros((len(basis), count + 1))
    for first in (max(0, count - recent) if recent else 0, 0):
        parts = basis[:, first:] @ column[:, :, None]
        column = column - (parts.transpose(0, 2, 1) @ basis[:, first:])[:, 0]
        recipe[:, first:count] += parts[:, :, 0]
    left = np.sqrt(np.einsum("bn,bn->b", column, column))
    # An infinite divisor turns a spanned column into zeros, wherever the recipe is followed.
    recipe[:, count] = np.where(left > SPANNED * np.abs(recipe).sum(axis=1), left, np.inf)
    return column / recipe[:, count:], recipe


def follow(recipe: Floats, basis: Floats, column: Floats) -> Floats:
    """The unit column that `orthonormalize` made, at other points."""
    return np.asarray((column - (recipe[:, None, :-1] @ basis)[:, 0]) / recipe[:, -1:])


@dataclass(frozen=True, eq=False)
class Basis:
    centre: Floats
    half_range: Floats
    level: Floats
    recipes: tuple[Floats, ...]
    # Sets by degrees by rows. Zero for a degree that the distinct x cannot support.
    columns: Floats

    @classmethod
    def on(cls, x: Floats, degree: int, used: Bools | None = None) -> Self:
        """`x` is sets by rows. With `used`, each set trains on the rows that it marks."""
        mask = np.ones(x.shape, dtype=bool) if used is None else used
        x = np.broadcast_to(x, mask.shape)
        low = x.min(axis=1, where=mask, initial=np.inf, keepdims=True)
        high = x.max(axis=1, where=mask, initial=-np.inf, keepdims=True)
        centre, half_range = (low + high) / 2, np.where(high > low, (high - low) / 2, 1.0)
        t = (x - centre) / half_range
        level = 1 / np.sqrt(mask.sum(axis=1, keepdims=True))
        columns = np.empty((len(x), degree + 1, x.shape[1]))
        columns[:, 0] = mask * level
        recipes = []
        for k in range(1, degree + 1):
            columns[:, k], recipe = orthonormalize(columns[:, :k], t * columns[:, k - 1], recent=2)
            recipes.append(recipe)
        return cls(centre, half_range, level, tuple(recipes), columns)

    @property
    def degrees(self) -> Floats:
        """The highest degree that each set supports."""
        return np.asarray(sum((np.isfinite(recipe[:, -1]) for recipe in self.recipes), np.zeros(len(self.level))))

    def cut_to(self, degree: int) -> Self:
        return replace(self, recipes=self.recipes[:degree], columns=self.columns[:, : degree + 1])

    def at(self, x: Floats) -> Floats:
        t = (x - self.centre) / self.half_range
        values = np.empty((len(t), len(self.recipes) + 1, t.shape[1]))
        values[:, 0] = self.level
        for k, recipe in enumerate(self.recipes, 1):
            values[:, k] = np.clip(follow(recipe, values[:, :k], t * values[:, k - 1]), -HUGE, HUGE)
        return values

    def weights(self, y: Floats) -> Floats:
        """Sets by degrees. The fit of a lower degree keeps the first ones."""
        return np.asarray((self.columns @ y[..., None])[..., 0])

    def as_powers(self) -> Floats:
        """Row k: the first set's column k as multiples of 1, x, x², and so on."""
        size = len(self.recipes) + 1
        powers = np.zeros((1, size, size))
        powers[0, 0, 0] = self.level[0, 0]
        with np.errstate(all="ignore"):
            for k, recipe in enumerate(self.recipes, 1):
                last = powers[:, k - 1]
                times_t = (np.roll(last, 1, axis=1) - self.centre[:1] * last) / self.half_range[:1]
                powers[:, k] = follow(recipe[:1], powers[:, :k], times_t)
        return np.asarray(powers[0])


def by_degree(weights: Floats, values: Floats) -> Floats:
    """Sets by degrees by points: the prediction of each degree's fit."""
    predictions = weights[:, :, None] * values
    for k in range(1, predictions.shape[1]):  # Several times faster than cumsum along this axis.
        predictions[:, k] += predictions[:, k - 1]
    return predictions
