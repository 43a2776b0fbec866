"""The weights of one fit, as bars and as a point in the plane."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from engine.arrays import Floats, span_of
from engine.labs.regularization.result import Fit, PathResult, RegularizationResult, Solution
from engine.text import N_, _, number, rounded
from gui import theme
from gui.plots.canvas import Canvas
from gui.plots.labels import along, around, direction, draw_name
from gui.plots.legend import Key
from gui.plots.plot import Plot
from gui.plots.pointer import Drag
from gui.plots.scale import Scale
from gui.plots.text import elided, text_width


def weight_colour(place: int, count: int) -> str:
    """Along a ramp, since the colours of training and held-out rows are taken."""
    stops = theme.current().weights
    share = (len(stops) - 1) * place / max(count - 1, 1)
    first = min(int(share), len(stops) - 2)
    return theme.blend(stops[first], stops[first + 1], share - first)


def weight_scale(weights: Floats, usual: float) -> Scale:
    """Logarithmic on both sides of zero where a few weights dwarf the rest."""
    low, high = min(float(weights.min()), 0), max(float(weights.max()), 0)
    if max(-low, high) <= 6 * usual or not usual:
        return Scale(span_of(np.array([low, high, -0.1 * high]), 0.07), _("weight"))
    knee = max(rounded(usual / 3, 1), max(-low, high) / 1e12)
    # Half decades hold the axis still while the degree changes.
    low, high = (10 ** (math.ceil(2 * math.log10(1.2 * abs(end) + knee)) / 2) for end in (low, high))
    return Scale((-low, high), _("weight (log scale)"), "signed-log", knee)


class Weights(Plot[RegularizationResult]):
    about = N_("The size of each weight in the present fit.")
    animated = False

    @property
    def fit(self) -> Fit:
        return self.result.solution

    def title(self) -> str:
        return _("Weights that are not zero: {kept} of {all}").format(
            kept=self.answer(str(self.fit.nonzero)), all=len(self.fit.weights)
        )

    def scales(self) -> tuple[Scale, Scale]:
        names, fit = self.result.problem.names, self.fit
        room = (self.room.width() - 70) / len(names)
        longest = min(45, max(text_width(name, 12) for name in names[-20:])) + 3
        stride = max(1, int(np.ceil(longest / room)))
        ticks = tuple(
            (place, elided(names[place], stride * room - 2, 12, keeps_end=True))
            for place in range(0, len(names), stride)
        )
        weights = fit.path.weights if isinstance(fit, Solution) else fit.weights
        return Scale((-0.6, len(names) - 0.4), fixed_ticks=ticks), weight_scale(
            weights, self.result.problem.design.usual_weight
        )

    def draw_marks(self, canvas: Canvas) -> None:
        weights, zero = self.fit.weights, self.py(0.0)
        self.level(canvas, 0, canvas.look.faint)
        half = min(14.0, max(0.5, 0.36 * self.area.width() / len(weights)))
        x, y = self.pixels(np.arange(len(weights)), weights)
        for place in weights.nonzero()[0].tolist():
            height = min(max(abs(y[place] - zero), 1.5), 9e3)
            bar = QRectF(x[place] - half, zero - height * (weights[place] > 0), 2 * half, height)
            is_lit = place == self.desk.lit.get("weight")
            canvas.box(bar, weight_colour(place, len(weights)), canvas.look.ink if is_lit else "", width=2)
        canvas.dots(x[weights == 0], zero, canvas.look.card, min(7, 2 * half + 1), edge=canvas.look.muted)

    def legend(self) -> list[Key]:
        return [Key(_("○ exactly zero"), "", "none")] if self.fit.nonzero < len(self.fit.weights) else []

    def _place_at(self, point: QPointF) -> int:
        return min(max(round(self.value_at(point)[0]), 0), len(self.fit.weights) - 1)

    def hovered(self, point: QPointF | None) -> None:
        self.light("weight", None if point is None else self._place_at(point))

    def hint_at(self, point: QPointF) -> str:
        place = self._place_at(point)
        return f"{self.result.problem.names[place]}: {number(self.fit.weights[place])}"


class RivalWeights(Weights):
    @property
    def fit(self) -> Fit:
        assert isinstance(self.result, PathResult) and self.result.rival
        return self.result.rival


class Geometry(Plot[PathResult]):
    about = N_("The fit lies where the lowest ring of error touches the border of equal penalty.")
    animated = False

    def grips(self) -> list[QPointF]:
        return [self.within(self.point(*self.result.solution.weights))]

    def title(self) -> str:
        return _("Two weights")

    def legend(self) -> list[Key]:
        return [Key(_("equal training error"), self.look.train), Key(_("equal penalty"), self.look.ink)]

    def has_equal_axes(self) -> bool:
        return True

    def scales(self) -> tuple[Scale, Scale]:
        assert self.result.geometry
        free = self.result.geometry.unpenalized
        reach = float(np.abs(free).max()) or 1.0
        x, y = (
            Scale((min(0, end) - 0.62 * reach, max(0, end) + 0.62 * reach), _("weight of {name}").format(name=name))
            for end, name in zip(free.tolist(), self.result.problem.names, strict=True)
        )
        return x, y

    def backdrop_key(self) -> object:
        return self.result.solution.path

    def draw_backdrop(self, canvas: Canvas) -> None:
        assert self.result.geometry
        look = canvas.look
        self.level(canvas, 0, look.faint)
        self.upright(canvas, 0, look.faint)
        for ring in self.result.geometry.rings:
            canvas.line(*self.pixels(*ring.T), theme.blend(look.card, look.train, 0.45), 1)
        canvas.line(*self.pixels(*self.result.solution.path.weights.T), look.muted, 1.4, "dot")

    def draw_marks(self, canvas: Canvas) -> None:
        geometry = self.result.geometry
        assert geometry
        border, look = self.pixels(*geometry.border.T), canvas.look
        canvas.fill(*border, theme.tint(look.ink, 0.08))
        canvas.line(*border, look.ink, 2.2)
        canvas.line(*(touching := self.pixels(*geometry.touching.T)), look.train, 2.4)
        free = self.point(*geometry.unpenalized)
        canvas.marker(free, look.train, 12, "plus", edge="")
        fit = self.point(*self.result.solution.weights)
        draw_name(canvas, free, _("no penalty"), direction(self.point(0, 0), free), [around(fit, 9), *along(*touching)])
        canvas.handle(fit)

    def drag_at(self, point: QPointF) -> Drag | None:
        path = self.result.solution.path
        return lambda to: self.desk.edits.drag({"alpha": rounded(path.alphas[self.nearest(to, *path.weights.T)[0]], 3)})
