"""Solves for the chosen alpha at once, and then cross-validates."""

import math
from collections.abc import Iterator

import numpy as np

from engine.errors import InputError, checkpoint
from engine.labs.regularization.geometry import geometry_of
from engine.labs.regularization.result import PathResult, PlainResult, RegularizationResult, Solution
from engine.labs.regularization.settings import RegularizationSettings
from engine.labs.regularization.stages import Path, Problem, path_of, problem_of
from engine.labs.regularization.validation import Validation, validator_of
from engine.text import _, rounded


def run(settings: RegularizationSettings) -> Iterator[RegularizationResult]:
    sample = settings.sample()
    degree = settings.degree or (20 if len(sample.features) == 1 else 1)
    problem = problem_of(sample, settings.test_share, settings.seed, degree, settings.standardize)
    if settings.penalty == "none":
        yield PlainResult.of(settings, problem)
        return
    if settings.show == "geometry":
        if len(problem.names) < 2:
            raise InputError(_("The geometry needs two weights. Raise the degree, or add a feature."))
        problem = problem.strongest_pair
    path = path_of(problem, settings.penalty, settings.mix)
    validator = validator_of(path, settings.folds, settings.seed)
    if settings.choose != "by-hand" and not validator.folds:
        raise InputError(_("There are fewer training rows than folds, so cross-validation cannot choose."))
    while validator.progress < 1:
        if settings.choose == "by-hand" and not validator.errors:
            yield _result(settings, path, None, 0.1)
        checkpoint()
        validator.add_fold()
        if settings.choose == "by-hand" and validator.progress < 1:
            yield _result(settings, path, None, validator.progress)
    yield _result(settings, path, validator.validation(), 1.0)


def _result(settings: RegularizationSettings, path: Path, validation: Validation | None, progress: float) -> PathResult:
    alpha = settings.alpha or _usual_alpha(path, settings.show)
    if validation and settings.choose != "by-hand":
        alpha = validation.best if settings.choose == "best" else validation.one_se
    problem = path.problem
    solution, rival = Solution.at(path, alpha), None
    if settings.show == "compare":
        rival = _rival(problem, settings, solution)
    return PathResult(
        settings=settings,
        problem=problem,
        solution=solution,
        rival=rival,
        validation=validation,
        geometry=geometry_of(path.penalty, solution.weights) if settings.show == "geometry" else None,
        progress=progress,
    )


def _usual_alpha(path: Path, show: str) -> float:
    """The middle of the axis. The geometry is plainest where the weights have shrunk by half."""
    if show != "geometry":
        return rounded(math.sqrt(path.grid[0]) * math.sqrt(path.grid[-1]), 1)
    sizes = np.abs(path.weights).sum(axis=1)
    return rounded(path.alphas[np.abs(sizes - sizes[0] / 2).argmin()], 2)


def _rival(problem: Problem, settings: RegularizationSettings, solution: Solution) -> Solution:
    """The other penalty at the same training error, since the same alpha would mean something else."""
    path = path_of(problem, "lasso" if settings.penalty == "ridge" else "ridge", settings.mix)
    return Solution.at(path, path.alpha_with_error(solution.train.mse))
