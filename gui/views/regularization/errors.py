"""How well it fits: the error against alpha or the degree, and the fit itself."""

import numpy as np
from PySide6.QtCore import QPointF

from engine.arrays import spread_out
from engine.data.sample import Sample
from engine.labs.regularization.result import Fit, PlainResult, RegularizationResult
from engine.text import N_, _, short
from gui import theme
from gui.plots.canvas import Canvas
from gui.plots.legend import Key
from gui.plots.plot import Plot
from gui.plots.pointer import Drag
from gui.plots.scale import Scale, log_or_linear
from gui.plots.scatter import ScatterPlot, split_keys
from gui.views.regularization.paths import AlphaPlot


class AlphaErrors(AlphaPlot):
    about = N_("The error at every strength of the penalty. Cross-validation uses the training rows alone.")
    margins, has_grid = (7, 18), True

    def title(self) -> str:
        return _("Mean squared error")

    def legend(self) -> list[Key]:
        return [
            *split_keys(self.solution.test is not None),
            Key(_("CV ± 1 s.e."), self.look.muted, "dash"),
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
    about = N_("Training error can only fall as the degree rises, while held-out error can soar.")
    animated, has_grid, margins = False, True, (24, 18)

    def grips(self) -> list[QPointF]:
        return [self.grip_on(self.result.problem.degree)]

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
    about = N_("The fitted curve over the training rows and the held-out rows.")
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
    about = N_("A perfect model would put every row on the dashed line.")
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
