"""One kind of Result for each view of cross-validation."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from engine import models
from engine.arrays import Floats, Span
from engine.data.sample import Sample
from engine.data.table import Column
from engine.labs.cv.scoring import FOR_CLASSES, FOR_NUMBERS, LOSSES, METRICS, Evaluation, Outcome, Recipe
from engine.labs.cv.settings import ON_CLASSES, ON_NUMBERS, CvSettings
from engine.labs.cv.splits import MOST_MAPPED, Plan
from engine.metrics.confusion import Score
from engine.result import Columns, Readout, Result, Timeline, Undefined
from engine.settings import Offer
from engine.text import N_, _, number

# For each pitfall: the flawed way, the honest way, and the sentence that compares them.
STORIES = {
    "sorted": (
        N_("Rows cut in file order"),
        N_("Rows shuffled first"),
        N_("{metric} is {flawed} with the rows in file order, and {honest} once they are shuffled."),
    ),
    "groups": (
        N_("A group’s rows on both sides"),
        N_("Each group kept together"),
        N_("{metric} is {flawed} when the model has met the same groups in training, and {honest} on new groups."),
    ),
    "selection": (
        N_("Features chosen on all rows"),
        N_("Features chosen inside each fold"),
        N_("{metric} is {flawed} when the selection has seen the held-out rows, and {honest} when it has not."),
    ),
}


def shown(score: Score, digits: int = 4) -> str:
    return _("undefined") if isinstance(score, Undefined) else number(score, digits)


@dataclass(frozen=True, eq=False)
class Setup:
    sample: Sample
    groups: Column | None
    recipe: Recipe
    metric: str

    @property
    def curve_x(self) -> Floats | None:
        return self.sample.curve_x if len(self.sample.features) == 1 and not self.sample.classes else None

    @property
    def metric_title(self) -> str:
        return _(METRICS[self.metric])


@dataclass(frozen=True, eq=False, kw_only=True)
class CvResult(Result):
    settings: CvSettings
    setup: Setup

    def notes(self) -> list[str]:
        return self.setup.sample.described()

    def offers(self) -> dict[str, Offer]:
        model, scheme = self.setup.recipe.model, self.settings.scheme_in_use()
        names, metrics = (ON_CLASSES, FOR_CLASSES) if self.setup.sample.classes else (ON_NUMBERS, FOR_NUMBERS)
        is_held = self.settings.show != "choose" and ("holdout" in scheme.name or self.settings.show == "trust")
        offers = {
            "model": Offer(model.name, {name: _(models.TITLES[name]) for name in names}),
            "metric": Offer(self.setup.metric, {name: _(title) for name, title in metrics.items()}),
            "degree": Offer(model.degree),
            "shuffle": Offer(scheme.shuffle),
            "test_share": Offer(scheme.held_share)
            if is_held
            else Offer(scheme.test_share, label=_("Test rows set aside")),
        }
        idle = models.unused_knobs(model.name)
        if self.settings.show == "choose":
            idle.add(models.KNOBS[model.name][0])
        return offers | {name: Offer(is_unused=True) for name in idle}


def _numbered(title: str, *columns: tuple[str, Any]) -> Columns:
    return [(title, range(1, len(columns[0][1]) + 1)), *columns]


def _fold_timeline(folds: int) -> Timeline:
    return Timeline.counting(1, folds, min(12, 0.8 * folds), _("fold {now} of {end}"), opening="start")


@dataclass(frozen=True, eq=False, kw_only=True)
class FoldsResult(CvResult):
    evaluation: Evaluation

    def readouts(self) -> dict[str, Readout]:
        done = self.evaluation
        return {
            "rows": len(self.setup.sample),
            "fold_scores": list(done.scores),
            "mean_score": done.mean,
            "score_sd": done.spread,
            "pooled_score": done.pooled,
        }

    def warm_up(self) -> None:
        _ready = self.notes(), self.evaluation.plan.map

    def table(self) -> Columns:
        sizes = [len(fold.held) for fold in self.evaluation.plan.folds]
        return _numbered(_("fold"), (_("held out"), sizes), (self.setup.metric_title, self.evaluation.scores))

    def notes(self) -> list[str]:
        done, notes = self.evaluation, super().notes()
        if done.plan.rows > MOST_MAPPED:
            notes.insert(1, _("The map shows an even choice of {count}; all are scored.").format(count=MOST_MAPPED))
        if done.plan.scheme.name == "stratified" and not self.setup.sample.classes:
            notes.insert(1, _("The target is a number, so its quarters are the strata."))
        if any(isinstance(outcome, Outcome) and not outcome.converged for outcome in done.outcomes):
            notes.insert(0, _("The fit did not converge in some folds. Standardizing usually cures that."))
        return notes

    def takeaway(self, at: float) -> str:
        done, total = self.evaluation, len(self.evaluation.plan.folds)
        fold = min(int(at), len(done.scores) - 1)
        values = {
            "metric": self.setup.metric_title,
            "fold": number(fold + 1, 9),
            "score": shown(done.scores[fold]),
            "mean": shown(done.mean),
            "count": number(len(done.scores), 9),
        }
        if isinstance(done.mean, Undefined):
            message = _("{reason} Pooled over all folds it is {pooled}.")
            return message.format(reason=done.mean.reason, pooled=shown(done.pooled))
        if total == 1:
            return _("{metric} on the held-out rows is {score}. Another split would give another score.").format(
                **values
            )
        if done.progress < 1:
            return _("{metric} averages {mean} over the first {count} folds.").format(**values)
        worst = int(done.values.argmax())
        if done.metric in LOSSES and worst != fold and total > 2 and done.values[worst] > 0.8 * done.values.sum():
            message = _(
                "Fold {worst} alone scores {high}, and drags the mean {metric} up to {mean}. Click it to see why."
            )
            return message.format(worst=number(worst + 1, 9), high=shown(done.scores[worst]), **values)
        return _("Fold {fold} scores {score}. The estimate is the mean of all {count} folds: {metric} {mean}.").format(
            **values
        )

    def timeline(self) -> Timeline:
        return _fold_timeline(len(self.evaluation.plan.folds))


@dataclass(frozen=True, eq=False, kw_only=True)
class ChoiceResult(CvResult):
    """Its playback tries one setting a step, then chooses, refits and tests."""

    plan: Plan
    knob: str
    ladder: list[float]
    evaluations: tuple[Evaluation, ...] = ()
    best: float | None = None
    final: Outcome | None = None

    @cached_property
    def means(self) -> Floats:
        return np.array([one.values.mean() for one in self.evaluations])

    @cached_property
    def score_span(self) -> Span:
        """Around the means that compete. One that has exploded would flatten the rest."""
        known = self.means[~np.isnan(self.means)]
        if not len(known):
            return 0.0, 1.0
        low, high = float(known.min()), float(known.max())
        if self.setup.metric in LOSSES:
            return 0.6 * low, min(1.3 * high, 30 * low or high)
        return max(low - 0.1, min(high, 0) - 1), min(high + 0.1, 1)

    @cached_property
    def test_score(self) -> Score:
        if self.final is None:
            return Undefined(_("The test comes last."))
        return self.final.score(self.setup.metric, self.setup.sample.classes)

    def stage(self, at: float) -> int:
        """0 while settings are tried, then 1 to choose, 2 to refit and 3 to test."""
        return 0 if self.best is None else max(0, int(at) - len(self.ladder) + 1)

    def tried(self, at: float) -> int:
        return min(int(at) + 1, len(self.evaluations))

    def readouts(self) -> dict[str, Readout]:
        best = self.ladder[0] if self.best is None else self.best
        chosen = self.evaluations[self.ladder.index(best)]
        return {
            "rows": len(self.setup.sample),
            "tried": list(self.ladder),
            "mean_scores": [one.mean for one in self.evaluations],
            "chosen": best,
            "fold_scores": list(chosen.scores),
            "mean_score": chosen.mean,
            "test_score": self.test_score,
        }

    def table(self) -> Columns:
        return [(_(models.KNOB_NAMES[self.knob]), self.ladder), (self.setup.metric_title, self.means)]

    def takeaway(self, at: float) -> str:
        place = self.tried(at) - 1 if self.best is None or not self.stage(at) else self.ladder.index(self.best)
        message = (
            _("Trying {knob} {value}: its folds average {mean}. The test rows stay untouched."),
            _("Choose {knob} {value}: its mean of {mean} over the folds is the best."),
            _("Refit {knob} {value} on all {rows} training rows. No fold’s own model is kept."),
            _("Chosen by its folds and refitted, {knob} {value} meets the test rows once: {metric} {test}."),
        )[self.stage(at)]
        return message.format(
            knob=_(models.KNOB_NAMES[self.knob]),
            value=number(self.ladder[place]),
            mean=shown(self.evaluations[place].mean),
            rows=number(len(self.plan.working), 9),
            metric=self.setup.metric_title,
            test=shown(self.test_score),
        )

    def timeline(self) -> Timeline:
        captions = (_("try settings"), _("choose"), _("refit"), _("test once"))
        return Timeline(len(self.ladder) + 2, 14, lambda at: captions[self.stage(at)])


@dataclass(frozen=True, eq=False, kw_only=True)
class TrustResult(CvResult):
    # A row for each reshuffle: the hold-out estimate and the k-fold one.
    estimates: Floats
    total: int

    def means(self, count: int) -> Floats:
        return np.asarray(self.estimates[:count].mean(axis=0))

    def spreads(self, count: int) -> Floats:
        chosen = np.clip(self.estimates[:count], -1e150, 1e150)
        return np.asarray(chosen.std(axis=0, ddof=1) if len(chosen) > 1 else np.zeros(2))

    def readouts(self) -> dict[str, Readout]:
        holdout, kfold = self.means(self.total).tolist()
        holdout_sd, kfold_sd = self.spreads(self.total).tolist()
        return {
            "rows": len(self.setup.sample),
            "holdout_mean": holdout,
            "holdout_sd": holdout_sd,
            "kfold_mean": kfold,
            "kfold_sd": kfold_sd,
        }

    def table(self) -> Columns:
        return _numbered(_("reshuffle"), *zip((_("Hold-out"), _("k-fold")), self.estimates.T, strict=True))

    def notes(self) -> list[str]:
        return [
            _("This is the luck of the split alone. A new sample of rows would move both further."),
            *super().notes(),
        ]

    def takeaway(self, at: float) -> str:
        count = min(int(at) + 1, len(self.estimates))
        if count == 1:
            return _("Each reshuffle of the same rows gives one hold-out estimate and one k-fold estimate.")
        holdout, kfold = (number(spread, 2) for spread in self.spreads(count))
        message = _(
            "Over {count} reshuffles, the hold-out estimate varies by ± {holdout} and the {k}-fold one by ± {kfold}."
        )
        return message.format(count=count, holdout=holdout, kfold=kfold, k=self.settings.folds)

    def timeline(self) -> Timeline:
        return Timeline.counting(1, self.total, 8, _("reshuffle {now} of {end}"))


@dataclass(frozen=True, eq=False, kw_only=True)
class PitfallResult(CvResult):
    flawed: Evaluation
    honest: Evaluation

    def readouts(self) -> dict[str, Readout]:
        return {
            "rows": len(self.setup.sample),
            "flawed_score": self.flawed.mean,
            "fold_scores": list(self.honest.scores),
            "mean_score": self.honest.mean,
        }

    def table(self) -> Columns:
        flawed, honest, _sentence = STORIES[self.settings.pitfall]
        return _numbered(_("fold"), (_(flawed), self.flawed.scores), (_(honest), self.honest.scores))

    def takeaway(self, at: float) -> str:
        return _(STORIES[self.settings.pitfall][2]).format(
            metric=self.setup.metric_title, flawed=shown(self.flawed.mean, 3), honest=shown(self.honest.mean, 3)
        )

    def timeline(self) -> Timeline:
        return _fold_timeline(len(self.honest.plan.folds))
