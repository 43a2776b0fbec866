"""The four counts, and the formulas that are filled with them."""

from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF

from engine.labs.classification.result import ThresholdResult, fixed
from engine.metrics.confusion import Counts
from engine.result import Undefined
from engine.text import N_, _, number
from gui import theme
from gui.plots.canvas import Canvas
from gui.plots.formula import draw_formula, draw_fraction
from gui.plots.legend import Key
from gui.plots.matrix import cell_text
from gui.plots.panel import Panel
from gui.plots.pointer import Drag
from gui.plots.text import Fit, text_width
from gui.views.classification.cases import CELLS, lit_cells

CAPTIONS = {"tp": N_("TP · found"), "fn": N_("FN · missed"), "fp": N_("FP · false alarm"), "tn": N_("TN · cleared")}
ALL = tuple(CELLS)
TERMS = {
    "tp": N_("True positives: positive cases that are called positive."),
    "fn": N_("False negatives: positive cases that are called negative."),
    "fp": N_("False positives: negative cases that are called positive."),
    "tn": N_("True negatives: negative cases that are called negative."),
    "precision": N_("Of the cases that are called positive, the share that are."),
    "recall": N_("Of the positive cases, the share that are found."),
    "accuracy": N_("Of all cases, the share that are called rightly."),
    "f1": N_("The harmonic mean of precision and recall, which is high only if both are."),
    "specificity": N_("Of the negative cases, the share that are cleared."),
    "fpr": N_("The false positive rate: of the negative cases, the share that raise an alarm."),
    "balanced_accuracy": N_("The mean of recall and specificity, so that both classes count alike."),
    "mcc": N_("Matthews’ correlation between the calls and the truth: 1 is perfect, and 0 is chance."),
}


class Confusion(Panel[ThresholdResult]):
    about = N_("Every case falls in one of four cells, by what it is and by what it is called.")
    animated = False

    def title(self) -> str:
        return _("Confusion matrix")

    def legend(self) -> list[Key]:
        return [Key(_("click a cell to see its cases"), "", "hint")]

    def cell_areas(self) -> dict[str, QRectF]:
        width = min(self.room.width() - 92.0, 420)
        left = (self.room.width() - width + 80) / 2
        width, height = width / 2, (self.room.height() - 27) / 2
        first = self.frame.settings.layout == "textbook"
        return {
            cell: QRectF(left + width * (called != first), 23 + height * (positive != first), width - 5, height - 5)
            for cell, (positive, called) in CELLS.items()
        }

    def draw(self, canvas: Canvas) -> None:
        counts, sides, look = self.result.counts, self.result.scored.sides, canvas.look
        matrix, lit = counts.matrix, lit_cells(self)
        for cell, area in self.cell_areas().items():
            positive, called = CELLS[cell]
            colour, centre = look.positive if positive else look.negative, area.center()
            fill = theme.blend(look.card, colour, 0.2 if positive == called else 0.0)
            canvas.box(area, fill, look.ink if cell in lit else colour, 7, 2.5 if cell in lit else 1)
            text = cell_text(matrix, self.frame.settings.cells, int(positive), int(called))
            size = int(min(36, 0.42 * area.height(), 34 * (area.width() - 8) / text_width(text, 36, True)))
            canvas.text(centre.x(), centre.y() - 9, text, size=max(size, 8), bold=True, align=0.5)
            canvas.text(centre.x(), centre.y() + 0.45 * size + 3, _(CAPTIONS[cell]), look.muted, align=0.5)
            if positive == called:
                name = sides.positive_name if positive else sides.negative_name
                top = QRectF(area.left(), 3, area.width(), 16)
                canvas.fitted(top, _("Predicted {name}").format(name=name), look.muted, Fit(13, 9), align=0.5)
                right = min(one.left() for one in self.cell_areas().values()) - 9
                canvas.text(right, centre.y() - 8, _("Actually"), look.muted, align=1)
                canvas.fitted(QRectF(1, centre.y(), right - 1, 16), name, look.muted, Fit(13, 10), align=1)

    def grips(self) -> list[QPointF]:
        return [area.center() for area in self.cell_areas().values()]

    def term_at(self, point: QPointF) -> str:
        return next((_(TERMS[cell]) for cell, area in self.cell_areas().items() if area.contains(point)), "")

    def drag_at(self, point: QPointF) -> Drag | None:
        cell = next(((cell,) for cell, area in self.cell_areas().items() if area.contains(point)), None)
        chosen = None if cell == self.desk.lit.get("cell") else cell
        return (lambda _point: self.light("cell", chosen)) if cell else None


