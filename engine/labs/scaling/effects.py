"""What the scale of the features does to gradient descent, and to nearest neighbours."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from engine.arrays import CIRCLE, Floats, Ints
from engine.result import Undefined
from engine.scaling import Scaler
from engine.text import _

CLOSER = 1000


@dataclass(frozen=True, eq=False)
class Valley:
    """The squared loss of a linear model around its minimum. Its shape does not depend on the target."""

    # The smallest curvature and the largest, with their directions as rows.
    curvatures: tuple[float, float]
    directions: Floats

    @classmethod
    def of(cls, x: Floats) -> Self:
        """One feature gives the plane of w and b; two give the plane of their weights, with b kept at its best."""
        columns = np.column_stack([x, np.ones(len(x))]) if x.shape[1] == 1 else Scaler.centring(x)(x)
        r = np.asarray(np.linalg.qr(np.pad(columns, ((0, 1), (0, 0))), mode="r")) / math.sqrt(len(x))
        _u, singular, directions = np.linalg.svd(r)
        # From the determinant, since a small singular value itself loses its digits beside a large one.
        is_flat = abs(r[1, 1]) <= 1e-14 * np.linalg.norm(r[:, 1]) or np.ptp(x, axis=0).min() == 0
        smallest = 0.0 if is_flat else float(r[0, 0] * r[1, 1] / singular[0]) ** 2
        steepest = float(singular[0]) ** 2
        return cls((min(smallest, steepest), steepest), directions[::-1] * np.sign(directions[::-1, :1] + 1e-300))

    @property
    def condition(self) -> float | Undefined:
        if not self.curvatures[0]:
            return Undefined(_("A feature is constant or repeats the other, so the valley has a level floor."))
        return self.curvatures[1] / self.curvatures[0]

    @property
    def steps(self) -> int | Undefined:
        """At the best fixed rate, 2/(L + μ), each step shrinks the distance by (κ - 1)/(κ + 1)."""
        if isinstance(condition := self.condition, Undefined):
            return condition
        return math.ceil(math.log(CLOSER) / math.log1p(2 / max(condition - 1, 1e-12)))

    def path(self, steps: int) -> Floats:
        low, high = self.curvatures
        factors = 1 - 2 * np.array([low, high]) / (low + high or 1)
        return np.asarray(np.array([-0.8, 0.4]) * factors ** np.arange(steps + 1)[:, None] @ self.directions)

    def rings(self) -> list[Floats]:
        """Lines of equal loss, from the outside in."""
        stretch = 300 if isinstance(self.condition, Undefined) else min(math.sqrt(self.condition), 300)
        return [CIRCLE * [stretch * width, width] @ self.directions for width in 1.7 * np.linspace(1, 0.04, 13) ** 1.5]


@dataclass(frozen=True, eq=False)
class Neighbourhood:
    rows: Ints
    # The points at the distance of the farthest neighbour, in raw units.
    ring: Floats

    @classmethod
    def of(cls, points: Floats, probe: Floats, k: int, scaler: Scaler) -> Self:
        distances = np.hypot(*((points - probe) / scaler.scale).T)
        near = np.flatnonzero(distances <= np.partition(distances, k - 1)[k - 1])
        rows = near[distances[near].argsort(kind="stable")[:k]]
        return cls(rows, probe + CIRCLE * distances[rows[-1]] * scaler.scale)
