"""More than two classes."""

from PySide6.QtCore import QPointF

from engine.labs.classification.result import ClassesResult, fixed
from engine.metrics.confusion import Matrix
from engine.result import Undefined
from engine.text import N_, _, number
from gui.plots.canvas import Canvas
from gui.plots.labels import along
from gui.plots.matrix import cell_text, draw_matrix, grid_area
from gui.plots.panel import Panel
from gui.plots.plot import Plot
from gui.plots.scale import Scale
from gui.plots.shapes import shape_of
from gui.plots.table import Line, draw_table
from gui.plots.text import elided
from gui.views.classification.curves import roc_scales

MOST_CURVES = 8
SCORES = ("precision", "recall", "f1")


def _matrix(panel: Panel[ClassesResult]) -> Matrix:
    return panel.result.found.matrix(int(panel.at) + 1)


class FullMatrix(Panel[ClassesResult]):
    about = N_("Each row is an actual class and each column a predicted one, so the diagonal is right.")

    def title(self) -> str:
        return _("Confusion matrix")

    def draw(self, canvas: Canvas) -> None:
        draw_matrix(canvas, _matrix(self), self.result.found.sample.classes, self.frame.settings.cells)

    def hint_at(self, point: QPointF) -> str:
        names = self.result.found.sample.classes
        grid = grid_area(self.room, names)
        if not grid.adjusted(0, 0, -1, -1).contains(point):
            return ""
        row = int(len(names) * (point.y() - grid.top()) / grid.height())
        column = int(len(names) * (point.x() - grid.left()) / grid.width())
        value = cell_text(_matrix(self), self.frame.settings.cells, row, column)
        return _("“{actual}” called “{predicted}”: {value}").format(
            actual=names[row], predicted=names[column], value=value
        )


class ClassTable(Panel[ClassesResult]):
    about = N_("A macro average counts every class alike, and a weighted one counts every case alike.")
    is_answer = True

    def title(self) -> str:
        return _("Each class against the rest")

    def draw(self, canvas: Canvas) -> None:
        matrix, names = _matrix(self), self.result.found.sample.classes
        room = max(2, int(canvas.area.height() // 16) - 3)
        lines = [
            Line([name, *(fixed(getattr(counts, score)) for score in SCORES), number(cases, 9)])
            for name, counts, cases in zip(names[:room], matrix.per_class(), matrix.support, strict=False)
        ]
        if len(names) > room:
            lines[-1] = Line([_("and {count} more").format(count=len(names) - room + 1), "", "", "", ""])
        for title, mean in ((_("Macro average"), matrix.macro), (_("Weighted by cases"), matrix.weighted)):
            lines.append(Line([title, *(fixed(mean(score)) for score in SCORES), ""], is_bold=True))
        draw_table(
            canvas, canvas.area, ["", _("Precision"), _("Recall"), _("F1"), _("Cases")], [3, 2, 2, 2, 1.5], lines
        )


class AllCurves(Plot[ClassesResult]):
    about = N_("Each class in turn is taken as positive, and all others as negative.")
    animated = False

    def title(self) -> str:
        return _("ROC of each class against the rest")

    def scales(self) -> tuple[Scale, Scale]:
        return roc_scales()

    def draw_marks(self, canvas: Canvas) -> None:
        found, look = self.result.found, canvas.look
        canvas.line(*self.pixels([0, 1], [0, 1]), look.muted, 1, "dash")
        shown = list(zip(found.sample.classes, found.rankings, look.classes, strict=False))[:MOST_CURVES]
        for place, (name, ranking, colour) in enumerate(shown):
            if not isinstance(ranking.auc, Undefined):
                x, y = self.pixels(ranking.curve.fpr, ranking.curve.tpr)
                canvas.line(x, y, colour, 2.2)
                # Many small marks read as the style of the line. One would pass for a threshold.
                for area in along(x, y, 14 * len(shown))[place :: len(shown)]:
                    canvas.marker(area.center(), colour, 7, shape_of(place), edge="")
            spot = self.area.bottomRight() - QPointF(20, 22 * (len(shown) - place))
            canvas.marker(spot, colour, 11, shape_of(place))
            text = _("{name}: AUC {area}").format(name=elided(name, 130), area=self.answer(fixed(ranking.auc)))
            canvas.text(spot.x() - 14, spot.y(), text, size=14, align=1)
        if len(found.rankings) > MOST_CURVES:
            text = _("the first {count} classes").format(count=MOST_CURVES)
            canvas.text(self.area.right() - 12, self.area.bottom() - 22 * MOST_CURVES - 22, text, look.muted, align=1)
