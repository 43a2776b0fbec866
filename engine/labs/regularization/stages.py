"""The parts of a regularization run that moving alpha does not change."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from engine.arrays import Floats, Ints, Real, Span, mean_square
from engine.data.sample import Sample, split
from engine.linear.design import Design, check_size, power_names
from engine.linear.least_squares import LeastSquares
from engine.linear.penalties import Lasso, Penalty, make_penalty

GRID = 61


@dataclass(frozen=True, eq=False)
class Problem:
    sample: Sample
    train: Ints
    test: Ints
    degree: int
    standardize: bool
    # The weights that take part, where not all do.
    only: tuple[int, ...] = ()

    def design_on(self, rows: Ints) -> Design:
        design = Design.of(self.sample.x[rows], self.sample.y[rows], self.degree, self.standardize)
        return design.keeping(self.only) if self.only else design

    @cached_property
    def design(self) -> Design:
        return self.design_on(self.train)

    @cached_property
    def features(self) -> Floats:
        return self.design.features(self.sample.x)

    @cached_property
    def names(self) -> tuple[str, ...]:
        names = power_names(self.sample.features, self.degree)
        return tuple(names[place] for place in self.only) or names

    @property
    def has_curve(self) -> bool:
        return len(self.sample.features) == 1

    def mse(self, design: Design, rows: Ints, weights: Floats) -> Real:
        return mean_square(design.predict(self.sample.x[rows], weights) - self.sample.y[rows])

    @cached_property
    def strongest_pair(self) -> "Problem":
        """The problem with only the first two weights that lasso lets in."""
        lasso = Lasso(self.design)
        entered = lasso.knots(lasso.span()[0]).weights != 0
        order = np.argsort(np.where(entered.any(axis=0), entered.argmax(axis=0), len(entered)), kind="stable")
        only = tuple(sorted(order[:2].tolist()))
        return Problem(self.sample, self.train, self.test, self.degree, self.standardize, only)


@lru_cache(2)
def plain_fits(sample: Sample, share: float, seed: int, top_degree: int) -> list[tuple[LeastSquares, Floats]]:
    """Least squares for each degree from 1, with its predictions for the held-out rows."""
    train, test = split(len(sample), share, seed)
    x, y = sample.x[train], sample.y[train]
    check_size(len(x), x.shape[1] * top_degree)
    if len(sample.features) == 1:
        fits = LeastSquares.fit(x, y, top_degree).lower_degrees()
    else:
        fits = [LeastSquares.fit(x, y, degree) for degree in range(1, top_degree + 1)]
    return [(fit, fit.predict(sample.x[test])) for fit in fits]


@lru_cache(4)
def problem_of(sample: Sample, share: float, seed: int, degree: int, standardize: bool) -> Problem:
    return Problem(sample, *split(len(sample), share, seed), degree, standardize)


@dataclass(frozen=True)
class Event:
    """Reading from large alpha to small, a weight enters or leaves here."""

    alpha: float
    weight: int
    enters: bool


@dataclass(frozen=True, eq=False)
class Path:
    problem: Problem
    name: str
    mix: float

    @cached_property
    def penalty(self) -> Penalty:
        return make_penalty(self.name, self.problem.design, self.mix)

    @cached_property
    def grid(self) -> Floats:
        return np.geomspace(*self.penalty.span(), GRID)

    @cached_property
    def alphas(self) -> Floats:
        corners = self.penalty.corners(float(self.grid[0]))
        return np.union1d(self.grid, corners[corners > self.grid[0]])

    @cached_property
    def weights(self) -> Floats:
        return self.penalty.path(self.alphas)

    @cached_property
    def train_mse(self) -> Floats:
        return np.asarray(self.problem.design.training_mse(self.weights))

    @cached_property
    def test_mse(self) -> Floats | None:
        problem = self.problem
        return problem.mse(problem.design, problem.test, self.weights) if len(problem.test) else None

    @cached_property
    def events(self) -> list[Event]:
        kept = self.weights != 0
        places, weights = (kept[:-1] != kept[1:]).nonzero()
        return [
            Event(float(self.alphas[place + kept[place, weight]]), int(weight), bool(kept[place, weight]))
            for place, weight in zip(places, weights, strict=True)
        ]

    @cached_property
    def error_span(self) -> Span:
        """The errors worth plotting: held-out error can explode as the penalty fades."""
        errors = self.train_mse if self.test_mse is None else np.concatenate([self.train_mse, self.test_mse])
        worst = max(self.train_mse[-1], errors[-1])
        return max(float(errors.min()), 1e-4 * worst), min(float(errors.max()), 3 * worst)

    def alpha_with_error(self, mse: float) -> float:
        """The alpha at which the training error is this."""
        return float(np.exp(np.interp(mse, np.maximum.accumulate(self.train_mse), np.log(self.alphas))))


@lru_cache(6)
def path_of(problem: Problem, name: str, mix: float) -> Path:
    path = Path(problem, name, mix)
    _ready = path.train_mse, path.test_mse, path.events  # Computed here, in the job, and not when first drawn.
    return path
