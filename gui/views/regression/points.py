"""The points, which can be dragged, with their errors as sticks or squares."""

from typing import ClassVar

import numpy as np
from PySide6.QtCore import QPointF

from engine.arrays import Floats, Ints, spread_out
from engine.box import Box
from engine.labs.regression.result import RegressionResult
from engine.text import N_, _, number
from gui import theme
from gui.plots.canvas import Canvas
from gui.plots.legend import Key
from gui.plots.panel import REACH, is_near
from gui.plots.plot import Plot
from gui.plots.pointer import Drag
from gui.plots.scale import Scale
from gui.plots.scatter import split_keys

MOST_POINTS, MOST_SQUARES = 600, 100


def sum_colour(name: str) -> str:
    look = theme.current()
    return {"sst": look.muted, "ssr": look.nth(2), "sse": look.train}[name]


class PointsPlot(Plot[RegressionResult]):
    """The points and the line can be dragged. A click adds a point, and a right click deletes one."""

    animated = False

    def scales(self) -> tuple[Scale, Scale]:
        result = self.result
        across = result.points.features[0] if result.has_curve else _("predicted")
        x, y = map(Scale, result.spans, (across, result.points.target))
        return x, y

    def shown(self, held: bool) -> Ints:
        rows = spread_out(len(self.result.points), MOST_POINTS)
        return rows.compress(self.result.is_held[rows] == held)

    def draw_gaps(self, canvas: Canvas, rows: Ints, start: Floats, end: Floats, colour: str, as_squares: bool) -> None:
        if not self.shows_gaps:
            return
        x, y0 = self.pixels(self.result.across[rows], start[rows])
        y1 = np.clip(self.py(end[rows]), -4e3, 4e3)
        is_few = len(self.result.points) <= MOST_SQUARES
        if as_squares:
            # A square on the screen, on the side of its stick that the fit leaves free, if there is room.
            sides = np.abs(y1 - y0)
            is_left = ((y1 > y0) == (self.result.judged.weights[:1].sum() > 0)) & self.result.has_curve
            left_room, right_room = x - self.area.left(), self.area.right() - x
            is_left = np.where(sides > np.where(is_left, left_room, right_room), left_room > right_room, is_left)
            few = spread_out(len(rows), MOST_SQUARES)
            canvas.boxes(
                (x - is_left * sides)[few],
                np.minimum(y0, y1)[few],
                sides[few],
                sides[few],
                theme.tint(colour, 0.15 if is_few else 0.05),
                theme.tint(colour, 0.55 if is_few else 0.3),
            )
        canvas.segments(x, y0, x, y1, colour if is_few else theme.tint(colour, 0.4), 2 if is_few else 1)

    def draw_points(self, canvas: Canvas, held: bool) -> None:
        rows, key, is_few = self.shown(held), split_keys()[held], len(self.result.points) <= MOST_SQUARES
        x, y = self.pixels(self.result.across[rows], self.result.points.y[rows])
        canvas.dots(x, y, key.colour, 12 if is_few else 4.5, key.mark, canvas.look.card if is_few else "")

    def draw_fits(self, canvas: Canvas) -> None:
        result, look = self.result, canvas.look
        if result.best.curve is None:
            canvas.line(*self.pixels(self.xs.span, self.xs.span), look.ink, 2.4)
            return
        x = result.points.curve_x
        colour, width, dash = (look.muted, 1.6, "dash") if result.own else (look.ink, 2.4, "")
        if not self.desk.hides_answers:
            canvas.line(*self.pixels(x, result.best.curve), colour, width, dash)
        if result.own:
            ends = np.array(self.xs.span)
            canvas.line(*self.pixels(ends, result.own.line_at(ends)), look.ink, 2.4)
            for handle in self._handles():
                canvas.handle(self.within(self.point(*handle)))

    def _handles(self) -> list[tuple[float, float]]:
        own, (left, right) = self.result.own, self.xs.span
        places = (left + share * (right - left) for share in (0.06, 0.94))
        return [(x, own.line_at(x)) for x in places] if own else []

    def grips(self) -> list[QPointF]:
        rows = spread_out(len(self.result.points), 40)
        points = zip(self.result.across[rows].tolist(), self.result.points.y[rows].tolist(), strict=True)
        return [self.within(self.point(*place)) for place in (*self._handles(), *sorted(points))]

    @property
    def shows_gaps(self) -> bool:
        """Gaps would give a hidden best fit away."""
        return bool(self.result.own) or not self.desk.hides_answers

    def _row_at(self, point: QPointF) -> int | None:
        rows = spread_out(len(self.result.points), MOST_POINTS)
        place, distance = self.nearest(point, self.result.across[rows], self.result.points.y[rows])
        return int(self.result.points.rows[rows[place]]) if distance < REACH else None

    def drag_at(self, point: QPointF) -> Drag | None:
        result, edits, handles = self.result, self.desk.edits, self._handles()
        if grabbed := [handle for handle in handles if is_near(self.within(self.point(*handle)), point)]:
            fixed = handles[1 - handles.index(grabbed[0])]
            return lambda to: edits.drag({"line": result.line_through(fixed, (grabbed[0][0], self.value_at(to)[1]))})
        if not result.has_curve or not self.area.contains(point):
            return None
        row, box = self._row_at(point), Box(*self.xs.span, *self.ys.span)
        if row is None and result.own and abs(self.py(result.own.line_at(self.value_at(point)[0])) - point.y()) < 8:
            slope = float(result.own.weights[0])
            return lambda to: edits.drag({"line": result.line_with_slope(slope, box.rounded(self.value_at(to)))})
        chosen = result.next_row if row is None else row
        return lambda to: edits.drag(result.settings.moving(chosen, *box.rounded(self.value_at(to))))

    def other_click(self, point: QPointF) -> None:
        if (row := self._row_at(point)) is not None:
            self.desk.edits.set({"removed": (*self.frame.settings.removed, row)})

    def hint_at(self, point: QPointF) -> str:
        if (row := self._row_at(point)) is None or not self.shows_gaps:
            return ""
        place = int((self.result.points.rows == row).argmax())
        y, predicted = self.result.points.y[place], self.result.judged.predicted[place]
        return _("{y} − {predicted} = {error}").format(
            y=number(y), predicted=number(predicted), error=number(self.result.residuals[place], 3)
        )


