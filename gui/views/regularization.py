"""Regularization: the paths, the errors, the fit and the weights, all tied to one alpha."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from engine.arrays import Floats, span_of, spread_out
from engine.data.sample import Sample
from engine.labs.regularization.result import Fit, PathResult, PlainResult, RegularizationResult, Solution
from engine.labs.regularization.settings import PENALTIES
from engine.text import _, number, rounded, short
from gui import theme
from gui.plots.canvas import Canvas, elided, text_width
from gui.plots.labels import spread_apart
from gui.plots.panel import Drag, Frame, Key
from gui.plots.plot import Plot
from gui.plots.scale import Scale, log_or_linear
from gui.plots.scatter import ScatterPlot, split_keys
from gui.plots.view import Tile, beside, stacked

MOST_NAMED = 12


def weight_colour(place: int, count: int) -> str:
    """Along a ramp, since the colours of training and held-out rows are taken."""
    stops = theme.current().weights
    share = (len(stops) - 1) * place / max(count - 1, 1)
    first = min(int(share), len(stops) - 2)
    return theme.blend(stops[first], stops[first + 1], share - first)


def weight_scale(weights: Floats, usual: float) -> Scale:
    """Logarithmic on both sides of zero where a few weights dwarf the rest."""
    low, high = min(float(weights.min()), 0), max(float(weights.max()), 0)
    if max(-low, high) <= 6 * usual or not usual:
        return Scale(span_of(np.array([low, high]), 0.07), _("weight"))
    knee = max(rounded(usual / 3, 1), max(-low, high) / 1e12)
    # Half decades hold the axis still while the degree changes.
    low, high = (10 ** (math.ceil(2 * math.log10(1.2 * abs(end) + knee)) / 2) for end in (low, high))
    return Scale((-low, high), _("weight (log scale)"), "signed-log", knee)


class AlphaPlot(Plot[PathResult]):
    animated = False

    @property
    def solution(self) -> Solution:
        return self.result.solution

    def alpha_scale(self) -> Scale:
        return Scale(self.solution.path.penalty.span(), _("alpha: the penalty grows to the right"), "log")

    def drag_at(self, point: QPointF) -> Drag | None:
        return self._set_alpha

    def _set_alpha(self, point: QPointF) -> None:
        self.desk.edits.drag({"alpha": rounded(self.value_at(point)[0], 2)})


class Paths(AlphaPlot):
    margins = (24, 18)

    def title(self) -> str:
        return _("{penalty}: the path of each weight").format(penalty=_(PENALTIES[self.solution.path.name]))

    def legend(self) -> list[Key]:
        if not self.solution.path.events:
            return []
        return [Key(_("enters"), self.look.muted, "left"), Key(_("leaves"), self.look.muted, "cross")]

    def scales(self) -> tuple[Scale, Scale]:
        path = self.solution.path
        return self.alpha_scale(), weight_scale(path.weights, path.problem.design.usual_weight)

    def backdrop_key(self) -> object:
        return self.solution.path

    def draw_backdrop(self, canvas: Canvas) -> None:
        path, count = self.solution.path, len(self.solution.weights)
        self.level(canvas, 0, canvas.look.faint)
        x, heights = self.px(path.alphas), self.py(path.weights)
        is_moving = path.weights != 0
        is_moving[:-1] |= is_moving[1:].copy()
        for place in range(count):
            part = is_moving[:-1, place]
            y = heights[:, place]
            canvas.segments(
                x[:-1][part],
                y[:-1][part],
                x[1:][part],
                y[1:][part],
                weight_colour(place, count),
                1.7 if count <= 40 else 1,
            )
        for enters, shape in ((True, "left"), (False, "cross")):
            alphas = [event.alpha for event in path.events if event.enters == enters]
            canvas.dots(*self.pixels(alphas, 0), canvas.look.muted, 6, shape)

    def draw_labels(self, canvas: Canvas) -> None:
        solution, names = self.solution, self.result.problem.names
        lit = self.desk.lit.get("weight")
        if lit is not None and lit < len(names):
            with canvas.clipped(self.area):
                canvas.line(
                    *self.pixels(solution.path.alphas, solution.path.weights[:, lit]), weight_colour(lit, len(names)), 4
                )
        self.draw_slider_line(canvas, solution.alpha, _("α {alpha}").format(alpha=short(solution.alpha)))
        most = min(MOST_NAMED, int(self.area.height() // 22))
        kept = [int(place) for place in np.argsort(-np.abs(solution.weights))[:most] if solution.weights[place]]
        spots = [self.within(self.point(solution.alpha, solution.weights[place])) for place in kept]
        heights = spread_apart([spot.y() for spot in spots], 16, self.area.top() + 8, self.area.bottom() - 8)
        for place, spot, height in zip(kept, spots, heights, strict=True):
            colour, name = weight_colour(place, len(names)), elided(names[place], 120, bold=True)
            width = text_width(name, bold=True) + 6
            left = spot.x() + 12 if spot.x() + 12 + width < self.area.right() else spot.x() - 12 - width
            canvas.box(QRectF(left, height - 8, width, 16), theme.tint(canvas.look.card, 0.85))
            canvas.stroke(spot, QPointF(left if left > spot.x() else left + width, height), colour)
            canvas.text(left + 3, height, name, bold=True)
            canvas.marker(spot, colour, 9)

    def _weight_near(self, point: QPointF) -> tuple[int, float, float] | None:
        path = self.solution.path
        row = int(np.abs(self.px(path.alphas) - point.x()).argmin())
        gaps = np.where(path.weights[row] != 0, np.abs(self.py(path.weights[row]) - point.y()), np.inf)
        place = int(gaps.argmin())
        return (place, path.alphas[row], path.weights[row, place]) if gaps[place] < 12 else None

    def hovered(self, point: QPointF | None) -> None:
        near = point and self._weight_near(point)
        self.light("weight", near[0] if near else None)

    def hint_at(self, point: QPointF) -> str:
        names, events = self.result.problem.names, self.solution.path.events
        if events:
            place, distance = self.nearest(point, np.array([event.alpha for event in events]), np.zeros(len(events)))
            if distance < 6:
                event = events[place]
                message = (
                    _("{name} enters as α falls below {alpha}")
                    if event.enters
                    else _("{name} leaves as α falls below {alpha}")
                )
                return message.format(name=names[event.weight], alpha=short(event.alpha))
        if near := self._weight_near(point):
            return _("{name}: {weight} at α {alpha}").format(
                name=names[near[0]], weight=short(near[2]), alpha=short(near[1], 2)
            )
        return ""


class RivalPaths(Paths):
    @property
    def solution(self) -> Solution:
        assert self.result.rival
        return self.result.rival

    def _set_alpha(self, point: QPointF) -> None:
        self.desk.edits.drag({"alpha": self.result.alpha_matching(self.value_at(point)[0])})


class AlphaErrors(AlphaPlot):
    margins, has_grid = (7, 18), True

    def title(self) -> str:
        return _("Mean squared error")

    def legend(self) -> list[Key]:
        return [
            *split_keys(self.solution.test is not None),
            Key(_("cross-validated ± 1 s.e."), self.look.muted, "dash"),
        ]

    def scales(self) -> tuple[Scale, Scale]:
        return self.alpha_scale(), log_or_linear(*self.solution.path.error_span, _("MSE"))

    def backdrop_key(self) -> object:
        return self.solution.path, self.result.validation

    def draw_backdrop(self, canvas: Canvas) -> None:
        path, look = self.solution.path, canvas.look
        if found := self.result.validation:
            band = np.concatenate([found.mean - found.standard_error, (found.mean + found.standard_error)[::-1]])
            x, y = self.pixels(np.concatenate([found.alphas, found.alphas[::-1]]), band)
            canvas.fill(x, np.clip(y, -1e4, 1e4), theme.tint(look.faint, 0.22))
            canvas.line(*self.pixels(found.alphas, found.mean), look.muted, 1.5, "dash")
            for alpha, name, lift in ((found.best, _("best"), -13), (found.one_se, _("1 s.e."), 13)):
                spot = self.point(alpha, float(np.interp(alpha, found.alphas, found.mean)))
                canvas.marker(spot, look.muted, 8, "diamond")
                canvas.text(
                    min(max(spot.x(), self.area.left() + 18), self.area.right() - 18),
                    spot.y() + lift,
                    name,
                    look.muted,
                    12,
                    align=0.5,
                )
        canvas.line(*self.pixels(path.alphas, path.train_mse), look.train, 2.2)
        if path.test_mse is not None:
            canvas.line(*self.pixels(path.alphas, path.test_mse), look.held, 2.2)

    def draw_labels(self, canvas: Canvas) -> None:
        self.draw_slider_line(canvas, self.solution.alpha)
        _mark_errors(self, canvas, self.solution.alpha, self.solution)

    def hint_at(self, point: QPointF) -> str:
        alpha, mse = self.value_at(point)
        return (
            _("α {alpha} · MSE {mse}").format(alpha=short(alpha, 2), mse=short(mse))
            if self.area.contains(point)
            else ""
        )


def _mark_errors(plot: "AlphaErrors | DegreeErrors", canvas: Canvas, x: float, fit: Fit) -> None:
    for errors, key in zip((fit.train, fit.test), split_keys(), strict=True):
        if errors:
            canvas.marker(plot.within(plot.point(x, errors.mse)), key.colour, 11, key.mark)


class DegreeErrors(Plot[PlainResult]):
    animated, has_grid, margins = False, True, (24, 18)

    def title(self) -> str:
        return _("Error against degree, with no penalty")

    def legend(self) -> list[Key]:
        return split_keys(self.result.test_mse is not None)

    def scales(self) -> tuple[Scale, Scale]:
        train, test = self.result.train_mse, self.result.test_mse
        high = max(train.max(), 0 if test is None else min(test.max(), 1e9 * train.max()))
        low = max(min(train.min(), np.inf if test is None else test.min()), 1e-6 * train.max())
        return Scale((0.5, len(train) + 0.5), _("degree"), "whole"), log_or_linear(low, high, _("MSE"))

    def draw_marks(self, canvas: Canvas) -> None:
        for errors, key in zip((self.result.train_mse, self.result.test_mse), split_keys(), strict=True):
            if errors is not None:
                x, y = self.pixels(np.arange(len(errors)) + 1, errors)
                canvas.line(x, y, key.colour, 2.2)
                canvas.dots(x, y, key.colour, 6, key.mark)

    def draw_labels(self, canvas: Canvas) -> None:
        degree = self.result.problem.degree
        self.draw_slider_line(canvas, degree, _("degree {degree}").format(degree=degree))
        _mark_errors(self, canvas, degree, self.result.solution)

    def drag_at(self, point: QPointF) -> Drag | None:
        top = len(self.result.train_mse)
        return lambda to: self.desk.edits.drag({"degree": min(max(round(self.value_at(to)[0]), 1), top)})


class Curve(ScatterPlot[RegularizationResult]):
    animated = False

    def sample(self) -> Sample:
        return self.result.problem.sample

    def title(self) -> str:
        return _("The fit")

    def legend(self) -> list[Key]:
        return split_keys(self.result.solution.test is not None)

    def backdrop_key(self) -> object:
        return self.sample(), self.result.settings.test_share, self.result.settings.seed

    def draw_backdrop(self, canvas: Canvas) -> None:
        self.draw_rows(canvas, self.sample(), self.result.problem.train, "train")
        self.draw_rows(canvas, self.sample(), self.result.problem.test, "held")

    def draw_marks(self, canvas: Canvas) -> None:
        canvas.line(*self.pixels(self.sample().curve_x, self.result.solution.curve), canvas.look.ink, 2.4)


class Predictions(Plot[RegularizationResult]):
    animated = False

    def title(self) -> str:
        return _("Predicted against actual")

    def legend(self) -> list[Key]:
        return split_keys(self.result.solution.test is not None)

    def scales(self) -> tuple[Scale, Scale]:
        sample = self.result.problem.sample
        return Scale(sample.spans[1], sample.target), Scale(sample.spans[1], _("predicted"))

    def draw_marks(self, canvas: Canvas) -> None:
        fit, look = self.result.solution, canvas.look
        canvas.stroke(self.area.bottomLeft(), self.area.topRight(), look.muted, 1, "dash")
        for errors, colour, shape in (
            (fit.train, theme.tint(look.train, 0.5), "circle"),
            (fit.test, look.held, "triangle"),
        ):
            if errors:
                rows = spread_out(len(errors.y), 750)
                canvas.dots(*self.pixels(errors.y[rows], errors.predicted[rows]), colour, 5, shape)


class Weights(Plot[RegularizationResult]):
    animated = False

    @property
    def fit(self) -> Fit:
        return self.result.solution

    def title(self) -> str:
        return _("{kept} of {all} weights are not zero").format(kept=self.fit.nonzero, all=len(self.fit.weights))

    def scales(self) -> tuple[Scale, Scale]:
        names, fit = self.result.problem.names, self.fit
        room = (self.body.width() - 70) / len(names)
        longest = min(70, max(text_width(name, 12) for name in names[-20:])) + 3
        stride = max(1, int(np.ceil(longest / room)))
        ticks = tuple((place, elided(names[place], stride * room - 2, 12)) for place in range(0, len(names), stride))
        weights = fit.path.weights if isinstance(fit, Solution) else fit.weights
        return Scale((-0.6, len(names) - 0.4), fixed_ticks=ticks), weight_scale(
            weights, self.result.problem.design.usual_weight
        )

    def draw_marks(self, canvas: Canvas) -> None:
        weights, zero = self.fit.weights, self.py(0.0)
        self.level(canvas, 0, canvas.look.faint)
        half = min(14.0, max(0.5, 0.36 * self.area.width() / len(weights)))
        x, y = self.pixels(np.arange(len(weights)), weights)
        for place in weights.nonzero()[0].tolist():
            height = min(max(abs(y[place] - zero), 1.5), 9e3)
            bar = QRectF(x[place] - half, zero - height * (weights[place] > 0), 2 * half, height)
            is_lit = place == self.desk.lit.get("weight")
            canvas.box(bar, weight_colour(place, len(weights)), canvas.look.ink if is_lit else "", width=2)
        canvas.dots(x[weights == 0], zero, canvas.look.card, min(7, 2 * half + 1), edge=canvas.look.muted)

    def legend(self) -> list[Key]:
        return [Key(_("○ exactly zero"), "", "none")] if self.fit.nonzero < len(self.fit.weights) else []

    def _place_at(self, point: QPointF) -> int:
        return min(max(round(self.value_at(point)[0]), 0), len(self.fit.weights) - 1)

    def hovered(self, point: QPointF | None) -> None:
        self.light("weight", None if point is None else self._place_at(point))

    def hint_at(self, point: QPointF) -> str:
        place = self._place_at(point)
        return f"{self.result.problem.names[place]}: {number(self.fit.weights[place])}"


class RivalWeights(Weights):
    @property
    def fit(self) -> Fit:
        assert isinstance(self.result, PathResult) and self.result.rival
        return self.result.rival


class Geometry(Plot[PathResult]):
    animated = False

    def title(self) -> str:
        return _("Two weights")

    def legend(self) -> list[Key]:
        return [Key(_("equal training error"), self.look.train), Key(_("equal penalty"), self.look.ink)]

    def has_equal_axes(self) -> bool:
        return True

    def scales(self) -> tuple[Scale, Scale]:
        assert self.result.geometry
        free = self.result.geometry.unpenalized
        reach = float(np.abs(free).max()) or 1.0
        x, y = (
            Scale((min(0, end) - 0.62 * reach, max(0, end) + 0.62 * reach), _("weight of {name}").format(name=name))
            for end, name in zip(free.tolist(), self.result.problem.names, strict=True)
        )
        return x, y

    def backdrop_key(self) -> object:
        return self.result.solution.path

    def draw_backdrop(self, canvas: Canvas) -> None:
        assert self.result.geometry
        look = canvas.look
        self.level(canvas, 0, look.faint)
        self.upright(canvas, 0, look.faint)
        for ring in self.result.geometry.rings:
            canvas.line(*self.pixels(*ring.T), theme.blend(look.card, look.train, 0.3), 1)
        canvas.line(*self.pixels(*self.result.solution.path.weights.T), look.muted, 1.4, "dot")

    def draw_marks(self, canvas: Canvas) -> None:
        geometry = self.result.geometry
        assert geometry
        border, look = self.pixels(*geometry.border.T), canvas.look
        canvas.fill(*border, theme.tint(look.ink, 0.08))
        canvas.line(*border, look.ink, 2.2)
        canvas.line(*self.pixels(*geometry.touching.T), look.train, 2.4)
        free = self.point(*geometry.unpenalized)
        canvas.marker(free, look.train, 12, "plus", edge="")
        canvas.text(free.x() + 12, free.y() - 10, _("no penalty"))
        canvas.handle(self.point(*self.result.solution.weights))

    def drag_at(self, point: QPointF) -> Drag | None:
        path = self.result.solution.path
        return lambda to: self.desk.edits.drag({"alpha": rounded(path.alphas[self.nearest(to, *path.weights.T)[0]], 3)})


def arrange(frame: Frame[RegularizationResult]) -> Tile:
    result = frame.result
    fit = stacked((56, Curve if result.problem.has_curve else Predictions), (44, Weights))
    if not isinstance(result, PathResult):
        return beside((50, DegreeErrors), (50, fit))
    if result.rival:
        return beside((1, stacked((58, Paths), (42, Weights))), (1, stacked((58, RivalPaths), (42, RivalWeights))))
    paths = stacked((56, Paths), (44, AlphaErrors))
    return beside((52, Geometry), (48, paths)) if result.geometry else beside((56, paths), (44, fit))
