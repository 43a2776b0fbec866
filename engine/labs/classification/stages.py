"""The parts of a classification run that moving the threshold does not change."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import contourpy
import numpy as np

from engine.arrays import Bools, Floats, Ints, Span, span_of, spread_out, stream
from engine.data.positive import Sides
from engine.data.sample import Sample, split
from engine.metrics.confusion import Matrix
from engine.metrics.ranking import Ranking
from engine.models import Fitted, Model, fit_classes
from engine.text import N_, rounded

MOST_DOTS = 1200
PAIRS = 2000
SCORE_KINDS = {"margin": N_("decision score"), "probability": N_("probability"), "other": N_("score")}


@dataclass(frozen=True, eq=False)
class Field:
    """A model's score all over the plane of two features."""

    spans: tuple[Span, Span]
    scores: Floats

    @cached_property
    def _contours(self) -> contourpy.ContourGenerator:
        x, y = (np.linspace(*span, len(self.scores)) for span in self.spans)
        return contourpy.contour_generator(
            x, y, self.scores, line_type="ChunkCombinedNan", fill_type="ChunkCombinedOffset"
        )

    def near(self, x: float, y: float) -> float:
        column, row = (
            round((value - low) / (high - low) * (len(self.scores) - 1))
            for value, (low, high) in zip((x, y), self.spans, strict=True)
        )
        return float(self.scores[row, column])

    def region(self, threshold: float) -> list[Floats]:
        """The outlines of where the score is at or above the threshold."""
        level = min(threshold - 1e-9, 1e300)
        filled: Any = self._contours.filled(level, np.inf)
        (points,), (offsets,) = filled
        return [] if points is None else np.split(points, offsets[1:-1])


@dataclass(frozen=True, eq=False)
class Scored:
    sample: Sample
    sides: Sides
    # The rows that are scored, whether each is positive, and its score.
    rows: Ints
    truth: Bools
    scores: Floats
    kind: str
    fitted: Fitted | None = None

    @cached_property
    def ranking(self) -> Ranking:
        return Ranking.of(self.truth, self.scores)

    @cached_property
    def span(self) -> Span:
        if self.kind == "probability":
            return -0.03, 1.03
        low, high = span_of(self.ranking.curve.thresholds, 0.03)
        # Whole numbers on both sides keep the axis still while the classes move.
        reach = float(np.ceil(max(-low, high)))
        return (-reach, reach) if self.kind == "margin" and 2 < reach < 10 and high - low > reach else (low, high)

    @cached_property
    def usual_threshold(self) -> float:
        if self.kind == "other":
            return self.ranking.tidy(float(np.median(self.scores)))
        return 0.5 if self.kind == "probability" else 0.0

    @cached_property
    def dots(self) -> Ints:
        """The cases to draw. Of very many, the classes keep their proportions unless one would vanish."""
        sides = np.flatnonzero(self.truth), np.flatnonzero(~self.truth)
        counts = (max(100, MOST_DOTS * len(side) // len(self.truth)) for side in sides)
        return np.concatenate([side[spread_out(len(side), count)] for side, count in zip(sides, counts, strict=True)])

    @cached_property
    def jitter(self) -> Floats:
        """Evenly spread heights, which hide fewer dots than random ones."""
        return np.asarray(np.arange(len(self.dots)) * 0.6180339887 % 1 - 0.5)

    @cached_property
    def field(self) -> Field | None:
        if len(self.sample.features) != 2 or not (self.fitted and self.fitted.scores):
            return None
        spans = span_of(self.sample.x[self.rows, 0]), span_of(self.sample.x[self.rows, 1])
        x, y = np.meshgrid(*(np.linspace(*span, 80) for span in spans))
        return Field(spans, self.fitted.scores(np.column_stack([x.ravel(), y.ravel()]))[:, 1].reshape(x.shape))

    def snapped(self, threshold: float) -> float:
        """A dragged threshold, held to the plot and rounded to what the eye can tell."""
        low, high = self.span
        step = 10.0 ** np.floor(np.log10((high - low) / 200))
        return rounded(round(min(max(threshold, low), high) / step) * step, 15)


@lru_cache(3)
def ready_scores(sample: Sample, sides: Sides, flipped: bool) -> Scored:
    scores = -sample.x[:, 0] if flipped else sample.x[:, 0]
    low, high = scores.min(), scores.max()
    kind = "probability" if 0 <= low <= high <= 1 else "margin" if low < 0 < high else "other"
    return Scored(sample, sides, np.arange(len(sample)), sides.truth(sample), scores, kind)


def _rows(sample: Sample, share: float, seed: int) -> tuple[Ints, Ints]:
    train, test = split(len(sample), share, seed)
    return train, test if len(test) else train


@lru_cache(4)
def model_scores(sample: Sample, sides: Sides, model: Model, share: float, seed: int) -> Scored:
    train, test = _rows(sample, share, seed)
    truth = sides.truth(sample)
    fitted = fit_classes(model, sample.x[train], truth[train].astype(float), 2)
    assert fitted.scores
    kind = "probability" if model.gives_probabilities else "margin"
    return Scored(sample, sides, test, truth[test], fitted.scores(sample.x[test])[:, 1], kind, fitted)


@dataclass(frozen=True, eq=False)
class Pairs:
    """Random pairs of one positive and one negative case."""

    positives: Ints
    negatives: Ints
    # 1 where the positive scores higher, a half for a tie.
    wins: Floats

    @cached_property
    def win_rates(self) -> Floats:
        return np.asarray(self.wins.cumsum() / np.arange(1, len(self.wins) + 1))


@lru_cache(2)
def draw_pairs(scored: Scored, seed: int) -> Pairs:
    positives = stream(seed, "positives").choice(np.flatnonzero(scored.truth), PAIRS)
    negatives = stream(seed, "negatives").choice(np.flatnonzero(~scored.truth), PAIRS)
    return Pairs(positives, negatives, (1 + np.sign(scored.scores[positives] - scored.scores[negatives])) / 2)


@dataclass(frozen=True, eq=False)
class AllClasses:
    sample: Sample
    actual: Floats
    predicted: Floats
    # Each class against the rest.
    rankings: list[Ranking]
    converged: bool

    def matrix(self, cases: int | None = None) -> Matrix:
        return Matrix.of(self.actual[:cases], self.predicted[:cases], len(self.sample.classes))


@lru_cache(2)
def all_classes(sample: Sample, model: Model, share: float, seed: int) -> AllClasses:
    train, test = _rows(sample, share, seed)
    fitted = fit_classes(model, sample.x[train], sample.y[train], len(sample.classes))
    assert fitted.scores
    actual, scores = sample.y[test], fitted.scores(sample.x[test])
    rankings = [Ranking.of(actual == place, column) for place, column in enumerate(scores.T)]
    return AllClasses(sample, actual, fitted.predict(sample.x[test]), rankings, fitted.converged)
