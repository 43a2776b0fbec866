"""Runs the study that the chosen view shows."""

import dataclasses
from collections.abc import Iterator

import numpy as np

from engine.arrays import Floats, spread_out
from engine.errors import InputError
from engine.labs.cv.result import ChoiceResult, CvResult, FoldsResult, PitfallResult, Setup, TrustResult
from engine.labs.cv.scoring import LOSSES, Evaluation, Outcome, Recipe, check_task, evaluate, evaluated, try_on
from engine.labs.cv.settings import CvSettings
from engine.labs.cv.shortcut import has_shortcut, polynomial_folds
from engine.labs.cv.splits import Plan, make_plan
from engine.models import KNOBS
from engine.pace import Pace
from engine.result import Undefined
from engine.text import _, rounded

RESHUFFLES = 50


def run(settings: CvSettings) -> Iterator[CvResult]:
    setup = Setup(settings.sample(), settings.group_column(), settings.recipe(), settings.metric_name())
    check_task(setup.metric, setup.sample)
    study = {"folds": _folds, "choose": _choose, "trust": _trust, "pitfall": _pitfall}[settings.show]
    yield from study(settings, setup)


def _plan(settings: CvSettings, setup: Setup, **changes: object) -> Plan:
    scheme = dataclasses.replace(settings.scheme_in_use(), **changes)  # type: ignore[arg-type]
    return make_plan(
        setup.sample, setup.groups, scheme, settings.table().title(setup.groups.name) if setup.groups else ""
    )


def _folds(settings: CvSettings, setup: Setup) -> Iterator[FoldsResult]:
    plan = _plan(settings, setup)
    for evaluation in evaluate(plan, setup.recipe, setup.metric, Pace().is_due, setup.curve_x):
        yield FoldsResult(settings=settings, setup=setup, evaluation=evaluation, progress=evaluation.progress)


def _choose(settings: CvSettings, setup: Setup) -> Iterator[ChoiceResult]:
    plan = _plan(settings, setup)
    if not len(plan.test):
        raise InputError(_("The last step needs test rows. Raise the held-out share above 0."))
    knob = KNOBS[setup.recipe.model.name][0]
    ladder = _ladder(knob, plan)
    result = ChoiceResult(settings=settings, setup=setup, plan=plan, knob=knob, ladder=ladder, progress=0.0)
    pace = Pace()
    for evaluation in along_ladder(plan, setup.recipe, setup.metric, knob, ladder):
        done = (*result.evaluations, evaluation)
        result = dataclasses.replace(result, evaluations=done, progress=len(done) / (len(ladder) + 1))
        if pace.is_due():
            yield result
    means = result.means
    if np.isnan(means).all():
        reason = next(one.mean.reason for one in result.evaluations if isinstance(one.mean, Undefined))
        raise InputError(_("No setting can be chosen. {reason}").format(reason=reason))
    best = ladder[int(np.nanargmin(means if setup.metric in LOSSES else -means))]
    final = try_on(plan.working, plan.test, _with(setup.recipe, knob, best), setup.curve_x)
    yield dataclasses.replace(result, best=best, final=final, progress=1.0)


def _ladder(knob: str, plan: Plan) -> list[float]:
    """From the simplest model to the most complex, so that a tie goes to the simpler."""
    working = plan.working
    if knob == "degree":
        return list(range(1, 16 if len(working.features) == 1 else max(2, min(6, 300 // len(working.features)))))
    if knob == "k":
        fewest = min(len(plan.folds[place].train(len(working))) for place in spread_out(len(plan.folds), 2))
        return [k for k in (100, 70, 50, 35, 25, 18, 13, 9, 7, 5, 3, 2, 1) if k < fewest or k == 1]
    if knob == "depth":
        return list(range(1, 13))
    return [rounded(10 ** (half / 2), 1) for half in (range(-6, 7) if knob == "c" else range(6, -7, -1))]


def _with(recipe: Recipe, knob: str, value: float) -> Recipe:
    return dataclasses.replace(recipe, model=dataclasses.replace(recipe.model, **{knob: value}))  # type: ignore[arg-type]


def along_ladder(plan: Plan, recipe: Recipe, metric: str, knob: str, ladder: list[float]) -> Iterator[Evaluation]:
    if not has_shortcut(plan.working, recipe.model):
        yield from (evaluated(plan, _with(recipe, knob, value), metric) for value in ladder)
        return
    predictions = [predicted for predicted, _curve in polynomial_folds(plan, int(ladder[-1]), None)]
    held: list[Floats] = [plan.working.y[fold.held] for fold in plan.folds]
    for degree in ladder:
        outcomes = tuple(Outcome(y, predicted[int(degree)]) for y, predicted in zip(held, predictions, strict=True))
        yield Evaluation(plan, metric, outcomes, tuple(outcome.score(metric, ()) for outcome in outcomes))


def _trust(settings: CvSettings, setup: Setup) -> Iterator[TrustResult]:
    estimates, pace = np.full((RESHUFFLES, 2), np.nan), Pace()
    for count in range(1, RESHUFFLES + 1):
        seed = (settings.seed + count - 1) % 2**32
        for column, name in enumerate(("holdout", "kfold")):
            plan = _plan(settings, setup, name=name, shuffle=True, seed=seed)
            mean = evaluated(plan, setup.recipe, setup.metric).mean
            if isinstance(mean, Undefined):
                raise InputError(_("The estimates cannot be compared. {reason}").format(reason=mean.reason))
            estimates[count - 1, column] = mean
        if count == RESHUFFLES or pace.is_due():
            yield TrustResult(
                settings=settings,
                setup=setup,
                estimates=estimates[:count],
                total=RESHUFFLES,
                progress=count / RESHUFFLES,
            )


def _pitfall(settings: CvSettings, setup: Setup) -> Iterator[PitfallResult]:
    shuffled = _plan(settings, setup, name="kfold", shuffle=True, test_share=0.0)
    flawed, honest = (shuffled, setup.recipe), (shuffled, setup.recipe)
    if settings.pitfall == "sorted":
        flawed = _plan(settings, setup, name="kfold", shuffle=False, test_share=0.0), setup.recipe
    elif settings.pitfall == "groups":
        honest = _plan(settings, setup, name="group", shuffle=True, test_share=0.0), setup.recipe
    elif not 0 < setup.recipe.keep < len(setup.sample.features):
        raise InputError(_("This pitfall needs a selection: set “Features to keep” below the number of features."))
    else:
        flawed = shuffled, dataclasses.replace(setup.recipe, selects_first=True)
    pace = Pace()
    both = (evaluate(plan, recipe, setup.metric, lambda: True) for plan, recipe in (flawed, honest))
    for bad, good in zip(*both, strict=True):
        if good.progress == 1 or pace.is_due():
            yield PitfallResult(settings=settings, setup=setup, flawed=bad, honest=good, progress=good.progress)
