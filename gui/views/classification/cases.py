"""Each case as a dot: by its score, or in the plane of two features."""

from typing import TypeVar

from PySide6.QtCore import QPointF, QRectF

from engine.arrays import Bools, Floats
from engine.labs.classification.result import PairsResult, ScoredResult, ThresholdResult
from engine.labs.classification.stages import SCORE_KINDS, Scored
from engine.text import N_, _, short
from gui import theme
from gui.plots.canvas import Canvas
from gui.plots.legend import Key
from gui.plots.panel import Panel
from gui.plots.plot import Plot
from gui.plots.pointer import Drag
from gui.plots.scale import Scale, Ticks
from gui.plots.text import elided, text_width

S = TypeVar("S", bound=ScoredResult)
# Each cell: whether its cases are positive, and whether they are called so.
CELLS = {"tp": (True, True), "fn": (True, False), "fp": (False, True), "tn": (False, False)}


def lit_cells(panel: Panel[ThresholdResult]) -> tuple[str, ...]:
    """Those of the formula under the pointer, or else the one that was clicked."""
    return panel.desk.lit.get("formula") or panel.desk.lit.get("cell") or ()


def draw_cases(canvas: Canvas, x: Floats, y: Floats, truth: Bools, called: Bools, lit: tuple[str, ...] = ()) -> None:
    """Right calls are filled and wrong ones hollow."""
    look, size = canvas.look, 7.5 if len(x) <= 400 else 5
    for cell in reversed(CELLS):
        is_positive, is_called = CELLS[cell]
        colour, shape = (look.positive, "circle") if is_positive else (look.negative, "square")
        if lit and cell not in lit:
            colour = theme.blend(look.card, colour, 0.18)
        chosen = (truth == is_positive) & (called == is_called)
        fill, edge = (colour, "") if is_positive == is_called else (look.card, colour)
        canvas.dots(x[chosen], y[chosen], fill, size - bool(edge), shape, edge)


def _names(scored: Scored) -> Ticks:
    return (1, elided(scored.sides.positive_name, 110, 12)), (0, elided(scored.sides.negative_name, 110, 12))


def name_room(scored: Scored) -> float:
    return max(24, *(text_width(name, 12) for _height, name in _names(scored)))


class CaseRows(Plot[S]):
    def tick_room(self) -> float:
        return name_room(self.result.scored)

    def title(self) -> str:
        return _("Every case by its score")

    def scales(self) -> tuple[Scale, Scale]:
        scored = self.result.scored
        return Scale(scored.span, _(SCORE_KINDS[scored.kind])), Scale((-0.5, 1.5), fixed_ticks=_names(scored))

    def dots(self) -> tuple[Floats, Floats, Bools]:
        scored = self.result.scored
        truth = scored.truth[scored.dots]
        return *self.pixels(scored.scores[scored.dots], truth + 0.68 * scored.jitter), truth

    def hint_for(self, x: float, y: float) -> str:
        return _("score {value}").format(value=short(x))


def drag_threshold(plot: Plot[ThresholdResult]) -> Drag:
    return lambda to: plot.desk.edits.drag({"threshold": plot.result.scored.snapped(plot.value_at(to)[0])})


class Cases(CaseRows[ThresholdResult]):
    about = N_("A case whose score is at or above the threshold is called positive.")
    animated, margins = False, (23, 18)

    def grips(self) -> list[QPointF]:
        return [self.grip_on(self.result.threshold)]

    def legend(self) -> list[Key]:
        return [Key(_("hollow: called wrongly"), "", "none")]

    def draw_marks(self, canvas: Canvas) -> None:
        result, scored, look = self.result, self.result.scored, canvas.look
        edge = self.within(self.point(result.threshold, 2))
        canvas.box(QRectF(edge, self.area.bottomRight()), theme.tint(look.positive, 0.07))
        if self.area.right() - edge.x() > 130:
            canvas.text(self.area.right() - 6, self.area.center().y(), _("called positive"), look.muted, 12, align=1)
        draw_cases(canvas, *self.dots(), scored.scores[scored.dots] >= result.threshold, lit_cells(self))

    def draw_labels(self, canvas: Canvas) -> None:
        self.draw_slider_line(canvas, self.result.threshold, short(self.result.threshold, 4))

    def drag_at(self, point: QPointF) -> Drag | None:
        return drag_threshold(self)


class PairedCases(CaseRows[PairsResult]):
    about = N_("A pair is in the right order if its positive case has the higher score.")

    def title(self) -> str:
        return _("Draw one case of each class: which scores higher?")

    def backdrop_key(self) -> object:
        return self.result.scored

    def draw_backdrop(self, canvas: Canvas) -> None:
        x, y, truth = self.dots()
        canvas.painter.setOpacity(0.4)
        draw_cases(canvas, x, y, truth, truth)

    def draw_marks(self, canvas: Canvas) -> None:
        pairs, scores, look = self.result.pairs, self.result.scored.scores, canvas.look
        last = self.result.drawn(self.at) - 1
        above, below = self.point(scores[pairs.positives[last]], 1), self.point(scores[pairs.negatives[last]], 0)
        win = pairs.wins[last]
        canvas.stroke(above, below, look.ink, 2, "" if win == 1 else "dash")
        canvas.marker(above, look.positive, 15)
        canvas.marker(below, look.negative, 15, "square")
        text = _("right order") if win == 1 else _("a tie") if win else _("wrong order")
        canvas.tag(canvas.tag_area((above + below) / 2, text), text, look.accent if win == 1 else look.error)


class Boundary(Plot[ThresholdResult]):
    about = N_("The line along which the model’s score equals the threshold.")
    animated = False

    def title(self) -> str:
        return _("The decision boundary")

    def legend(self) -> list[Key]:
        sides = self.result.scored.sides
        return [
            Key(sides.positive_name, self.look.positive, "circle"),
            Key(sides.negative_name, self.look.negative, "square"),
        ]

    def scales(self) -> tuple[Scale, Scale]:
        scored = self.result.scored
        assert scored.field
        x, y = map(Scale, scored.field.spans, scored.sample.features)
        return x, y

    def draw_marks(self, canvas: Canvas) -> None:
        result, scored = self.result, self.result.scored
        outlines = [self.pixels(*outline.T) for outline in result.region or []]
        canvas.fill_with_holes(outlines, theme.tint(canvas.look.positive, 0.1))
        inner = self.area.adjusted(0.01, 0.01, -0.01, -0.01)
        for x, y in outlines:
            on_rim = (x < inner.left()) | (x > inner.right()) | (y < inner.top()) | (y > inner.bottom())
            inside = ~(on_rim[:-1] & on_rim[1:])
            canvas.segments(x[:-1][inside], y[:-1][inside], x[1:][inside], y[1:][inside], canvas.look.ink, 2)
        x, y = self.pixels(*scored.sample.x[scored.rows[scored.dots]].T)
        draw_cases(
            canvas, x, y, scored.truth[scored.dots], scored.scores[scored.dots] >= result.threshold, lit_cells(self)
        )

    def drag_at(self, point: QPointF) -> Drag | None:
        def pull(to: QPointF) -> None:
            scored = self.result.scored
            if scored.field:
                self.desk.edits.drag({"threshold": scored.snapped(scored.field.near(*self.value_at(to)))})

        return pull if self.area.contains(point) else None
