"""Plain least squares on the powers of one column or of several."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from engine.arrays import Floats
from engine.linear.polynomial import Basis
from engine.text import _


@dataclass(frozen=True, eq=False)
class LeastSquares:
    # One for each column.
    bases: tuple[Basis, ...]
    mean: float
    weights: Floats
    fitted: Floats
    # Below the number of weights if the rows cannot tell all of them apart.
    rank: int

    @classmethod
    def fit(cls, x: Floats, y: Floats, degree: int) -> Self:
        bases = tuple(Basis.on(column[None], degree) for column in x.T)
        design = np.vstack([basis.columns[0, 1:] for basis in bases])
        mean = float(y[0] if np.ptp(y) == 0 else y.mean())
        if len(bases) == 1 or degree == 0:
            weights, rank = design @ (y - mean), int(bases[0].degrees[0])
        else:
            weights, _residual, found, _singular = np.linalg.lstsq(design.T, y - mean, rcond=1e-11)
            rank = int(found)
        return cls(bases, mean, weights, mean + weights @ design, rank)

    def lower_degrees(self) -> list[Self]:
        """The fits of degree 1 and up to this one, which must be on one column."""
        (basis,) = self.bases
        fitted = self.mean + np.cumsum(self.weights[:, None] * basis.columns[0, 1:], axis=0)
        return [
            type(self)((basis.cut_to(degree),), self.mean, self.weights[:degree], values, min(degree, self.rank))
            for degree, values in enumerate(fitted, 1)
        ]

    def predict(self, x: Floats) -> Floats:
        design = np.vstack([basis.at(column[None])[0, 1:] for basis, column in zip(self.bases, x.T, strict=True)])
        return np.asarray(self.mean + self.weights @ design)

    def in_original_units(self) -> tuple[float, Floats]:
        """The intercept, and the weights of x, x², and so on for each column in turn."""
        parts = self.weights.reshape(len(self.bases), -1)
        with np.errstate(all="ignore"):
            powers = np.array([part @ basis.as_powers()[1:] for basis, part in zip(self.bases, parts, strict=True)])
        return self.mean + float(powers[:, 0].sum()), powers[:, 1:].ravel()


def rank_note(rank: int) -> str:
    message = _(
        "Other weights would fit as well: only {rank} are independent, as happens with few rows or one-hot columns."
    )
    return message.format(rank=rank)
