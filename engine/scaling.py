"""Feature scaling, fitted on training rows and reused on all others."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from engine.arrays import Floats


@dataclass(frozen=True, eq=False)
class Scaler:
    centre: Floats
    scale: Floats

    @classmethod
    def centring(cls, x: Floats) -> Self:
        # The mean of a constant column can be off by a rounding error, which scaling would blow up.
        return cls(np.where((x == x[0]).all(axis=0), x[0], x.mean(axis=0)), np.ones_like(x[0]))

    @classmethod
    def z_score(cls, x: Floats) -> Self:
        centre = cls.centring(x).centre
        spread = np.sqrt(np.einsum("i...,i...->...", *[x - centre] * 2) / len(x))
        return cls(centre, np.where(spread > 0, spread, 1.0))

    @classmethod
    def min_max(cls, x: Floats) -> Self:
        return cls(x.min(axis=0), np.where(np.ptp(x, axis=0) == 0, 1.0, np.ptp(x, axis=0)))

    @classmethod
    def robust(cls, x: Floats) -> Self:
        low, median, high = np.quantile(x, [0.25, 0.5, 0.75], axis=0)
        return cls(median, np.where(high > low, high - low, 1.0))

    @classmethod
    def none(cls, x: Floats) -> Self:
        return cls(np.zeros_like(x[0]), np.ones_like(x[0]))

    @classmethod
    def named(cls, method: str, x: Floats) -> Self:
        return {"none": cls.none, "min-max": cls.min_max, "z-score": cls.z_score, "robust": cls.robust}[method](x)

    @classmethod
    def fit(cls, x: Floats, standardize: bool) -> Self:
        return cls.z_score(x) if standardize else cls.none(x)

    def __call__(self, x: Floats) -> Floats:
        return (x - self.centre) / self.scale

    def undo(self, scaled: Floats) -> Floats:
        return scaled * self.scale + self.centre
