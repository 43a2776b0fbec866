"""Array types, seeded randomness, and small helpers that every lab needs."""

import zlib
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.intp]
Bools: TypeAlias = NDArray[np.bool_]
# A float for one runner or an array for many: the same arithmetic serves both.
Real: TypeAlias = Any
Span: TypeAlias = tuple[float, float]

_ANGLES = np.linspace(0, 2 * np.pi, 161)
CIRCLE = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])


def stream(seed: int, purpose: str) -> np.random.Generator:
    """One stream for each purpose, so that moving one slider never redraws anything unrelated."""
    return np.random.default_rng([seed, zlib.crc32(purpose.encode())])


def span_of(values: Floats, margin: float = 0.05) -> Span:
    """A range around the values that is never empty."""
    low, high = float(values.min()), float(values.max())
    room = (high - low) * margin if high - low > 1e-13 * abs(high) else abs(high) / 2 or 1.0
    return low - room, high + room


def spread_out(count: int, most: int) -> Ints:
    """At most `most` evenly spaced indices below `count`, with the first and the last."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(np.intp)


def mean_square(errors: Floats) -> Real:
    """The mean of squares along the last axis, held at the largest float if it overflows."""
    with np.errstate(over="ignore"):
        return np.fmin(np.einsum("...i,...i->...", errors, errors) / errors.shape[-1], 1e300)
