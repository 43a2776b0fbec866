"""Each weight against alpha."""

import numpy as np
from PySide6.QtCore import QPointF

from engine.labs.regularization.result import PathResult, Solution
from engine.labs.regularization.settings import PENALTIES
from engine.text import N_, _, rounded, short
from gui.plots.canvas import Canvas
from gui.plots.labels import spread_apart
from gui.plots.legend import Key
from gui.plots.plot import Plot
from gui.plots.pointer import Drag
from gui.plots.scale import Scale
from gui.plots.text import elided, text_width
from gui.views.regularization.weights import weight_colour, weight_scale

MOST_NAMED = 12
# Read as the axis runs, from small alpha to large.
EVENTS = {True: (N_("reaches zero"), "cross"), False: (N_("returns"), "right")}


class AlphaPlot(Plot[PathResult]):
    animated = False

    def grips(self) -> list[QPointF]:
        return [self.grip_on(self.solution.alpha)]

    @property
    def solution(self) -> Solution:
        return self.result.solution

    def alpha_scale(self) -> Scale:
        return Scale(self.solution.path.penalty.span(), _("alpha: the penalty grows to the right"), "log")

    def drag_at(self, point: QPointF) -> Drag | None:
        return self._set_alpha

    def _set_alpha(self, point: QPointF) -> None:
        self.desk.edits.drag({"alpha": rounded(self.value_at(point)[0], 2)})


class Paths(AlphaPlot):
    about = N_("Each line is one weight, fitted anew at every strength of the penalty.")
    margins = (24, 18)

    def title(self) -> str:
        return _("{penalty}: the path of each weight").format(penalty=_(PENALTIES[self.solution.path.name]))

    def legend(self) -> list[Key]:
        kinds = {event.enters for event in self.solution.path.events}
        return [Key(_(text), self.look.muted, shape) for enters, (text, shape) in EVENTS.items() if enters in kinds]

    def scales(self) -> tuple[Scale, Scale]:
        path = self.solution.path
        return self.alpha_scale(), weight_scale(path.weights, path.problem.design.usual_weight)

    def backdrop_key(self) -> object:
        return self.solution.path

    def draw_backdrop(self, canvas: Canvas) -> None:
        path, count = self.solution.path, len(self.solution.weights)
        self.level(canvas, 0, canvas.look.faint)
        x, heights = self.px(path.alphas), self.py(path.weights)
        is_moving = path.weights != 0
        is_moving[:-1] |= is_moving[1:].copy()
        for place in range(count):
            part = is_moving[:-1, place]
            y = heights[:, place]
            canvas.segments(
                x[:-1][part],
                y[:-1][part],
                x[1:][part],
                y[1:][part],
                weight_colour(place, count),
                1.7 if count <= 40 else 1,
            )
        for enters, (_text, shape) in EVENTS.items():
            alphas = [event.alpha for event in path.events if event.enters == enters]
            canvas.dots(*self.pixels(alphas, 0), canvas.look.muted, 6, shape)

    def draw_labels(self, canvas: Canvas) -> None:
        solution, names = self.solution, self.result.problem.names
        lit = self.desk.lit.get("weight")
        if lit is not None and lit < len(names):
            with canvas.clipped(self.area):
                canvas.line(
                    *self.pixels(solution.path.alphas, solution.path.weights[:, lit]), weight_colour(lit, len(names)), 4
                )
        self.draw_slider_line(canvas, solution.alpha, _("α {alpha}").format(alpha=short(solution.alpha)))
        x = self.grip_on(solution.alpha).x()
        ys = np.clip(self.py(solution.weights), self.area.top(), self.area.bottom()).tolist()
        largest = np.argsort(-np.abs(solution.weights))[:MOST_NAMED].tolist()
        dots = {place: ys[place] for place in largest if solution.weights[place] or len(names) <= 5}
        for place, height in self._heights(dots).items():
            colour, name = weight_colour(place, len(names)), elided(names[place], 170, bold=True, keeps_end=True)
            side = 1 if x + 18 + text_width(name, bold=True) < self.area.right() else -1
            canvas.stroke(QPointF(x, dots[place]), QPointF(x + 12 * side, height), colour)
            canvas.label(x + 15 * side, height, name, colour, bold=True, align=side < 0)
        for place, y in reversed(dots.items()):
            canvas.marker(QPointF(x, y), weight_colour(place, len(names)), 9)

    def _heights(self, dots: dict[int, float]) -> dict[int, float]:
        """For the names that can stand near their own dots. A name farther off would seem to be another line's."""
        heights, top, bottom = dict[int, float](), self.area.top() + 8, self.area.bottom() - 8
        for place in dots:
            # A zero is named below the axis, where it hides no other weight's way to zero.
            wanted = [dots[one] + 14 * (self.solution.weights[one] == 0) for one in (*heights, place)]
            spread = spread_apart(wanted, 16, top, bottom)
            if all(abs(got - own) < 15 for got, own in zip(spread, wanted, strict=True)):
                heights = dict(zip((*heights, place), spread, strict=True))
        return heights

    def _weight_near(self, point: QPointF) -> tuple[int, float, float] | None:
        path = self.solution.path
        row = int(np.abs(self.px(path.alphas) - point.x()).argmin())
        gaps = np.where(path.weights[row] != 0, np.abs(self.py(path.weights[row]) - point.y()), np.inf)
        place = int(gaps.argmin())
        return (place, path.alphas[row], path.weights[row, place]) if gaps[place] < 12 else None

    def hovered(self, point: QPointF | None) -> None:
        near = point and self._weight_near(point)
        self.light("weight", near[0] if near else None)

    def hint_at(self, point: QPointF) -> str:
        names, events = self.result.problem.names, self.solution.path.events
        if events:
            place, distance = self.nearest(point, np.array([event.alpha for event in events]), np.zeros(len(events)))
            if distance < 6:
                event = events[place]
                message = (
                    _("{name} enters as α falls below {alpha}")
                    if event.enters
                    else _("{name} leaves as α falls below {alpha}")
                )
                return message.format(name=names[event.weight], alpha=short(event.alpha))
        if near := self._weight_near(point):
            return _("{name}: {weight} at α {alpha}").format(
                name=names[near[0]], weight=short(near[2]), alpha=short(near[1], 2)
            )
        return ""


class RivalPaths(Paths):
    @property
    def solution(self) -> Solution:
        assert self.result.rival
        return self.result.rival

    def _set_alpha(self, point: QPointF) -> None:
        self.desk.edits.drag({"alpha": self.result.alpha_matching(self.value_at(point)[0])})
