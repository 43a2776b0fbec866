"""One kind of Result for a threshold, one for the pairs behind AUC, and one for many classes."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.arrays import Floats
from engine.labs.classification.settings import FITTING, ClassificationSettings
from engine.labs.classification.stages import PAIRS, AllClasses, Pairs, Scored
from engine.metrics.confusion import Counts, Score, mean_of
from engine.metrics.ranking import Ranking
from engine.result import Columns, Readout, Result, Timeline, Undefined
from engine.settings import Offer
from engine.text import _, listed, ngettext, number

METRICS = ("precision", "recall", "f1", "accuracy", "specificity", "fpr", "balanced_accuracy", "mcc")
PAIR_STEPS = 100


def fixed(score: Score) -> str:
    return _("undefined") if isinstance(score, Undefined) else f"{score:.3f}".replace("-", "−")


def _fitting_notes(settings: ClassificationSettings, scored_rows: int, converged: bool) -> list[str]:
    message = (
        _("The {count} held-out ones are scored.")
        if settings.test_share
        else _("The model is scored on its own training rows, which flatters it.")
    )
    warning = [] if converged else [_("The fit did not converge. Standardizing usually cures that.")]
    return [message.format(count=number(scored_rows, 9)), *warning]


@dataclass(frozen=True, eq=False)
class Pinned:
    title: str
    ranking: Ranking


@dataclass(frozen=True, eq=False, kw_only=True)
class ScoredResult(Result):
    settings: ClassificationSettings
    scored: Scored
    pinned: Pinned | None

    def readouts(self) -> dict[str, Readout]:
        ranking = self.scored.ranking
        readouts: dict[str, Readout] = {"auc": ranking.auc, "average_precision": ranking.average_precision}
        if self.pinned:
            readouts["pinned_auc"] = self.pinned.ranking.auc
            readouts["pinned_average_precision"] = self.pinned.ranking.average_precision
        return readouts | {"rows": len(self.scored.sample), "positives": len(ranking.positives)}

    def table(self) -> Columns:
        """Every distinct score, where the plots show a choice of very many."""
        ranking = self.scored.ranking
        thresholds = np.unique(self.scored.scores)[::-1]
        tp, fp = ranking.called(thresholds)
        with np.errstate(invalid="ignore"):
            rates = {_("recall"): tp / len(ranking.positives), _("false positive rate"): fp / len(ranking.negatives)}
        return [(_("Threshold"), thresholds), ("TP", tp), ("FP", fp), *rates.items(), (_("precision"), tp / (tp + fp))]

    def notes(self) -> list[str]:
        scored = self.scored
        notes = [scored.sample.described()[0]]
        if scored.fitted:
            notes += _fitting_notes(self.settings, len(scored.rows), scored.fitted.converged)
        elif self.settings.data != "two-classes":
            notes.append(_("“{name}” is used as ready scores.").format(name=scored.sample.features[0]))
        if len(scored.dots) < len(scored.rows):
            notes.append(_("{count} cases are drawn; all are counted.").format(count=number(len(scored.dots))))
        if scored.sides.positive:
            notes.append(_("Positive: {names}.").format(names=listed(scored.sides.positive)))
        pinned = [_("Pinned in grey: {title}.").format(title=self.pinned.title)] if self.pinned else []
        return [*pinned, *notes, *scored.sample.notes]

    def offers(self) -> dict[str, Offer]:
        scored = self.scored
        idle = {} if scored.fitted else {name: Offer(is_unused=True) for name in FITTING}
        column = self.settings.score_column()
        source = Offer(column.name if column else "")
        return idle | {"positive": scored.sides.offer(scored.sample), "scores": source}


@dataclass(frozen=True, eq=False, kw_only=True)
class ThresholdResult(ScoredResult):
    threshold: float
    # Outlines of the part of the plane that is called positive, if there are two features.
    region: list[Floats] | None

    @cached_property
    def counts(self) -> Counts:
        return self.scored.ranking.counts(self.threshold)

    @cached_property
    def costs(self) -> Floats:
        ranking = self.scored.ranking
        return np.asarray(ranking.cost(ranking.curve.thresholds, self.settings.miss_cost, self.settings.alarm_cost))

    @property
    def cost(self) -> float:
        return self.settings.miss_cost * self.counts.fn + self.settings.alarm_cost * self.counts.fp

    @cached_property
    def place(self) -> int:
        """The point of the curve that the threshold has reached."""
        return max(0, int(np.count_nonzero(self.scored.ranking.curve.thresholds >= self.threshold)) - 1)

    def threshold_of(self, place: int) -> float:
        ranking = self.scored.ranking
        return ranking.tidy(float(ranking.curve.thresholds[place]))

    def readouts(self) -> dict[str, Readout]:
        counted = {name: getattr(self.counts, name) for name in ("tp", "fp", "fn", "tn", *METRICS)}
        return counted | super().readouts() | {"threshold": self.threshold, "cost": self.cost}

    def takeaway(self, at: float) -> str:
        counts = self.counts
        alarms = ngettext("{count} false alarm", "{count} false alarms", counts.fp).format(count=number(counts.fp, 9))
        if not counts.tp + counts.fn:
            return _(
                "There are no positive rows, so recall and the curves are undefined. The test raises {alarms}."
            ).format(alarms=alarms)
        if self.settings.data == "two-classes" and self.scored.sides.positive == (_("Sick"),):
            message = _("At this threshold the test finds {found} of {total} sick people and raises {alarms}.")
        else:
            message = _("At this threshold {found} of the {total} “{name}” cases are found, with {alarms}.")
        return message.format(
            found=number(counts.tp, 9),
            total=number(counts.tp + counts.fn, 9),
            name=self.scored.sides.positive_name,
            alarms=alarms,
        )

    def timeline(self) -> Timeline:
        end = len(self.scored.ranking.curve.thresholds) - 1
        caption = _("falling threshold: {value}").format(value=number(self.threshold))
        return Timeline(
            end,
            min(12, 0.6 * end),
            lambda at: caption,
            edit_for=lambda at: {"threshold": self.threshold_of(int(at))},
            place=self.place,
        )

    def offers(self) -> dict[str, Offer]:
        return super().offers() | {"threshold": Offer(self.threshold, span=self.scored.span)}


@dataclass(frozen=True, eq=False, kw_only=True)
class PairsResult(ScoredResult):
    pairs: Pairs

    @staticmethod
    def drawn(at: float) -> int:
        """One pair a step at first, and then faster and faster."""
        return int(at) + round(math.pow(PAIRS - PAIR_STEPS, (max(0, int(at) - 10) / (PAIR_STEPS - 10)) ** 1.5))

    def readouts(self) -> dict[str, Readout]:
        return super().readouts() | {"pairs": PAIRS, "win_rate": float(self.pairs.win_rates[-1])}

    def takeaway(self, at: float) -> str:
        count = self.drawn(at)
        message = ngettext(
            "In {count} random pair, the positive scored higher {share} % of the time. The AUC is {auc}.",
            "In {count} random pairs, the positive scored higher {share} % of the time. The AUC is {auc}.",
            count,
        )
        share = f"{100 * self.pairs.win_rates[count - 1]:.1f}"
        return message.format(count=number(count), share=share, auc=fixed(self.scored.ranking.auc))

    def notes(self) -> list[str]:
        return [_("A tie counts as half a win."), *super().notes()]

    def timeline(self) -> Timeline:
        caption = _("pair {now} of {end}")
        return Timeline(
            PAIR_STEPS, 25, lambda at: caption.format(now=number(self.drawn(at)), end=number(PAIRS)), opening="play"
        )


@dataclass(frozen=True, eq=False, kw_only=True)
class ClassesResult(Result):
    """Its playback drops the cases into the matrix one by one."""

    settings: ClassificationSettings
    found: AllClasses

    def readouts(self) -> dict[str, Readout]:
        matrix = self.found.matrix()
        readouts: dict[str, Readout] = {
            "rows": len(self.found.sample),
            "classes": list(self.found.sample.classes),
            "matrix": matrix.cells.tolist(),
            "accuracy": matrix.accuracy,
        }
        for name in ("precision", "recall", "f1"):
            readouts[f"class_{name}"] = [getattr(counts, name) for counts in matrix.per_class()]
            readouts[f"macro_{name}"], readouts[f"weighted_{name}"] = matrix.macro(name), matrix.weighted(name)
        areas = [ranking.auc for ranking in self.found.rankings]
        return readouts | {"class_auc": list(areas), "macro_auc": mean_of(areas)}

    def item_names(self, readout: str) -> tuple[str, ...]:
        return self.found.sample.classes

    def table(self) -> Columns:
        sample = self.found.sample
        titles = (_("Predicted {name}").format(name=name) for name in sample.classes)
        return [(sample.target, sample.classes), *zip(titles, self.found.matrix().cells.T, strict=True)]

    def notes(self) -> list[str]:
        sample = self.found.sample
        counts = np.bincount(sample.y.astype(np.intp), minlength=len(sample.classes))
        single = [name for name, count in zip(sample.classes, counts, strict=True) if count == 1]
        rare = (
            [_("Only 1 row: {names}. It cannot be both learned and tested.").format(names=listed(single))]
            if single
            else []
        )
        fitting = _fitting_notes(self.settings, len(self.found.actual), self.found.converged)
        return [sample.described()[0], *fitting, *rare, *sample.notes]

    def takeaway(self, at: float) -> str:
        cells, names = self.found.matrix(int(at) + 1).cells, self.found.sample.classes
        wrong = cells - np.diag(cells.diagonal())
        values = {"right": number(int(cells.trace()), 9), "total": number(int(cells.sum()), 9)}
        if not wrong.any():
            return _("{right} of {total} cases lie on the diagonal: no mistakes.").format(**values)
        actual, predicted = np.unravel_index(wrong.argmax(), wrong.shape)
        message = _("{right} of {total} cases are right. The commonest mistake is to call “{actual}” “{predicted}”.")
        return message.format(actual=names[actual], predicted=names[predicted], **values)

    def timeline(self) -> Timeline:
        return Timeline.counting(1, len(self.found.actual), 8, _("case {now} of {end}"))
