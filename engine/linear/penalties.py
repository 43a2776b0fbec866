"""Lasso, ridge and elastic net behind one face. Alpha means what scikit-learn's class of that name takes."""

import math
from abc import ABC, abstractmethod
from functools import cached_property

import numpy as np

from engine.arrays import Floats, Span
from engine.errors import checkpoint
from engine.linear.design import Design, inexact
from engine.linear.lasso import Knots, lasso_knots


class Penalty(ABC):
    # The share of L1.
    mix: float

    def __init__(self, design: Design) -> None:
        self.design = design

    @abstractmethod
    def span(self) -> Span:
        """Whole decades of alpha, from hardly any penalty to hardly any weight."""

    @abstractmethod
    def path(self, alphas: Floats) -> Floats:
        """A row of weights for each of the rising alphas."""

    @abstractmethod
    def solve(self, alpha: float) -> Floats:
        """Weights that are certified exact, or an InputError."""

    def corners(self, smallest: float) -> Floats:
        """The alphas at which the path bends sharply, where they are known."""
        return np.empty(0)


def _decades(largest: float, count: int) -> Span:
    top = math.ceil(math.log10(largest or 1.0))
    return 10.0 ** (top - count), 10.0**top


class Lasso(Penalty):
    """SSE/2n + alpha |w|₁."""

    mix = 1.0
    _knots: Knots | None = None

    def span(self) -> Span:
        return _decades(1.1 * self.design.largest_alpha, 5)

    def knots(self, smallest: float) -> Knots:
        if self._knots is None or self._knots.alphas[-1] > smallest * (1 + 1e-12):
            self._knots = lasso_knots(self.design, smallest)
        return self._knots

    def corners(self, smallest: float) -> Floats:
        return self.knots(smallest).alphas

    def path(self, alphas: Floats) -> Floats:
        return self.knots(float(alphas[0])).at(alphas)

    def solve(self, alpha: float) -> Floats:
        return _certified(self.design, self.path(np.array([alpha]))[0], alpha, 0.0)


class Ridge(Penalty):
    """SSE + alpha |w|²."""

    mix = 0.0

    @cached_property
    def _svd(self) -> tuple[Floats, Floats, Floats]:
        u, singular, vt = np.linalg.svd(self.design.r, full_matrices=False)
        return self.design.z @ u, singular, vt * self.design.r.any(axis=0)

    def span(self) -> Span:
        singular = self._svd[1]
        decades = 4 + 2 * math.log10(max(singular[0], 1e-150) / max(singular[-1], 1e-150))
        return _decades(30 * singular[0] ** 2, min(10, math.ceil(decades)))

    def path(self, alphas: Floats) -> Floats:
        target, singular, vt = self._svd
        return np.asarray((target * singular / (singular * singular + alphas[:, None])) @ vt)

    def solve(self, alpha: float) -> Floats:
        singular = self._svd[1]
        if singular[0] > 1e11 * math.hypot(singular[-1], math.sqrt(alpha)):
            raise inexact()
        return np.asarray(self.path(np.array([alpha]))[0])


class ElasticNet(Penalty):
    """SSE/2n + alpha (mix |w|₁ + (1 - mix) |w|²/2), by an active set that each alpha hands to the next."""

    def __init__(self, design: Design, mix: float) -> None:
        super().__init__(design)
        self.mix = mix
        self._known: dict[float, Floats] = {math.inf: np.zeros(design.r.shape[1])}

    def span(self) -> Span:
        return _decades(1.1 * self.design.largest_alpha / self.mix, 5)

    def path(self, alphas: Floats) -> Floats:
        rows = [self._known[math.inf]]
        for alpha in alphas[::-1].tolist():
            checkpoint()
            rows.append(_descend(self.design, rows[-1], *self._parts(alpha)))
        self._known = dict(zip([math.inf, *alphas[::-1].tolist()], rows, strict=True))
        return np.array(rows[:0:-1])

    def solve(self, alpha: float) -> Floats:
        nearest = self._known[min(known for known in self._known if known >= alpha)]
        return _certified(self.design, _descend(self.design, nearest, *self._parts(alpha)), *self._parts(alpha))

    def _parts(self, alpha: float) -> tuple[float, float]:
        return alpha * self.mix, alpha * (1 - self.mix)


def _descend(design: Design, start: Floats, l1: float, l2: float) -> Floats:
    """Minimizes SSE/2n + l1 |w|₁ + l2 |w|²/2 from a nearby start, changing one weight's state at a time."""
    # The floor keeps duplicate columns solvable.
    gram = design.gram + max(l2, 1e-15 * design.gram.max()) * np.eye(len(start))
    weights, signs = start.copy(), np.sign(start)
    for _step in range(20 * len(start) + 100):
        active = signs.nonzero()[0]
        now = weights[active]
        aim = np.linalg.solve(gram[active[:, None], active], design.pull[active] - l1 * signs[active])
        crossing = (aim * signs[active] < 0).nonzero()[0]
        if len(crossing):  # Go as far as the first weight that reaches zero, and drop it.
            shares = now[crossing] / (now[crossing] - aim[crossing])
            weights[active] = now + shares.min() * (aim - now)
            dropped = active[crossing[shares.argmin()]]
            weights[dropped] = signs[dropped] = 0
            continue
        weights[active] = aim
        pull = np.where(signs == 0, design.pull - gram @ weights, 0)
        strongest = np.abs(pull).argmax()
        if abs(pull[strongest]) <= l1 * (1 + 1e-10):
            break
        signs[strongest] = np.sign(pull[strongest])
    return weights


def _certified(design: Design, weights: Floats, l1: float, l2: float) -> Floats:
    if not design.is_optimal(weights, l1, l2):
        raise inexact()
    return weights


def make_penalty(name: str, design: Design, mix: float = 0.5) -> Penalty:
    if name == "ridge":
        return Ridge(design)
    return Lasso(design) if name == "lasso" else ElasticNet(design, mix)
