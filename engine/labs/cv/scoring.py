"""Fitting on each fold's training rows and scoring on the rest."""

import dataclasses
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.arrays import Floats, Ints
from engine.data.sample import Sample
from engine.errors import InputError, checkpoint
from engine.labs.cv.shortcut import has_shortcut, polynomial_folds
from engine.labs.cv.splits import Plan
from engine.metrics.confusion import Matrix, Score, mean_of
from engine.metrics.ranking import Ranking
from engine.metrics.regression import Errors
from engine.models import Fitted, Model, fit_classes, fit_numbers
from engine.result import Undefined
from engine.scaling import Scaler
from engine.text import N_, _

FOR_NUMBERS = {"mse": N_("MSE"), "rmse": N_("RMSE"), "mae": N_("MAE"), "r2": N_("R²")}
FOR_CLASSES = {
    "accuracy": N_("Accuracy"),
    "balanced-accuracy": N_("Balanced accuracy"),
    "f1": N_("Macro F1"),
    "auc": N_("AUC"),
}
METRICS = FOR_NUMBERS | FOR_CLASSES
LOSSES = ("mse", "rmse", "mae")


@dataclass(frozen=True)
class Recipe:
    model: Model
    # If above 0, only so many features are kept: those most related to the target.
    keep: int = 0
    # The pitfall: choosing them on all rows, held-out ones included.
    selects_first: bool = False


@dataclass(frozen=True, eq=False)
class Outcome:
    """What a model said about rows that it had not seen."""

    y: Floats
    predicted: Floats
    class_scores: Floats | None = None
    # The prediction along the sample's `curve_x`, if it is a number from one feature.
    curve: Floats | None = None
    converged: bool = True

    def score(self, metric: str, classes: tuple[str, ...]) -> Score:
        if metric in FOR_NUMBERS:
            found: Score = getattr(Errors(self.y, self.predicted), metric)
            return found
        matrix = Matrix.of(self.y, self.predicted, len(classes))
        if metric == "accuracy":
            return matrix.accuracy
        if 0 in matrix.support:
            message = _("{metric} is undefined where no held-out row is “{name}”.")
            return Undefined(message.format(metric=_(METRICS[metric]), name=classes[matrix.support.index(0)]))
        if metric != "auc" or self.class_scores is None:
            return matrix.macro("f1" if metric == "f1" else "recall")
        return mean_of([Ranking.of(self.y == place, scores).auc for place, scores in enumerate(self.class_scores.T)])


@dataclass(frozen=True, eq=False)
class Evaluation:
    """The folds that are done so far."""

    plan: Plan
    metric: str
    outcomes: tuple[Outcome | Undefined, ...]
    scores: tuple[Score, ...]

    @property
    def progress(self) -> float:
        return len(self.scores) / len(self.plan.folds)

    @cached_property
    def values(self) -> Floats:
        return np.array([np.nan if isinstance(score, Undefined) else score for score in self.scores])

    @cached_property
    def mean(self) -> Score:
        return mean_of(list(self.scores))

    @cached_property
    def spread(self) -> Score:
        if isinstance(self.mean, Undefined):
            return self.mean
        if len(self.scores) < 2:
            return Undefined(_("One score has no spread."))
        size = float(np.abs(self.values).max()) or 1.0
        return size * float((self.values / size).std(ddof=1))

    @cached_property
    def pooled(self) -> Score:
        """One score on the predictions of all folds together."""
        done = [outcome for outcome in self.outcomes if isinstance(outcome, Outcome)]
        if len(done) < len(self.outcomes):
            return self.mean
        scores = [outcome.class_scores for outcome in done if outcome.class_scores is not None]
        y, predicted = (np.concatenate([getattr(one, name) for one in done]) for name in ("y", "predicted"))
        return Outcome(y, predicted, np.vstack(scores) if scores else None).score(
            self.metric, self.plan.working.classes
        )


def evaluate(
    plan: Plan, recipe: Recipe, metric: str, is_due: Callable[[], bool], curve_x: Floats | None = None
) -> Iterator[Evaluation]:
    """Yields whenever `is_due`, and at the end."""
    outcomes: list[Outcome | Undefined] = []
    scores: list[Score] = []
    for outcome in _outcomes(plan, recipe, curve_x):
        checkpoint()
        outcomes.append(outcome)
        scores.append(outcome if isinstance(outcome, Undefined) else outcome.score(metric, plan.working.classes))
        if len(scores) == len(plan.folds) or is_due():
            yield Evaluation(plan, metric, tuple(outcomes), tuple(scores))


def evaluated(plan: Plan, recipe: Recipe, metric: str) -> Evaluation:
    return next(evaluate(plan, recipe, metric, lambda: False))


def _outcomes(plan: Plan, recipe: Recipe, curve_x: Floats | None) -> Iterator[Outcome | Undefined]:
    sample = plan.working
    if has_shortcut(sample, recipe.model):
        for fold, (predicted, curve) in zip(
            plan.folds, polynomial_folds(plan, recipe.model.degree, curve_x), strict=True
        ):
            yield Outcome(sample.y[fold.held], predicted[-1], curve=curve)
        return
    if recipe.keep and recipe.selects_first:
        sample = dataclasses.replace(sample, x=sample.x[:, _strongest(sample, recipe.keep)])
    for fold in plan.folds:
        train = sample.subset(fold.train(len(sample)))
        if sample.classes and np.ptp(train.y) == 0:
            yield Undefined(_("A fold’s training rows are all of one class."))
        else:
            yield try_on(train, sample.subset(fold.held), recipe, curve_x)


def try_on(train: Sample, held: Sample, recipe: Recipe, curve_x: Floats | None = None) -> Outcome:
    columns = _strongest(train, recipe.keep) if recipe.keep else slice(None)
    x, unseen = train.x[:, columns], held.x[:, columns]
    fitted: Fitted = (
        fit_classes(recipe.model, x, train.y, len(train.classes))
        if train.classes
        else fit_numbers(recipe.model, x, train.y)
    )
    scores = fitted.scores(unseen) if fitted.scores else None
    curve = None if curve_x is None else fitted.predict(curve_x[:, None])
    return Outcome(held.y, fitted.predict(unseen), scores, curve, fitted.converged)


def _strongest(sample: Sample, count: int) -> Ints:
    """The features that scikit-learn's F tests would rank first."""
    x = Scaler.z_score(sample.x)(sample.x)
    if sample.classes:
        members = (sample.y == np.unique(sample.y)[:, None]).astype(float)
        explained = ((members @ x) ** 2 / members.sum(axis=1, keepdims=True)).sum(axis=0)
    else:
        explained = np.abs((sample.y - sample.y.mean()) @ x)
    return np.sort(np.argsort(-explained, kind="stable")[:count])


def check_task(metric: str, sample: Sample) -> None:
    if (metric in FOR_CLASSES) != bool(sample.classes):
        message = (
            _("{metric} scores numbers, and “{target}” holds classes.")
            if sample.classes
            else _("{metric} scores classes, and “{target}” holds numbers.")
        )
        raise InputError(message.format(metric=_(METRICS[metric]), target=sample.target))
