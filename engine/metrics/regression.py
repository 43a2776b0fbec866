"""Scores of predicted numbers."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.arrays import Floats, mean_square
from engine.result import Undefined
from engine.scaling import Scaler
from engine.text import _


@dataclass(frozen=True, eq=False)
class Errors:
    y: Floats
    predicted: Floats

    @cached_property
    def residuals(self) -> Floats:
        return self.y - self.predicted

    @cached_property
    def mean(self) -> float:
        return float(Scaler.centring(self.y).centre)

    @cached_property
    def mae(self) -> float:
        return float(np.abs(self.residuals).mean())

    @cached_property
    def mse(self) -> float:
        return float(mean_square(self.residuals))

    @cached_property
    def rmse(self) -> float:
        return math.sqrt(self.mse)

    @property
    def absolute_sum(self) -> float:
        return self.mae * len(self.y)

    @cached_property
    def sse(self) -> float:
        return self.mse * len(self.y)

    @cached_property
    def sst(self) -> float:
        return float(mean_square(self.y - self.mean)) * len(self.y)

    @cached_property
    def ssr(self) -> float:
        return float(mean_square(self.predicted - self.mean)) * len(self.y)

    @cached_property
    def adds_up(self) -> bool:
        return math.isclose(self.ssr + self.sse, self.sst, rel_tol=1e-7)

    @cached_property
    def r2(self) -> float | Undefined:
        if len(self.y) == 1:
            return Undefined(_("R² is undefined on one row."))
        if self.sst == 0:
            return Undefined(_("R² is undefined when the target is constant."))
        return max(1 - self.sse / self.sst, -1e300)
