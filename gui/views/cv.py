"""Cross-validation: the map of folds, one fold's fit, the scores, and the studies built on them."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from engine.arrays import Floats
from engine.data.sample import Sample
from engine.labs.cv.result import (
    STORIES,
    ChoiceResult,
    CvResult,
    FoldsResult,
    PitfallResult,
    TrustResult,
    shown,
)
from engine.labs.cv.scoring import Evaluation, Outcome
from engine.metrics.confusion import Matrix
from engine.models import KNOB_NAMES
from engine.result import Undefined
from engine.text import N_, _, number, short
from gui import theme
from gui.plots.canvas import Canvas
from gui.plots.folds import FoldMap, FoldScores, score_scale
from gui.plots.legend import Key
from gui.plots.matrix import draw_matrix
from gui.plots.panel import Frame, Panel
from gui.plots.plot import Plot
from gui.plots.pointer import Drag
from gui.plots.scale import Scale
from gui.plots.scatter import ScatterPlot, split_keys
from gui.plots.view import Tile, beside, stacked


class Map(FoldMap[FoldsResult]):
    def evaluation(self) -> Evaluation:
        return self.result.evaluation


class Scores(FoldScores[FoldsResult]):
    def evaluation(self) -> Evaluation:
        return self.result.evaluation


def _chosen(panel: Panel[FoldsResult]) -> tuple[int, Outcome | Undefined]:
    outcomes = panel.result.evaluation.outcomes
    place = min(int(panel.at), len(outcomes) - 1)
    return place, outcomes[place]


def _draw_outcome(canvas: Canvas, outcome: Outcome | Undefined, sample: Sample) -> None:
    if isinstance(outcome, Undefined):
        canvas.paragraph(canvas.area, outcome.reason)
    else:
        draw_matrix(canvas, Matrix.of(outcome.y, outcome.predicted, len(sample.classes)), sample.classes, "counts")


class FoldCurve(ScatterPlot[FoldsResult]):
    about = N_("The chosen fold’s model, with the rows that it was fitted on and those that score it.")

    def sample(self) -> Sample:
        return self.result.setup.sample

    def title(self) -> str:
        return _("Fold {number}: fitted on its training rows, scored on the rest").format(number=_chosen(self)[0] + 1)

    def legend(self) -> list[Key]:
        return split_keys()

    def backdrop_key(self) -> object:
        return self.result.evaluation.plan, _chosen(self)[0]

    def draw_backdrop(self, canvas: Canvas) -> None:
        plan = self.result.evaluation.plan
        fold = plan.folds[_chosen(self)[0]]
        self.draw_rows(canvas, plan.working, fold.train(len(plan.working)), "train")
        self.draw_rows(canvas, plan.working, fold.held, "held")

    def draw_marks(self, canvas: Canvas) -> None:
        if isinstance(outcome := _chosen(self)[1], Outcome):
            canvas.line(*self.pixels(self.sample().curve_x, outcome.curve), canvas.look.ink, 2.4)


class FoldPredictions(Plot[FoldsResult]):
    about = N_("A perfect model would put every row on the dashed line.")

    def title(self) -> str:
        return _("Fold {number}: its held-out rows").format(number=_chosen(self)[0] + 1)

    def scales(self) -> tuple[Scale, Scale]:
        sample = self.result.setup.sample
        return Scale(sample.spans[1], sample.target), Scale(sample.spans[1], _("predicted"))

    def draw_marks(self, canvas: Canvas) -> None:
        canvas.stroke(self.area.bottomLeft(), self.area.topRight(), canvas.look.muted, 1, "dash")
        if isinstance(outcome := _chosen(self)[1], Outcome):
            canvas.dots(*self.pixels(outcome.y[:1500], outcome.predicted[:1500]), canvas.look.held, 7, "triangle")


class FoldMatrix(Panel[FoldsResult]):
    about = N_("Each row is an actual class and each column a predicted one, so the diagonal is right.")

    def title(self) -> str:
        return _("Fold {number}: its held-out rows").format(number=_chosen(self)[0] + 1)

    def draw(self, canvas: Canvas) -> None:
        _draw_outcome(canvas, _chosen(self)[1], self.result.setup.sample)


class Ladder(Plot[ChoiceResult]):
    about = N_("Each setting is scored by the mean of its folds, and the best mean wins.")
    has_grid = True

    def title(self) -> str:
        return _("1. Cross-validate each setting, and choose")

    def legend(self) -> list[Key]:
        return [Key(_("mean"), self.look.held, "triangle"), Key(_("one fold"), self.look.faint, "circle")]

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
            canvas.text(x, self.area.top() + 10, _("chosen"), bold=True, align=0.5)
        for place, evaluation in enumerate(result.evaluations[:tried]):
            canvas.dots(*self.pixels(place, evaluation.values[:50]), theme.tint(look.faint, 0.7), 4)
        x, y = self.pixels(np.arange(tried), result.means[:tried])
        canvas.line(x, y, look.held, 2.2)
        canvas.dots(x, np.clip(y, self.area.top() + 7, self.area.bottom() - 5), look.held, 9, "triangle", look.card)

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


class Estimates(Plot[TrustResult]):
    about = N_("Each mark is a whole estimate, from another shuffle of the same rows.")

    def title(self) -> str:
        return _("The same rows and model, reshuffled")

    def legend(self) -> list[Key]:
        return [Key(_("mean ± one standard deviation"), theme.tint(self.look.faint, 0.5), "square")]

    def scales(self) -> tuple[Scale, Scale]:
        result, settings = self.result, self.result.settings
        names = (0, _("Hold-out")), (1, _("{k}-fold").format(k=settings.folds))
        span = float(result.estimates.min()), float(result.estimates.max())
        title = _("estimated {metric}").format(metric=result.setup.metric_title)
        return score_scale(span, result.setup.metric, title), Scale((1.5, -0.5), fixed_ticks=names)

    def draw_marks(self, canvas: Canvas) -> None:
        count, look = min(int(self.at) + 1, len(self.result.estimates)), canvas.look
        for row, (values, spread) in enumerate(
            zip(self.result.estimates[:count].T, self.result.spreads(count), strict=True)
        ):
            mean = float(values.mean())
            band = QRectF(self.point(mean - spread, row - 0.32), self.point(mean + spread, row + 0.32))
            canvas.box(band, theme.tint(look.faint, 0.22))
            x, y = self.pixels(values, row + np.linspace(-0.27, 0.27, self.result.total)[:count])
            canvas.dots(x, y, look.held, 8, "triangle", look.card)
            canvas.stroke(self.point(mean, row - 0.32), self.point(mean, row + 0.32), look.ink, 1.6)
            canvas.text(
                self.px(mean),
                band.top() - 14,
                self.answer(f"{number(mean)} ± {number(spread, 2)}"),
                size=16,
                bold=True,
                align=0.5,
            )


class FlawedMap(FoldMap[PitfallResult]):
    def evaluation(self) -> Evaluation:
        return self.result.flawed

    def title(self) -> str:
        return _("Flawed: {way}").format(way=_(STORIES[self.result.settings.pitfall][0]))

    def legend(self) -> list[Key]:
        return []


class HonestMap(FlawedMap):
    def evaluation(self) -> Evaluation:
        return self.result.honest

    def title(self) -> str:
        return _("Honest: {way}").format(way=_(STORIES[self.result.settings.pitfall][1]))


class FlawedScores(FoldScores[PitfallResult]):
    def evaluation(self) -> Evaluation:
        return self.result.flawed

    def values(self) -> Floats:
        return np.concatenate([self.result.flawed.values, self.result.honest.values])


class HonestScores(FlawedScores):
    def evaluation(self) -> Evaluation:
        return self.result.honest


def arrange(frame: Frame[CvResult]) -> Tile:
    setup = frame.result.setup
    match frame.result:
        case ChoiceResult():
            last: Tile = Verdict if setup.curve_x is None else stacked((66, Refit), (34, Verdict))
            return beside((58, stacked((42, ChoiceMap), (58, Ladder))), (42, last))
        case TrustResult():
            return Estimates
        case PitfallResult():
            return beside(
                (1, stacked((1, FlawedMap), (1, FlawedScores))), (1, stacked((1, HonestMap), (1, HonestScores)))
            )
    fold: Tile = FoldMatrix if setup.sample.classes else FoldPredictions if setup.curve_x is None else FoldCurve
    return stacked((50, beside((66, Map), (34, Scores))), (50, fold))
