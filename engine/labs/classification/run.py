"""Scores the cases, and counts at the threshold."""

from collections.abc import Iterator

from engine.data.positive import choose_sides
from engine.errors import InputError
from engine.labs.classification.result import ClassesResult, PairsResult, Pinned, ThresholdResult
from engine.labs.classification.settings import ClassificationSettings
from engine.labs.classification.stages import Scored, all_classes, draw_pairs, model_scores, ready_scores
from engine.result import Result
from engine.text import _


def run(settings: ClassificationSettings) -> Iterator[Result]:
    if settings.show == "classes":
        if settings.score_column():
            raise InputError(_("One column of scores ranks two sides only. Fit a model to see all classes."))
        found = all_classes(settings.sample(), settings.model_in_use(), settings.test_share, settings.seed)
        yield ClassesResult(settings=settings, found=found)
        return
    scored = _scored(settings)
    pinned = Pinned(settings.pinned.described(), _scored(settings.pinned).ranking) if settings.pinned else None
    if settings.show == "pairs":
        if lacking := scored.ranking.lacking():
            raise InputError(_("No pair can be drawn. {reason}").format(reason=lacking.reason))
        yield PairsResult(settings=settings, scored=scored, pinned=pinned, pairs=draw_pairs(scored, settings.seed))
        return
    threshold = _threshold(settings, scored)
    field = scored.field if settings.show == "threshold" else None
    region = field.region(threshold) if field else None
    yield ThresholdResult(settings=settings, scored=scored, pinned=pinned, threshold=threshold, region=region)


def _scored(settings: ClassificationSettings) -> Scored:
    sample, suggested = settings.sample(), settings.table().roles.positive
    sides = choose_sides(sample, settings.positive, suggested)
    if settings.score_column():
        # The invented test is ours, so it can look for either class. A user's scores are left as they are.
        scored = ready_scores(sample, sides, settings.data == "two-classes" and sides.places == (0,))
    else:
        scored = model_scores(sample, sides, settings.model_in_use(), settings.test_share, settings.seed)
    # Computed here, in the job, and not when first drawn.
    _ready = scored.ranking.auc, scored.ranking.average_precision, scored.span, scored.jitter
    return scored


def _threshold(settings: ClassificationSettings, scored: Scored) -> float:
    ranking = scored.ranking
    if settings.choose == "f1":
        return ranking.tidy(ranking.best_f1())
    if settings.choose == "cost":
        return ranking.tidy(ranking.cheapest(settings.miss_cost, settings.alarm_cost))
    return scored.usual_threshold if settings.threshold is None else settings.threshold
