"""The confusion matrix, and what is read from it."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from engine.arrays import Floats, Ints
from engine.result import Undefined
from engine.text import _

Score = float | Undefined


def _ratio(above: float, below: float, reason: str) -> Score:
    return above / below if below else Undefined(reason)


def mean_of(scores: list[Score], weights: list[int] | None = None) -> Score:
    """Undefined if any part that counts is."""
    counted = [(score, weight) for score, weight in zip(scores, weights or [1] * len(scores), strict=True) if weight]
    total = 0.0
    for score, weight in counted:
        if isinstance(score, Undefined):
            return score
        total += score * weight
    return total / sum(weight for _score, weight in counted)


@dataclass(frozen=True)
class Counts:
    tp: int
    fp: int
    fn: int
    tn: int

    @property
    def total(self) -> int:
        return self.tp + self.fp + self.fn + self.tn

    @property
    def matrix(self) -> "Matrix":
        """The negative class comes first."""
        return Matrix(np.array([[self.tn, self.fp], [self.fn, self.tp]]))

    @property
    def precision(self) -> Score:
        return _ratio(self.tp, self.tp + self.fp, _("No case is predicted positive."))

    @property
    def recall(self) -> Score:
        return _ratio(self.tp, self.tp + self.fn, _("There are no positive cases."))

    @property
    def specificity(self) -> Score:
        return _ratio(self.tn, self.tn + self.fp, _("There are no negative cases."))

    @property
    def fpr(self) -> Score:
        return _ratio(self.fp, self.fp + self.tn, _("There are no negative cases."))

    @property
    def accuracy(self) -> float:
        return (self.tp + self.tn) / self.total

    @property
    def f1(self) -> Score:
        return _ratio(2 * self.tp, 2 * self.tp + self.fp + self.fn, _("No case is positive, or predicted so."))

    @property
    def balanced_accuracy(self) -> Score:
        return mean_of([self.recall, self.specificity])

    @property
    def mcc_scale(self) -> float:
        return math.sqrt((self.tp + self.fp) * (self.tp + self.fn) * (self.tn + self.fp) * (self.tn + self.fn))

    @property
    def mcc(self) -> Score:
        reason = _("A row or a column of the matrix is empty.")
        return _ratio(self.tp * self.tn - self.fp * self.fn, self.mcc_scale, reason)


@dataclass(frozen=True, eq=False)
class Matrix:
    """Rows are the actual classes and columns the predicted ones."""

    cells: Ints

    @classmethod
    def of(cls, actual: Floats, predicted: Floats, classes: int) -> Self:
        places = actual.astype(np.intp) * classes + predicted.astype(np.intp)
        return cls(np.bincount(places, minlength=classes * classes).reshape(classes, classes))

    @property
    def support(self) -> list[int]:
        return list(self.cells.sum(axis=1).tolist())

    @property
    def accuracy(self) -> float:
        return float(self.cells.trace() / self.cells.sum())

    def per_class(self) -> list[Counts]:
        """Each class against the rest."""
        total, called = int(self.cells.sum()), self.cells.sum(axis=0).tolist()
        return [
            Counts(hits, predicted - hits, actual - hits, total - predicted - actual + hits)
            for hits, predicted, actual in zip(self.cells.diagonal().tolist(), called, self.support, strict=True)
        ]

    def macro(self, metric: str) -> Score:
        return mean_of([getattr(counts, metric) for counts in self.per_class()])

    def weighted(self, metric: str) -> Score:
        return mean_of([getattr(counts, metric) for counts in self.per_class()], self.support)

    def shares(self, within: str) -> Floats:
        """Each cell over its actual or its predicted class. NaN where that class is empty."""
        totals = self.cells.sum(axis=1 if within == "actual" else 0, keepdims=True)
        return np.asarray(self.cells / np.where(totals > 0, totals, np.nan))
