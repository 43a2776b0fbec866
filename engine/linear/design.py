"""The design of a penalized model: powers of each column, centred, scaled, and reduced to a triangle."""

import contextlib
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from engine.arrays import Floats, Real
from engine.errors import InputError
from engine.scaling import Scaler
from engine.text import _, raised

MOST_WEIGHTS = 1000
MOST_CELLS = 30_000_000


def powers(x: Floats, degree: int) -> Floats:
    """x, x², and so on for each column in turn, along the last axis."""
    if degree == 1:
        return x
    with np.errstate(over="ignore"):
        powered: Real = np.cumprod(np.repeat(x[..., None], degree, axis=-1), axis=-1)
    return np.asarray(np.clip(powered, -1e140, 1e140)).reshape(*x.shape[:-1], x.shape[-1] * degree)


def power_names(names: tuple[str, ...], degree: int) -> tuple[str, ...]:
    bases = ["x"] if len(names) == 1 and degree > 1 else names
    return tuple(name + (raised(k) if k > 1 else "") for name in bases for k in range(1, degree + 1))


def check_size(rows: int, weights: int) -> None:
    if weights > MOST_WEIGHTS or rows * weights > MOST_CELLS:
        message = _("{weights} weights on {rows} rows are too many. Lower the degree, or use fewer features.")
        raise InputError(message.format(weights=weights, rows=rows))


def inexact() -> InputError:
    return InputError(
        _(
            "These features are too alike, or too unequal in size, to solve exactly at this alpha. "
            "Raise alpha, lower the degree, or standardize."
        )
    )


@dataclass(frozen=True, eq=False)
class Design:
    degree: int
    unit: Floats
    scaler: Scaler
    mean: float
    rows: int
    # The sum of squared errors of weights w is |z - r w|².
    r: Floats
    z: Floats
    kept: slice | list[int] = field(default_factory=lambda: slice(None))

    @classmethod
    def of(cls, x: Floats, y: Floats, degree: int, standardize: bool) -> Self:
        check_size(len(x), x.shape[1] * degree)
        # Standardizing undoes any unit, so take one in which high powers cannot overflow.
        unit = np.abs(x).max(axis=0) if standardize and degree > 1 else np.ones(x.shape[1])
        unit = np.where(unit > 0, unit, 1.0)
        powered = powers(x / unit, degree) if degree > 1 else x
        scaler = Scaler.z_score(powered) if standardize else Scaler.centring(powered)
        mean = float(Scaler.centring(y).centre)
        matrix = np.empty((len(y), powered.shape[1] + 1))
        np.subtract(powered, scaler.centre, out=matrix[:, :-1])
        matrix[:, -1] = y - mean
        # Dividing the triangle's columns is dividing the features, with far fewer numbers.
        triangle = _triangle(matrix)
        return cls(degree, unit, scaler, mean, len(y), triangle[:, :-1] / scaler.scale, triangle[:, -1])

    def features(self, x: Floats) -> Floats:
        return self.scaler(powers(x / self.unit, self.degree))[:, self.kept]

    def keeping(self, columns: tuple[int, ...]) -> Self:
        return replace(self, r=self.r[:, columns], kept=list(columns))

    def predict(self, x: Floats, weights: Floats) -> Floats:
        """For one row of weights, or for many."""
        return np.asarray(self.mean + weights @ self.features(x).T)

    def training_mse(self, weights: Floats) -> Real:
        errors = self.z - weights @ self.r.T
        return (errors * errors).sum(axis=-1) / self.rows

    def in_original_units(self, weights: Floats) -> tuple[float, Floats]:
        """The intercept, and the weights of the raw powers."""
        intercept = self.mean - float(weights @ (self.scaler.centre / self.scaler.scale))
        return intercept, weights / self.from_original_units(np.ones_like(weights))

    def from_original_units(self, weights: Floats) -> Floats:
        with np.errstate(all="ignore"):
            return weights * powers(self.unit, self.degree) * self.scaler.scale

    @cached_property
    def is_well_conditioned(self) -> bool:
        count = self.r.shape[1]
        return len(self.r) >= count and _are_unlike(self.r[:count])

    @cached_property
    def gram(self) -> Floats:
        return self.r.T @ self.r / self.rows

    @cached_property
    def pull(self) -> Floats:
        """Each feature's covariance with the target."""
        return self.z @ self.r / self.rows

    @cached_property
    def largest_alpha(self) -> float:
        """From this alpha up, lasso keeps no weight."""
        return float(np.abs(self.pull).max())

    @cached_property
    def usual_weight(self) -> float:
        """The largest weight that any feature would get alone."""
        return float((np.abs(self.pull) / np.maximum(self.gram.diagonal(), 1e-300)).max())

    def is_optimal(self, weights: Floats, l1: float, l2: float = 0.0) -> bool:
        """Whether the duality gap puts SSE/2n + l1 |w|₁ + l2 |w|²/2 within 1e-8 of its least value.

        The gap is measured against the value at w = 0.
        """
        columns = np.vstack([self.r, np.sqrt(l2 * self.rows) * np.eye(len(weights))])
        errors, bound = np.pad(self.z, (0, len(weights))) - columns @ weights, l1 * self.rows

        def certifies(dual: Floats) -> bool:
            dual = dual * bound / max(float(np.abs(dual @ columns).max()), bound)
            gap = (errors - dual) @ (errors - dual) / 2 + bound * np.abs(weights).sum() - dual @ columns @ weights
            return bool(gap <= 1e-8 * (self.z @ self.z) / 2)

        if certifies(errors):
            return True
        # Merely rounding large weights spoils the errors as a witness. Take the nearest vector that is one.
        active = columns[:, weights != 0].T
        excess = active @ errors - bound * np.sign(weights[weights != 0])
        return certifies(errors - np.linalg.lstsq(active, excess, rcond=1e-9)[0])


def _are_unlike(r: Floats) -> bool:
    lengths = np.linalg.norm(r, axis=0)
    return bool(lengths.all() and np.linalg.cond(r / lengths, 1) < 1e3)


def _triangle(matrix: Floats) -> Floats:
    """R of the QR factors. Cholesky gives it five times faster, and as exactly if the columns are unlike."""
    if matrix.size > 100_000:
        with contextlib.suppress(np.linalg.LinAlgError):
            r = np.linalg.cholesky(matrix.T @ matrix).T
            if _are_unlike(r):
                return r
    return np.asarray(np.linalg.qr(matrix, mode="r"))
