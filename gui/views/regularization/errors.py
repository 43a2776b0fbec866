"""How well it fits: the error against alpha or the degree, and the fit itself."""

import numpy as np
from PySide6.QtCore import QPointF

from engine.data.sample import Sample
from engine.labs.regularization.result import Fit, PlainResult, RegularizationResult
from engine.text import N_, _, short
from gui import theme
from gui.plots.canvas import Canvas
from gui.plots.legend import Key
from gui.plots.plot import Plot
from gui.plots.pointer import Drag
from gui.plots.scale import Scale, log_or_linear
from gui.plots.scatter import PredictionPlot, ScatterPlot, split_keys
from gui.views.regularization.paths import AlphaPlot


class AlphaErrors(AlphaPlot):
    about = N_("The error at every strength of the penalty. Cross-validation uses the training rows alone.")
    margins, has_grid, is_answer = (7, 18), True, True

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
            x, y = self.pixels(*found.band)
            canvas.fill(x, np.clip(y, -1e4, 1e4), theme.tint(look.faint, 0.22))
            canvas.line(*self.pixels(found.alphas, found.mean), look.muted, 1.5, "dash")
        lines = [self.pixels(path.alphas, errors) for errors in (path.train_mse, path.test_mse) if errors is not None]
        for line, key in zip(lines, split_keys(), strict=False):
            canvas.line(*line, key.colour, 2.2)

    def draw_labels(self, canvas: Canvas) -> None:
        self.draw_slider_line(canvas, self.solution.alpha)
        if found := self.result.validation:
            for line, (name, alpha) in enumerate([(_("best"), found.best), (_("1 s.e."), found.one_se)]):
                spot = self.within(self.point(alpha, found.mean_at(alpha)))
                top = QPointF(spot.x(), self.area.top() + 8 + 18 * line)
                canvas.stroke(top, spot, canvas.look.muted, 1, "dot")
                canvas.marker(spot, canvas.look.ink, 8, "diamond")
                is_cursor_next = 0 < self.px(self.solution.alpha) - top.x() < 80 < top.x() - self.area.left()
                side = int(is_cursor_next or top.x() > self.area.right() - 80)
                canvas.label(top.x() + 5 - 10 * side, top.y(), name, size=12, align=side)
        _mark_errors(self, canvas, self.solution.alpha, self.solution)

    def hint_for(self, x: float, y: float) -> str:
        return _("α {alpha} · MSE {mse}").format(alpha=short(x, 2), mse=short(y))


def _mark_errors(plot: "AlphaErrors | DegreeErrors", canvas: Canvas, x: float, fit: Fit) -> None:
    for errors, key in zip((fit.train, fit.test), split_keys(), strict=True):
        if errors:
            canvas.marker(plot.within(plot.point(x, errors.mse)), key.colour, 11, key.mark)


class DegreeErrors(Plot[PlainResult]):
    about = N_("Training error can only fall as the degree rises, while held-out error can soar.")
    animated, has_grid, margins, is_answer = False, True, (24, 18), True

    def grips(self) -> list[QPointF]:
        return [self.grip_on(self.result.problem.degree)]

    def title(self) -> str:
        return _("Error against degree, with no penalty")

    def legend(self) -> list[Key]:
        return split_keys(self.result.test_mse is not None)

    def scales(self) -> tuple[Scale, Scale]:
        degrees = Scale((0.5, len(self.result.train_mse) + 0.5), _("degree"), "whole")
        return degrees, log_or_linear(*self.result.error_span, _("MSE"))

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


class Predictions(PredictionPlot[RegularizationResult]):
    animated = False

    def sample(self) -> Sample:
        return self.result.problem.sample

    def title(self) -> str:
        return _("Predicted against actual")

    def legend(self) -> list[Key]:
        return split_keys(self.result.solution.test is not None)

    def draw_marks(self, canvas: Canvas) -> None:
        super().draw_marks(canvas)
        fit = self.result.solution
        for errors in filter(None, (fit.train, fit.test)):
            self.draw_predictions(canvas, errors.y, errors.predicted, is_held=errors is fit.test)
