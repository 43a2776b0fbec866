"""A fit and its errors."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.arrays import Bools, Floats, Real, Span, span_of
from engine.data.sample import Sample
from engine.labs.regression.settings import RegressionSettings
from engine.linear.design import power_names
from engine.linear.least_squares import rank_note
from engine.metrics.regression import Errors
from engine.result import Columns, Readout, Result, Timeline, Undefined
from engine.settings import Offer
from engine.text import _, number, rounded

SCORES = ("mae", "mse", "rmse", "r2")


@dataclass(frozen=True, eq=False)
class Judged:
    intercept: float
    weights: Floats
    # For every point, and along `curve_x` if there is one feature.
    predicted: Floats
    curve: Floats | None
    train: Errors
    test: Errors | None

    def line_at(self, x: Real) -> Real:
        """For a straight line in one feature."""
        return float(self.weights[0]) * x + self.intercept


@dataclass(frozen=True, eq=False, kw_only=True)
class RegressionResult(Result):
    settings: RegressionSettings
    original: Sample
    # With the user's edits. Its `rows` are the numbers that the edits refer to.
    points: Sample
    is_held: Bools
    best: Judged
    own: Judged | None
    rank: int

    @property
    def judged(self) -> Judged:
        return self.own or self.best

    @property
    def has_curve(self) -> bool:
        return self.best.curve is not None

    @property
    def across(self) -> Floats:
        """What the points are plotted against: the feature, or of several the prediction."""
        return self.points.x[:, 0] if self.has_curve else self.best.predicted

    @property
    def ends_high(self) -> bool:
        """Whether the fit leaves the lower right corner free."""
        return self.best.curve is not None and bool(self.best.curve[-1] >= self.best.train.mean)

    @cached_property
    def residuals(self) -> Floats:
        return self.points.y - self.judged.predicted

    def gaps(self, total: str) -> tuple[Floats, Floats]:
        """The two ends of each distance that "sst", "ssr" or "sse" squares."""
        y, predicted = self.points.y, self.judged.predicted
        mean = np.broadcast_to(self.judged.train.mean, y.shape)
        return {"sst": (y, mean), "ssr": (predicted, mean), "sse": (y, predicted)}[total]

    @cached_property
    def spans(self) -> tuple[Span, Span]:
        """Roomy around a few points, so that there is somewhere to drag them to."""
        room = 0.45 if len(self.original) <= 40 else 0.08
        base = self.original.x[:, 0] if self.has_curve else self.original.y
        (left, right), (bottom, top) = span_of(base, min(room, 0.15)), span_of(self.original.y, room)
        x, y = (self.across if self.has_curve else base), self.points.y
        return (min(left, x.min()), max(right, x.max())), (min(bottom, y.min()), max(top, y.max()))

    @property
    def next_row(self) -> int:
        return max([len(self.original), *(row + 1 for row in self.settings.moves())])

    def line_through(self, first: tuple[float, float], second: tuple[float, float]) -> tuple[float, float]:
        return self.line_with_slope(rounded((second[1] - first[1]) / (second[0] - first[0]), 4), first)

    def line_with_slope(self, slope: float, point: tuple[float, float]) -> tuple[float, float]:
        bottom, top = self.spans[1]
        return slope, round(point[1] - slope * point[0], 3 - math.floor(math.log10(top - bottom)))

    def readouts(self) -> dict[str, Readout]:
        judged, none = self.judged, Undefined(_("No rows are held out."))
        readouts: dict[str, Readout] = {
            "rows": len(self.points),
            "intercept": judged.intercept,
            "weights": judged.weights.tolist(),
        }
        readouts |= {f"train_{name}": getattr(judged.train, name) for name in SCORES}
        readouts |= {f"test_{name}": getattr(judged.test, name) if judged.test else none for name in SCORES}
        readouts["ssr_share"] = judged.train.ssr / judged.train.sst if judged.train.sst else judged.train.r2
        return readouts | {"sst": judged.train.sst, "ssr": judged.train.ssr, "sse": judged.train.sse}

    def warm_up(self) -> None:
        _ready = self.notes(), self.readouts(), self.spans, self.residuals

    def item_names(self, readout: str) -> tuple[str, ...]:
        return power_names(self.points.features, 1 if self.own else self.settings.degree)

    def table(self) -> Columns:
        points, predicted = self.points, self.judged.predicted
        return [
            *zip(points.features, points.x.T, strict=True),
            (points.target, points.y),
            (_("predicted"), predicted),
            (_("residual"), self.residuals),
            (_("role"), np.array([_("training"), _("held out")])[self.is_held.astype(np.intp)]),
        ]

    def notes(self) -> list[str]:
        notes, edits = self.points.described(), len(self.settings.moves()) + len(self.settings.removed)
        if edits:
            notes.insert(1, _("Points added, moved or deleted by hand: {count}.").format(count=edits))
        if self.rank < len(self.best.weights) - len(self.points.constant_features) * self.settings.degree:
            notes.insert(1, rank_note(self.rank))
        return notes

    def takeaway(self, at: float) -> str:
        train = self.judged.train
        if self.settings.show == "sums":
            return self._about_sums(train)
        if self.own:
            name, yours, best = (
                ("MAE", train.mae, self.best.train.mae)
                if self.settings.show == "sticks"
                else ("MSE", train.mse, self.best.train.mse)
            )
            message = _("Your line has a training {metric} of {yours}; the fitted model has {best}.")
            return message.format(metric=name, yours=number(yours), best=number(best))
        test = self.judged.test
        if train.sse <= 1e-20 * train.sst or not train.sse:
            return _("The fit passes through every training point.")
        if self.settings.show == "sticks":
            sentence = _("The blue sticks have a mean length of {mae}: the training MAE.").format(
                mae=number(train.mae, 3)
            )
            held = [_("Held out, it is {mae}.").format(mae=number(test.mae, 3))] if test else []
            return " ".join([sentence, *held])
        worst = float(np.abs(train.residuals).max())
        share = 100 * worst * worst / train.sse
        message = _("The blue squares have a mean area of {mse}: the training MSE. The largest gives {share} % of it.")
        return message.format(mse=number(train.mse, 3), share=number(share, 2))

    @staticmethod
    def _about_sums(train: Errors) -> str:
        if isinstance(train.r2, Undefined):
            return train.r2.reason
        values = {"r2": number(round(train.r2, 12), 3), "share": number(round(train.ssr / train.sst, 12), 3)}
        if train.adds_up:
            return _("Here SSR and SSE add up to SST, so R² = 1 − SSE/SST = SSR/SST = {r2}.").format(**values)
        if train.r2 < 0:
            return _("SSE is larger than SST: this predicts worse than the mean does, and R² is {r2}.").format(**values)
        return _("This is not least squares, and the sums do not add up: R² is {r2}, while SSR/SST is {share}.").format(
            **values
        )

    def timeline(self) -> Timeline:
        return Timeline(
            max(self.settings.degree, 12 if self.has_curve else 3),
            8,
            lambda at: _("degree {degree}").format(degree=int(at)),
            edit_for=lambda at: {"degree": int(at)},
            place=self.settings.degree,
        )

    def offers(self) -> dict[str, Offer]:
        if not self.has_curve:
            return {"own": Offer(is_unused=True)}
        return {"line": Offer((float(self.own.weights[0]), self.own.intercept))} if self.own else {}
