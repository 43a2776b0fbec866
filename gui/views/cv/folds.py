"""One scheme's folds, and the fit of the chosen one."""

from engine.data.sample import Sample
from engine.labs.cv.result import (
    FoldsResult,
)
from engine.labs.cv.scoring import Evaluation, Outcome
from engine.metrics.confusion import Matrix
from engine.result import Undefined
from engine.text import N_, _
from gui.plots.canvas import Canvas
from gui.plots.legend import Key
from gui.plots.matrix import draw_matrix
from gui.plots.panel import Panel
from gui.plots.scatter import PredictionPlot, ScatterPlot, split_keys
from gui.views.cv.maps import FoldMap, FoldScores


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


class FoldCurve(ScatterPlot[FoldsResult]):
    about = N_("The chosen fold’s model, with the rows that it was fitted on and those that score it.")

    def sample(self) -> Sample:
        return self.result.setup.sample

    def title(self) -> str:
        return _("Fold {number}: fitted on its training rows, scored on the held-out ones").format(
            number=_chosen(self)[0] + 1
        )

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


class FoldPredictions(PredictionPlot[FoldsResult]):
    def sample(self) -> Sample:
        return self.result.setup.sample

    def title(self) -> str:
        return _("Fold {number}: its held-out rows").format(number=_chosen(self)[0] + 1)

    def draw_marks(self, canvas: Canvas) -> None:
        super().draw_marks(canvas)
        if isinstance(outcome := _chosen(self)[1], Outcome):
            self.draw_predictions(canvas, outcome.y, outcome.predicted, is_held=True)


class FoldMatrix(Panel[FoldsResult]):
    about = N_("Each row is an actual class and each column a predicted one, so the diagonal is right.")

    def title(self) -> str:
        return _("Fold {number}: its held-out rows").format(number=_chosen(self)[0] + 1)

    def draw(self, canvas: Canvas) -> None:
        outcome, classes = _chosen(self)[1], self.result.setup.sample.classes
        if isinstance(outcome, Undefined):
            canvas.paragraph(canvas.area, outcome.reason)
        else:
            draw_matrix(canvas, Matrix.of(outcome.y, outcome.predicted, len(classes)), classes, "counts")
