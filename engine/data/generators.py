"""Invented data, drawn from a seed."""

from collections.abc import Callable
from functools import lru_cache, partial

import numpy as np

from engine.arrays import Floats, stream
from engine.data.table import Column, Roles, Table
from engine.text import N_

# The functions behind the noisy curves, on x from 0 to 1.
TRUTHS: dict[str, Callable[[Floats], Floats]] = {
    "sine": lambda x: np.sin(2 * np.pi * x),
    "line": lambda x: 2 * x - 1,
    "parabola": lambda x: 8 * (x - 0.5) ** 2 - 1,
    "bump": lambda x: 2 * np.exp(-50 * (x - 0.5) ** 2) - 1,
    "step": lambda x: np.where(x < 0.4, -0.8, 0.8),
}


@lru_cache(1)
def _zigzag(seed: int) -> Table:
    x = np.arange(1, 21) / 4
    return Table((Column("x", x), Column("y", 2 * x + 1 + np.resize([0.5, -0.5], 20))))


@lru_cache(4)
def noisy_curve(shape: str, seed: int, rows: int = 60) -> Table:
    x = stream(seed, "x").uniform(size=rows)
    noise = stream(seed, "noise").normal(size=rows)
    return Table((Column("x", x), Column("y", TRUTHS[shape](x) + 0.3 * noise)))


@lru_cache(2)
def _few(seed: int) -> Table:
    hours = np.linspace(1, 9, 16) + stream(seed, "x").uniform(-0.2, 0.2, 16)
    marks = 30 + 5 * hours + 7 * stream(seed, "noise").normal(size=16)
    return Table((Column(N_("hours"), hours.round(1)), Column(N_("mark"), marks.round())))


@lru_cache(2)
def _monthly_sales(seed: int) -> Table:
    month = np.arange(1.0, 73)
    sales = 20 + 60 * (1 - np.exp(-month / 30)) + 3 * stream(seed, "noise").normal(size=72)
    return Table((Column(N_("month"), month), Column(N_("sales"), sales.round(1))))


@lru_cache(2)
def two_classes(seed: int, cases: int = 200, sick_share: float = 0.2, separation: float = 1.8) -> Table:
    """Normal scores of standard deviation 1, whose two means lie `separation` apart."""
    count = min(max(round(cases * sick_share), 1), cases - 1)
    sick = stream(seed, "sick").normal(size=count) + separation / 2
    healthy = stream(seed, "healthy").normal(size=cases - count) - separation / 2
    state = Column(N_("state"), np.repeat([1.0, 0.0], [count, cases - count]), (N_("Healthy"), N_("Sick")))
    return Table((Column(N_("score"), np.concatenate([sick, healthy])), state), roles=Roles(positive=("Sick",)))


def _features(x: Floats) -> tuple[Column, ...]:
    return tuple(Column(f"x{place}", values) for place, values in enumerate(x.T, 1))


@lru_cache(2)
def _moons(seed: int) -> Table:
    upper = np.arange(400) % 2 == 0
    angle = stream(seed, "angle").uniform(0, np.pi, 400)
    arcs = np.where(upper, [np.cos(angle), np.sin(angle)], [1 - np.cos(angle), 0.5 - np.sin(angle)])
    x = arcs.T + 0.28 * stream(seed, "noise").normal(size=(400, 2))
    return Table((*_features(x), Column(N_("moon"), upper.astype(float), (N_("Lower"), N_("Upper")))))


@lru_cache(2)
def _patients(seed: int) -> Table:
    patient = np.repeat(np.arange(30), 6)
    x = stream(seed, "patients").normal(size=(30, 5))[patient] + 0.15 * stream(seed, "noise").normal(size=(180, 5))
    outcome = Column(N_("outcome"), (patient % 2).astype(float), (N_("Healthy"), N_("Sick")))
    names = tuple(f"P{number}" for number in range(1, 31))
    return Table(
        (Column(N_("patient"), patient.astype(float), names), *_features(x), outcome), roles=Roles(groups="patient")
    )


@lru_cache(2)
def _pure_noise(seed: int) -> Table:
    label = Column(N_("label"), stream(seed, "labels").permutation(60) % 2.0, ("A", "B"))
    return Table((*_features(stream(seed, "noise").normal(size=(60, 2000))), label))


GENERATORS: dict[str, Callable[[int], Table]] = {
    **{shape: partial(noisy_curve, shape) for shape in TRUTHS},
    "few": _few,
    "zigzag": _zigzag,
    "monthly-sales": _monthly_sales,
    "two-classes": two_classes,
    "moons": _moons,
    "patients": _patients,
    "pure-noise": _pure_noise,
}
