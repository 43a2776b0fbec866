"""ROC and precision-recall curves. Each class is sorted once; any threshold is then two binary searches."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from engine.arrays import Bools, Floats, Ints, Real, spread_out
from engine.metrics.confusion import Counts, Score
from engine.result import Undefined
from engine.text import _

MOST_POINTS = 1200


class Corners(NamedTuple):
    """One entry for each distinct score of a positive, rising. Only there can the curves turn upwards."""

    scores: Floats
    tp: Ints
    fp: Ints
    gained: Ints
    tied_negatives: Ints


@dataclass(frozen=True, eq=False)
class Curve:
    """Points for falling thresholds, from one above every score. A rate that does not exist is NaN."""

    thresholds: Floats
    tpr: Floats
    fpr: Floats
    precision: Floats
    f1: Floats

    def precision_steps(self) -> tuple[Floats, Floats]:
        """The staircase whose area is the average precision."""
        return np.repeat(self.tpr, 2)[1:-1], np.repeat(self.precision[1:], 2)


@dataclass(frozen=True, eq=False)
class Ranking:
    positives: Floats
    negatives: Floats

    @classmethod
    def of(cls, truth: Bools, scores: Floats) -> Self:
        positives, negatives = scores.compress(truth), scores.compress(~truth)
        positives.sort()
        negatives.sort()
        return cls(positives, negatives)

    @property
    def prevalence(self) -> float:
        return len(self.positives) / (len(self.positives) + len(self.negatives))

    def called(self, threshold: Real) -> tuple[Real, Real]:
        """True and false positives, where a score at or above the threshold is positive."""
        tp, fp = (len(side) - side.searchsorted(threshold) for side in (self.positives, self.negatives))
        return tp, fp

    def counts(self, threshold: float) -> Counts:
        tp, fp = map(int, self.called(threshold))
        return Counts(tp, fp, len(self.positives) - tp, len(self.negatives) - fp)

    @cached_property
    def corners(self) -> Corners:
        positives, negatives = self.positives, self.negatives
        firsts = np.flatnonzero(np.concatenate([[True], positives[1:] != positives[:-1]])[: len(positives)])
        scores = positives[firsts]
        below = negatives.searchsorted(scores)
        tied = np.zeros_like(below)
        if len(negatives):
            meets = np.flatnonzero(negatives.take(below, mode="clip") == scores)
            tied[meets] = negatives.searchsorted(scores[meets], "right") - below[meets]
        gained = np.diff(firsts, append=len(positives))
        return Corners(scores, len(positives) - firsts, len(negatives) - below, gained, tied)

    def lacking(self) -> Undefined | None:
        if not len(self.positives):
            return Undefined(_("There are no positive cases."))
        return None if len(self.negatives) else Undefined(_("There are no negative cases."))

    @cached_property
    def auc(self) -> Score:
        """The share of positive-negative pairs in the right order. A tie counts one half."""
        if reason := self.lacking():
            return reason
        corners, pairs = self.corners, len(self.positives) * len(self.negatives)
        lost = 2 * int(corners.gained @ corners.fp) - int(corners.gained @ corners.tied_negatives)
        return (2 * pairs - lost) / (2 * pairs)

    @cached_property
    def average_precision(self) -> Score:
        if not len(self.positives):
            return Undefined(_("There are no positive cases."))
        corners = self.corners
        return float(corners.gained @ (corners.tp / (corners.tp + corners.fp))) / len(self.positives)

    @cached_property
    def curve(self) -> Curve:
        """Every distinct score, or of very many an even choice with the steep start kept dense."""
        chosen = []
        for side in (self.positives, self.negatives):
            if len(side):
                top = len(side) - np.geomspace(1, len(side), MOST_POINTS // 12).astype(np.intp)
                chosen += [side[spread_out(len(side), MOST_POINTS // 2)], side[top]]
        levels = np.unique(np.concatenate(chosen))
        step = float(np.ptp(levels)) / 50 or abs(float(levels[-1])) / 10 or 1.0
        thresholds = np.append(levels, max(levels[-1] + step, np.nextafter(levels[-1], np.inf)))[::-1]
        tp, fp = self.called(thresholds)
        count = len(self.positives)
        with np.errstate(invalid="ignore"):
            return Curve(thresholds, tp / count, fp / len(self.negatives), tp / (tp + fp), 2 * tp / (tp + fp + count))

    def tidy(self, threshold: float) -> float:
        """The roundest threshold that sorts every case as this one does."""
        above_all, top = self.curve.thresholds[:2].tolist()
        lows, highs = [float(self.curve.thresholds[-1]) - (above_all - top)], [above_all]
        for side in (self.positives, self.negatives):
            place = int(side.searchsorted(threshold))
            lows += side[:place][-1:].tolist()
            highs += side[place:][:1].tolist()
        low, high = max(lows), min(highs)
        first = -math.ceil(math.log10(max(abs(low), abs(high), 1e-300)))
        roundings = (round((low + high) / 2, digits) for digits in range(first, first + 18))
        return next((value + 0.0 for value in roundings if low < value <= high), threshold)

    def best_f1(self) -> float:
        corners = self.corners
        if not len(corners.scores):
            return float(self.curve.thresholds[0])
        return float(corners.scores[(corners.tp / (corners.tp + corners.fp + len(self.positives))).argmax()])

    def cost(self, threshold: Real, miss: float, alarm: float) -> Real:
        tp, fp = self.called(threshold)
        return miss * (len(self.positives) - tp) + alarm * fp

    def cheapest(self, miss: float, alarm: float) -> float:
        corners = self.corners
        costs = np.append(alarm * corners.fp - miss * corners.tp, 0)
        return float(np.append(corners.scores, self.curve.thresholds[0])[costs.argmin()])