@dataclass(frozen=True)
class Formula:
    metric: str
    title: str
    latex: str
    # The numerator and the denominator, to be filled with the counts.
    above: str
    below: str
    cells: tuple[str, ...]


FORMULAS = (
    Formula("precision", N_("Precision"), r"\frac{TP}{TP + FP}", "{tp}", "{tp} + {fp}", ("tp", "fp")),
    Formula("recall", N_("Recall"), r"\frac{TP}{TP + FN}", "{tp}", "{tp} + {fn}", ("tp", "fn")),
    Formula("accuracy", N_("Accuracy"), r"\frac{TP + TN}{n}", "{tp} + {tn}", "{total}", ALL),
    Formula("f1", N_("F1"), r"\frac{2\,TP}{2\,TP + FP + FN}", "{twice}", "{twice} + {fp} + {fn}", ("tp", "fp", "fn")),
    Formula("specificity", N_("Specificity"), r"\frac{TN}{TN + FP}", "{tn}", "{tn} + {fp}", ("tn", "fp")),
    Formula("fpr", N_("FPR"), r"\frac{FP}{FP + TN}", "{fp}", "{fp} + {tn}", ("tn", "fp")),
    Formula("balanced_accuracy", N_("Balanced"), r"\frac{recall + specif.}{2}", "{recall} + {specificity}", "2", ALL),
    Formula("mcc", N_("MCC"), r"\frac{TP\,TN - FP\,FN}{\sqrt{\prod margins}}", "{agree} − {differ}", "{scale}", ALL),
)


def _fillings(counts: Counts) -> dict[str, str]:
    whole = {cell: getattr(counts, cell) for cell in (*CELLS, "total")}
    whole |= {"twice": 2 * counts.tp, "agree": counts.tp * counts.tn, "differ": counts.fp * counts.fn}
    rates = {name: fixed(getattr(counts, name)) for name in ("recall", "specificity")}
    return {name: number(value) for name, value in whole.items()} | rates | {"scale": number(counts.mcc_scale)}


class Metrics(Panel[ThresholdResult]):
    about = N_("Each metric is a ratio of the four counts. Point at one to light its cells.")
    is_answer = True
    animated = False

    def title(self) -> str:
        return _("Metrics")

    def line_areas(self) -> dict[Formula, QRectF]:
        shown = FORMULAS if self.frame.settings.all_metrics else FORMULAS[:4]
        width, height = self.room.width() - 4, (self.room.height() - 2) / len(shown)
        return {formula: QRectF(2, place * height, width, height) for place, formula in enumerate(shown)}

    def draw(self, canvas: Canvas) -> None:
        counts, look = self.result.counts, canvas.look
        fillings = _fillings(counts)
        for formula, area in self.line_areas().items():
            middle, score = area.center().y(), getattr(counts, formula.metric)
            size = int(max(9, min(19, area.height() / 2.75, area.width() / 28)))
            if formula.metric == self.desk.lit.get("metric"):
                canvas.box(area, theme.tint(look.accent, 0.1), radius=5)
            canvas.text(area.left() + 6, middle, _(formula.title), size=max(size, 12))
            is_known, right = not isinstance(score, Undefined), area.right() - 8
            colour, large = ("", size + 6) if is_known else (look.muted, 13)
            right -= canvas.text(right, middle, fixed(score), colour, large, bold=is_known, align=1)
            left = area.left() + 5.6 * max(size, 12)
            left += draw_formula(canvas, left, middle, formula.latex, size)
            above, below = formula.above.format(**fillings), formula.below.format(**fillings)
            draw_fraction(canvas, left, middle, above, below, size, right - 4)

    def _formula_at(self, point: QPointF | None) -> Formula | None:
        return next((formula for formula, area in self.line_areas().items() if point and area.contains(point)), None)

    def grips(self) -> list[QPointF]:
        return [area.center() for area in self.line_areas().values()]

    def term_at(self, point: QPointF) -> str:
        return _(TERMS[formula.metric]) if (formula := self._formula_at(point)) else ""

    def hovered(self, point: QPointF | None) -> None:
        formula = self._formula_at(point)
        self.desk.lit["formula"] = formula and formula.cells
        self.light("metric", formula and formula.metric)

    def hint_at(self, point: QPointF) -> str:
        formula = self._formula_at(point)
        score = formula and getattr(self.result.counts, formula.metric)
        return score.reason if isinstance(score, Undefined) else ""
