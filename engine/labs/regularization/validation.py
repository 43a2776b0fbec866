"""Cross-validation along the path, on the training rows alone."""

from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np

from engine.arrays import Floats, Ints, stream
from engine.labs.regularization.stages import Path
from engine.linear.penalties import make_penalty
from engine.text import rounded


@dataclass(frozen=True, eq=False)
class Validation:
    """Cross-validated error for each alpha of the grid."""

    alphas: Floats
    mean: Floats
    standard_error: Floats

    @property
    def band(self) -> tuple[Floats, Floats]:
        """The outline of one standard error around the mean."""
        low, high = self.mean - self.standard_error, self.mean + self.standard_error
        return np.append(self.alphas, self.alphas[::-1]), np.append(low, high[::-1])

    def mean_at(self, alpha: float) -> float:
        return float(np.interp(alpha, self.alphas, self.mean))

    @property
    def best(self) -> float:
        return float(self.alphas[self.mean.argmin()])

    @property
    def one_se(self) -> float:
        best = self.mean.argmin()
        return float(self.alphas[self.mean <= self.mean[best] + self.standard_error[best]].max())


@dataclass(eq=False)
class Validator:
    """Keeps its finished folds, so that an edit of alpha does not lose them."""

    path: Path
    folds: list[Ints]
    errors: list[Floats] = field(default_factory=list)

    @property
    def progress(self) -> float:
        return len(self.errors) / len(self.folds) if self.folds else 1.0

    @cached_property
    def alphas(self) -> Floats:
        return np.array([rounded(alpha, 3) for alpha in self.path.grid])

    def add_fold(self) -> None:
        """Two threads may add the same fold at once, and then write the same errors to the same place."""
        problem, next_fold = self.path.problem, slice(done := len(self.errors), done + 1)
        for held in self.folds[next_fold]:
            design = problem.design_on(np.setdiff1d(problem.train, held))
            weights = make_penalty(self.path.name, design, self.path.mix).path(self.alphas)
            self.errors[next_fold] = [problem.mse(design, held, weights)]

    @cached_property
    def _validation(self) -> Validation:
        errors = np.minimum(self.errors, 1e150)
        return Validation(self.alphas, errors.mean(axis=0), errors.std(axis=0, ddof=1) / np.sqrt(len(errors)))

    def validation(self) -> Validation | None:
        return self._validation if self.folds and self.progress == 1 else None


@lru_cache(4)
def validator_of(path: Path, folds: int, seed: int) -> Validator:
    """The folds of `KFold` on the training rows, which a split has shuffled already."""
    problem = path.problem
    rows = problem.train if len(problem.test) else stream(seed, "folds").permutation(problem.train)
    return Validator(path, np.array_split(rows, folds) if len(rows) >= folds else [])
