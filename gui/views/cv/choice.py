"""The whole procedure: choose by the folds, refit, and test once."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from engine.data.sample import Sample
from engine.labs.cv.result import (
    ChoiceResult,
    shown,
)
from engine.labs.cv.scoring import Evaluation
from engine.models import KNOB_NAMES
from engine.text import N_, _, number, short
from gui import theme
from gui.plots.canvas import Canvas
from gui.plots.legend import Key
from gui.plots.panel import Panel
from gui.plots.plot import Plot
from gui.plots.pointer import Drag
from gui.plots.scale import Scale
from gui.plots.scatter import ScatterPlot, split_keys
from gui.views.cv.maps import FoldMap, score_scale


class Ladder(Plot[ChoiceResult]):
    about = N_("Each setting is scored by the mean of its folds, and the best mean wins.")
    has_grid, is_answer = True, True

    def title(self) -> str:
        return _("1. Choose by the folds")

    def legend(self) -> list[Key]:
        return [
            Key(_("mean"), self.look.held, "triangle"),
            Key(_("one fold"), self.look.faint, "circle"),
            Key(_("arrow: off the scale"), "", "none"),
        ]

    def scales(self) -> tuple[Scale, Scale]:
        result = self.result
        stride = 1 if self.room.width() > 42 * len(result.ladder) or result.knob in ("degree", "depth", "k") else 2
        ticks = tuple((place, short(value)) for place, value in enumerate(result.ladder))[::stride]
        title = _("{knob}: more complex to the right").format(knob=_(KNOB_NAMES[result.knob]))
        scores = score_scale(result.score_span, result.setup.metric, result.setup.metric_title)
        return Scale((-0.5, len(result.ladder) - 0.5), title, fixed_ticks=ticks), scores

    def draw_marks(self, canvas: Canvas) -> None:
        result, look, tried = self.result, canvas.look, self.result.tried(self.at)
        if result.best is not None and result.stage(self.at):
            x = self.px(result.ladder.index(result.best))
            canvas.box(QRectF(x - 14, self.area.top(), 28, self.area.height()), theme.tint(look.accent, 0.13))
            canvas.text(x, self.area.top() + 24, _("chosen"), bold=True, align=0.5)
        folds = np.array([evaluation.values[:50] for evaluation in result.evaluations[:tried]])
        x, y = self.pixels(np.arange(tried).repeat(folds.shape[1]), folds.ravel())
        canvas.dots(x, y, theme.tint(look.faint, 0.7), 4)
        self.draw_beyond(canvas, x, y, look.faint, 9)
        x, y = self.pixels(np.arange(tried), result.means[:tried])
        canvas.line(x, y, look.held, 2.2)
        canvas.dots(x, y, look.held, 9, "triangle", look.card)
        self.draw_beyond(canvas, x, y, look.held, 18)

    def drag_at(self, point: QPointF) -> Drag | None:
        return lambda to: self.desk.seek(min(round(self.value_at(to)[0]), len(self.result.ladder) - 1))

    def hint_at(self, point: QPointF) -> str:
        place = min(max(round(self.value_at(point)[0]), 0), self.result.tried(self.at) - 1)
        return f"{short(self.result.ladder[place])}: {shown(self.result.evaluations[place].mean)}"


class ChoiceMap(FoldMap[ChoiceResult]):
    def evaluation(self) -> Evaluation:
        return self.result.evaluations[0]

    def chosen(self) -> int | None:
        return None

    def drag_at(self, point: QPointF) -> Drag | None:
        return None


class Refit(ScatterPlot[ChoiceResult]):
    about = N_("The chosen setting is fitted once more, on all the training rows.")

    def sample(self) -> Sample:
        return self.result.setup.sample

    def title(self) -> str:
        return _("2. Refit on all training rows")

    def legend(self) -> list[Key]:
        return [split_keys()[0], Key(_("test"), self.look.test, "diamond")]

    def backdrop_key(self) -> object:
        return self.result.plan, self.result.stage(self.at) == 3

    def draw_backdrop(self, canvas: Canvas) -> None:
        self.draw_rows(canvas, self.result.plan.working, None, "train")
        if self.result.stage(self.at) == 3:
            self.draw_rows(canvas, self.result.plan.test, None, "test")

    def draw_marks(self, canvas: Canvas) -> None:
        if self.result.final and self.result.stage(self.at) >= 2:
            canvas.line(*self.pixels(self.sample().curve_x, self.result.final.curve), canvas.look.ink, 2.4)


class Verdict(Panel[ChoiceResult]):
    about = N_("The one score on rows that played no part in fitting or in choosing.")
    is_answer = True

    def title(self) -> str:
        return _("3. Test once") if self.result.setup.curve_x is not None else _("2. Refit, and test once")

    def draw(self, canvas: Canvas) -> None:
        result, centre = self.result, canvas.area.center()
        rows = number(len(result.plan.test), 9)
        if result.stage(self.at) < 3:
            canvas.paragraph(
                canvas.area,
                _("The {rows} test rows have labels. They are held back until the choice is made.").format(rows=rows),
            )
            return
        canvas.text(centre.x(), centre.y() - 16, shown(result.test_score), size=38, bold=True, align=0.5)
        caption = _("{metric} on the {rows} test rows").format(metric=result.setup.metric_title, rows=rows)
        canvas.text(centre.x(), centre.y() + 22, caption, canvas.look.muted, 14, align=0.5)
