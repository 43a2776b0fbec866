"""A fit at one alpha, with the path that it lies on."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from engine.arrays import Floats, Span
from engine.labs.regularization.geometry import Geometry
from engine.labs.regularization.settings import RegularizationSettings
from engine.labs.regularization.stages import Path, Problem, plain_fits
from engine.labs.regularization.validation import Validation
from engine.linear.least_squares import rank_note
from engine.metrics.regression import Errors
from engine.result import Columns, Readout, Result, Timeline, Undefined
from engine.settings import Offer
from engine.text import N_, _, listed, number, rounded

NAMES = {"lasso": N_("lasso"), "ridge": N_("ridge"), "elastic-net": N_("the elastic net")}
OBJECTIVES = {
    "lasso": N_("Minimizes SSE/(2n) + α Σ|w|"),
    "ridge": N_("Minimizes SSE + α Σw²"),
    "elastic-net": N_("Minimizes SSE/(2n) + α (s Σ|w| + (1 − s) Σw²/2), where s is the lasso share"),
}
SWEEP = 100


@dataclass(frozen=True, eq=False)
class Fit:
    weights: Floats
    train: Errors
    test: Errors | None
    # The prediction along `Sample.curve_x`, if there is one feature.
    curve: Floats | None

    @property
    def nonzero(self) -> int:
        return int(np.count_nonzero(self.weights))


@dataclass(frozen=True, eq=False)
class Solution(Fit):
    path: Path
    alpha: float

    @classmethod
    def at(cls, path: Path, alpha: float) -> Self:
        problem, weights = path.problem, path.penalty.solve(alpha)
        predicted = problem.design.mean + problem.features @ weights
        curve = problem.design.predict(problem.sample.curve_x[:, None], weights) if problem.has_curve else None
        return cls(weights, *_errors(problem, predicted[problem.train], predicted[problem.test]), curve, path, alpha)


def _error_columns(train: Floats, test: Floats | None) -> Columns:
    return [(_("training MSE"), train), *([] if test is None else [(_("held-out MSE"), test)])]


def _errors(problem: Problem, on_train: Floats, on_test: Floats) -> tuple[Errors, Errors | None]:
    y = problem.sample.y
    return Errors(y[problem.train], on_train), Errors(y[problem.test], on_test) if len(on_test) else None


@dataclass(frozen=True, eq=False, kw_only=True)
class RegularizationResult(Result):
    settings: RegularizationSettings
    problem: Problem
    solution: Fit

    def readouts(self) -> dict[str, Readout]:
        fit, none = self.solution, Undefined(_("No rows are held out."))
        return {
            "rows": len(self.problem.sample),
            "train_mse": fit.train.mse,
            "test_mse": fit.test.mse if fit.test else none,
            "nonzero": fit.nonzero,
            "train_r2": fit.train.r2,
            "test_r2": fit.test.r2 if fit.test else none,
            "weights": fit.weights.tolist(),
            "weight_norm": math.hypot(*fit.weights),
        }

    def notes(self) -> list[str]:
        problem = self.problem
        count, *rest = problem.sample.described()
        split = _("{train} train and {test} are held out.").format(
            train=number(len(problem.train), 9), test=number(len(problem.test), 9)
        )
        return [count, split, *rest]

    def offers(self) -> dict[str, Offer]:
        return {"degree": Offer(self.problem.degree)}

    def item_names(self, readout: str) -> tuple[str, ...]:
        return self.problem.names

    def errors_sentence(self) -> str:
        fit = self.solution
        if not fit.test:
            return _("The training MSE is {train}.").format(train=number(fit.train.mse))
        message = _("MSE: {train} in training, {test} held out.")
        return message.format(train=number(fit.train.mse), test=number(fit.test.mse))


@dataclass(frozen=True, eq=False, kw_only=True)
class PlainResult(RegularizationResult):
    """With no penalty there is no path, so the error is shown against the degree."""

    train_mse: Floats
    test_mse: Floats | None
    rank: int

    @classmethod
    def of(cls, settings: RegularizationSettings, problem: Problem) -> Self:
        sample = problem.sample
        top_degree = 20 if problem.has_curve else max(problem.degree, min(4, 200 // len(sample.features)))
        fits = plain_fits(sample, settings.test_share, settings.seed, top_degree)
        errors = [_errors(problem, fit.fitted, predicted) for fit, predicted in fits]
        chosen = fits[problem.degree - 1][0]
        curve = chosen.predict(sample.curve_x[:, None]) if problem.has_curve else None
        weights = np.nan_to_num(problem.design.from_original_units(chosen.in_original_units()[1]))
        return cls(
            settings=settings,
            problem=problem,
            solution=Fit(weights, *errors[problem.degree - 1], curve),
            train_mse=np.array([train.mse for train, _test in errors]),
            test_mse=np.array([test.mse for _train, test in errors if test]) if len(problem.test) else None,
            rank=chosen.rank,
        )

    @property
    def error_span(self) -> Span:
        """The errors worth plotting: training error can vanish, and held-out error explode."""
        train, test = self.train_mse, self.train_mse if self.test_mse is None else self.test_mse
        worst = float(train.max())
        return max(min(train.min(), test.min()), 1e-6 * worst), max(worst, min(test.max(), 1e9 * worst))

    def table(self) -> Columns:
        return [(_("degree"), range(1, len(self.train_mse) + 1)), *_error_columns(self.train_mse, self.test_mse)]

    def notes(self) -> list[str]:
        if self.rank == len(self.solution.weights):
            return super().notes()
        return [rank_note(self.rank), *super().notes()]

    def takeaway(self, at: float) -> str:
        message = _("With no penalty at degree {degree}, the weights reach a size of {size}.")
        size = number(float(np.abs(self.solution.weights).max()), 2)
        return f"{message.format(degree=self.problem.degree, size=size)} {self.errors_sentence()}"

    def timeline(self) -> Timeline:
        return Timeline(
            len(self.train_mse) - 1,
            8,
            lambda at: _("degree {degree}").format(degree=int(at) + 1),
            edit_for=lambda at: {"degree": int(at) + 1},
            place=self.problem.degree - 1,
        )


@dataclass(frozen=True, eq=False, kw_only=True)
class PathResult(RegularizationResult):
    solution: Solution
    rival: Solution | None
    validation: Validation | None
    geometry: Geometry | None

    def alpha_matching(self, rival_alpha: float) -> float:
        """The alpha whose training error is the rival's at `rival_alpha`."""
        assert self.rival
        mse = float(np.interp(rival_alpha, self.rival.path.alphas, self.rival.path.train_mse))
        return rounded(self.solution.path.alpha_with_error(mse), 4)

    def readouts(self) -> dict[str, Readout]:
        readouts = super().readouts() | {"alpha": self.solution.alpha}
        none = Undefined(_("There are fewer training rows than folds."))
        readouts["best_alpha"] = self.validation.best if self.validation else none
        readouts["one_se_alpha"] = self.validation.one_se if self.validation else none
        if self.rival:
            readouts |= {"rival_alpha": self.rival.alpha, "rival_nonzero": self.rival.nonzero}
        return readouts

    def table(self) -> Columns:
        path = self.solution.path
        weights = zip(self.problem.names, path.weights.T, strict=True)
        return [(_("alpha"), path.alphas), *_error_columns(path.train_mse, path.test_mse), *weights]

    def notes(self) -> list[str]:
        if not self.geometry or len(self.problem.sample.features) * self.problem.degree == 2:
            return super().notes()
        message = _("This view fits only {names}, the first two that lasso lets in.")
        return [message.format(names=listed(self.problem.names)), *super().notes()]

    def takeaway(self, at: float) -> str:
        fit, names = self.solution, self.problem.names
        values = {
            "name": _(NAMES[fit.path.name]),
            "alpha": number(fit.alpha, 3),
            "kept": fit.nonzero,
            "all": len(names),
        }
        if self.rival:
            same = math.isclose(fit.train.mse, self.rival.train.mse, rel_tol=0.01)
            message = (
                _("At the same training error, {name} keeps {kept} of {all} weights and {other} keeps {others}.")
                if same
                else _("Here {name} keeps {kept} of {all} weights; at the end of its path {other} keeps {others}.")
            )
            return message.format(other=_(NAMES[self.rival.path.name]), others=self.rival.nonzero, **values)
        if self.geometry and fit.nonzero:
            if fit.nonzero == 2:
                return _("The ring of error touches the border away from the axes, so neither weight is zero.")
            message = _("The ring of error touches the border on an axis, so the weight of {name} is exactly zero.")
            return message.format(name=names[int(np.abs(fit.weights).argmin())])
        if fit.nonzero == 0:
            message = _("At alpha {alpha}, {name} keeps no weight and predicts the mean.")
        elif fit.nonzero == len(names):
            message = _("At alpha {alpha}, {name} shrinks the weights and keeps all {all}.")
        else:
            message = _("At alpha {alpha}, {name} keeps {kept} of {all} weights.")
        return f"{message.format(**values)} {self.errors_sentence()}"

    def timeline(self) -> Timeline:
        low, high = self.solution.path.penalty.span()
        place = SWEEP * math.log(self.solution.alpha / low) / math.log(high / low)

        def alpha_at(at: float) -> float:
            return rounded(low * (high / low) ** (at / SWEEP), 3)

        return Timeline(
            SWEEP,
            10,
            lambda at: _("alpha {alpha}").format(alpha=number(self.solution.alpha, 3)),
            smooth=True,
            edit_for=lambda at: {"alpha": alpha_at(at)},
            place=min(max(place, 0), SWEEP),
        )

    def offers(self) -> dict[str, Offer]:
        path = self.solution.path
        alpha = Offer(self.solution.alpha, span=path.penalty.span(), hint=_(OBJECTIVES[path.name]))
        return super().offers() | {"alpha": alpha}
