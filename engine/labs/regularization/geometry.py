"""The picture for two weights: rings of equal error, and the border of what the penalty allows."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import CIRCLE, Floats
from engine.linear.design import Design
from engine.linear.penalties import Penalty


@dataclass(frozen=True, eq=False)
class Geometry:
    """Each outline is rows of the two weights."""

    unpenalized: Floats
    rings: list[Floats]
    touching: Floats
    border: Floats


def geometry_of(penalty: Penalty, weights: Floats) -> Geometry:
    design = penalty.design
    centre = np.linalg.lstsq(design.r, design.z, rcond=1e-9)[0]
    rings = [_ring(design, centre, centre * share) for share in (0.8, 0.6, 0.4, 0.2, 0.0)]
    return Geometry(centre, rings, _ring(design, centre, weights), _border(penalty, weights))


def _ring(design: Design, centre: Floats, through: Floats) -> Floats:
    values, vectors = np.linalg.eigh(design.gram)
    excess = (through - centre) @ design.gram @ (through - centre)
    return np.asarray(
        centre + (CIRCLE * np.sqrt(max(excess, 0) / np.maximum(values, 1e-12 * values[1] + 1e-300))) @ vectors.T
    )


def _border(penalty: Penalty, through: Floats) -> Floats:
    """Along each direction, the distance t at which a t + b t² is the penalty of `through`."""
    mix = penalty.mix

    def parts(weights: Floats) -> tuple[Floats, Floats]:
        return mix * np.abs(weights).sum(axis=-1), (1 - mix) * (weights * weights).sum(axis=-1) / 2

    (a, b), size = parts(CIRCLE), sum(parts(through))
    distance = 2 * size / np.maximum(a + np.sqrt(a * a + 4 * b * size), 1e-300)
    return np.asarray(CIRCLE * distance[:, None])
