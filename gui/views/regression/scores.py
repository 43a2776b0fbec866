"""What the errors add up to."""

from typing import ClassVar

from PySide6.QtCore import QPointF, QRectF

from engine.arrays import spread_out
from engine.labs.regression.result import RegressionResult
from engine.metrics.regression import Errors
from engine.result import Undefined
from engine.text import N_, _, number, short
from gui import theme
from gui.plots.canvas import Canvas
from gui.plots.formula import draw_formula, draw_fraction
from gui.plots.panel import Panel
from gui.plots.plot import Plot
from gui.plots.scale import Scale
from gui.plots.scatter import split_keys
from gui.plots.text import text_width
from gui.views.regression.points import MOST_POINTS, MOST_SQUARES, sum_colour


class Bars(Plot[RegressionResult]):
    about = N_("SSR and SSE add up to SST for least squares with an intercept, on its own training rows.")
    is_answer = True
    animated = False

    def title(self) -> str:
        return f"SSR + SSE {self.answer('=' if self.result.judged.train.adds_up else '≠')} SST"

    def scales(self) -> tuple[Scale, Scale]:
        train = self.result.judged.train
        longest = max(1.3 * train.sst, min(1.03 * (train.ssr + train.sse), 1e300)) or 1.0
        return Scale((0, longest), _("sum of squares on the training rows")), Scale(
            (1.6, -0.6), fixed_ticks=((0, "SST"), (1, "SSR + SSE"))
        )

    def draw_marks(self, canvas: Canvas) -> None:
        train = self.result.judged.train
        self.upright(canvas, train.sst, canvas.look.ink, 1.5, "dash")
        for name, row, start in (("sst", 0, 0.0), ("ssr", 1, 0.0), ("sse", 1, train.ssr)):
            value = getattr(train, name)
            bar = QRectF(self.point(start, row - 0.33), self.point(start + value, row + 0.33))
            canvas.box(bar, theme.blend(canvas.look.card, sum_colour(name), 0.35), sum_colour(name))
            texts = f"{name.upper()} {short(value, 4)}", name.upper(), ""
            text = next(text for text in texts if not text or text_width(text, 14, bold=True) + 6 < bar.width())
            canvas.text(bar.center().x(), bar.center().y(), text, size=14, bold=True, align=0.5)


class Residuals(Plot[RegressionResult]):
    about = N_("A pattern here is something in the data that the model has missed.")
    is_answer = True
    animated = False

    def title(self) -> str:
        return _("Residuals: actual − predicted")

    def scales(self) -> tuple[Scale, Scale]:
        result = self.result
        across, (bottom, top) = result.spans
        name = result.points.features[0] if result.has_curve else _("predicted")
        return Scale(across, name), Scale((0.5 * (bottom - top), 0.5 * (top - bottom)))

    def draw_marks(self, canvas: Canvas) -> None:
        result = self.result
        self.level(canvas, 0, canvas.look.ink, 1.5)
        rows = spread_out(len(result.points), MOST_POINTS)
        x, y = self.pixels(result.across[rows], result.residuals[rows])
        for held, key in zip((False, True), split_keys(), strict=True):
            side = result.is_held[rows] == held
            canvas.dots(x[side], y[side], key.colour, 8 if len(rows) <= MOST_SQUARES else 4, key.mark)
            self.draw_beyond(canvas, x[side], y[side], key.colour)


def _fractions(errors: Errors) -> dict[str, tuple[str, str]]:
    count = number(len(errors.y), 9)
    return {
        "mae": (short(errors.absolute_sum, 4), count),
        "mse": (short(errors.sse, 4), count),
        "r2": (f"{short(errors.sst, 4)} − {short(errors.sse, 4)}", short(errors.sst, 4)),
    }


class Scores(Panel[RegressionResult]):
    about = N_("Four measures of the fit, on the training rows and on those held out.")
    is_answer = True
    animated = False
    FORMULAS: ClassVar[dict[str, tuple[str, str]]] = {
        "mae": ("MAE", r"\frac{\Sigma\, |y - \hat{y}|}{n}"),
        "mse": ("MSE", r"\frac{\Sigma\, (y - \hat{y})^2}{n}"),
        "rmse": ("RMSE", r"\sqrt{MSE}"),
        "r2": ("R²", r"1 - \frac{SSE}{SST}"),
    }

    TERMS = (
        N_("Mean absolute error: the average size of a miss, in the unit of y."),
        N_("Mean squared error: the average squared miss, in which large misses count far more."),
        N_("The root of the MSE, which is back in the unit of y."),
        N_("The share of the mean’s squared error that the model removes. Below 0, the mean does better."),
    )

    def term_at(self, point: QPointF) -> str:
        return _(self.TERMS[min(max(int(4 * (point.y() - 18) / (self.room.height() - 18)), 0), 3)])

    def title(self) -> str:
        return _("Metrics of your line") if self.result.own else _("Metrics")

    def draw(self, canvas: Canvas) -> None:
        judged, look, area = self.result.judged, canvas.look, canvas.area
        height = (area.height() - 18) / len(self.FORMULAS)
        size = int(max(9, min(17, height / 2.9, area.width() / 29)))
        rights = area.right() - 10 - max(72, 5.4 * size), area.right() - 10
        for right, key in zip(rights, split_keys(), strict=True):
            width = canvas.text(right, 9, key.text, look.muted, 12, align=1)
            canvas.marker(QPointF(right - width - 8, 9), key.colour, 8, key.mark, edge="")
        fractions = _fractions(judged.train)
        for place, (name, (title, latex)) in enumerate(self.FORMULAS.items()):
            middle, left = 18 + (place + 0.5) * height, 8 + 3.2 * size
            canvas.text(8, middle, title, size=size)
            left += draw_formula(canvas, left, middle, latex, size)
            if name in fractions:
                draw_fraction(canvas, left, middle, *fractions[name], size, rights[0] - 4 * size)
            for right, errors in zip(rights, (judged.train, judged.test), strict=True):
                score = getattr(errors, name) if errors else None
                if score is None or isinstance(score, Undefined):
                    canvas.text(right, middle, _("undefined") if score else "–", look.muted, 12, align=1)
                else:
                    canvas.text(
                        right,
                        middle,
                        short(round(score, 12) if name == "r2" else score),
                        size=size + 3,
                        bold=True,
                        align=1,
                    )

    def hint_at(self, point: QPointF) -> str:
        scores = [errors.r2 for errors in (self.result.judged.train, self.result.judged.test) if errors]
        return next((score.reason for score in scores if isinstance(score, Undefined)), "")