class Points(PointsPlot):
    about = N_(
        "A residual is the gap from a point to the fit: MAE averages its length, and MSE the area of its square."
    )

    def title(self) -> str:
        if not self.result.has_curve:
            return _("Actual against predicted")
        degree = self.result.settings.degree
        return (
            _("The points and your line") if self.result.own else _("The fit of degree {degree}").format(degree=degree)
        )

    def draw_labels(self, canvas: Canvas) -> None:
        if self.result.has_curve and not canvas.is_exact:
            hint = _("Drag a point, click to add, right-click to delete")
            height = self.area.bottom() - 11 if self.result.ends_high else self.area.top() + 11
            canvas.label(self.area.right() - 4, height, hint, canvas.look.muted, 12, align=1)

    def legend(self) -> list[Key]:
        best = [Key(_("fitted"), self.look.muted, "dash")] if self.result.own and not self.desk.hides_answers else []
        return [*split_keys(self.result.judged.test is not None), *best]

    def draw_marks(self, canvas: Canvas) -> None:
        result = self.result
        for held, key in zip((True, False), split_keys()[::-1], strict=True):
            self.draw_gaps(canvas, self.shown(held), *result.gaps("sse"), key.colour, result.settings.show == "squares")
        self.draw_points(canvas, held=False)
        self.draw_points(canvas, held=True)
        self.draw_fits(canvas)


class TotalSum(PointsPlot):
    about = N_("SST adds up the squared distances from each point to the mean of y.")
    margins = (7, 36)
    total: ClassVar[str] = "sst"
    caption: ClassVar[str] = N_("SST {value}: point to mean")

    def title(self) -> str:
        return _(self.caption).format(value=self.answer(number(getattr(self.result.judged.train, self.total))))

    def draw_marks(self, canvas: Canvas) -> None:
        result = self.result
        mean, is_few = result.judged.train.mean, len(result.points) <= MOST_SQUARES
        self.draw_gaps(canvas, self.shown(False), *result.gaps(self.total), sum_colour(self.total), is_few)
        self.level(canvas, mean, canvas.look.muted, 1.5, "dot")
        self.draw_points(canvas, held=False)
        self.draw_fits(canvas)

    def draw_labels(self, canvas: Canvas) -> None:
        spot = self.within(self.point(self.xs.span[1], self.result.judged.train.mean))
        canvas.text(spot.x() + 4, spot.y(), _("mean"), canvas.look.muted, 12)

    def _row_at(self, point: QPointF) -> int | None:
        row = super()._row_at(point)
        return None if row is None or self.result.is_held[self.result.points.rows == row].any() else row


class RegressionSum(TotalSum):
    about = N_("SSR adds up the squared distances from each prediction to the mean of y.")
    total, caption = "ssr", N_("SSR {value}: line to mean")


class ErrorSum(TotalSum):
    about = N_("SSE adds up the squared distances from each point to its prediction.")
    total, caption = "sse", N_("SSE {value}: point to line")
