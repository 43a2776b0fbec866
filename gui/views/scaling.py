"""Scaling: each panel comes twice, raw beside scaled."""

from typing import ClassVar

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from engine.arrays import Floats, Ints, spread_out
from engine.box import Box
from engine.labs.scaling.result import ScalingResult, Side
from engine.labs.scaling.settings import METHODS
from engine.result import Undefined
from engine.text import N_, _, number, short
from gui import theme
from gui.plots.canvas import Canvas
from gui.plots.desk import Frame
from gui.plots.formula import draw_formula, draw_fraction
from gui.plots.labels import along, around, direction, draw_name
from gui.plots.legend import Key
from gui.plots.panel import Panel
from gui.plots.plot import Plot
from gui.plots.pointer import Drag
from gui.plots.scale import Scale
from gui.plots.scatter import split_keys
from gui.plots.shapes import shape_of
from gui.plots.text import elided
from gui.plots.view import Tile, beside, stacked

MOST_POINTS = 1000
MARGINAL = 46
FORMULAS = {
    "none": r"x' = x",
    "min-max": r"x' = \frac{x - \mathrm{min}}{\mathrm{max} - \mathrm{min}}",
    "z-score": r"x' = \frac{x - \mathrm{mean}}{\mathrm{sd}}",
    "robust": r"x' = \frac{x - \mathrm{median}}{Q_3 - Q_1}",
}


class SidePlot(Plot[ScalingResult]):
    animated = False
    is_scaled: ClassVar[bool] = False

    @property
    def side(self) -> Side:
        return self.result.after if self.is_scaled else self.result.before

    def title(self) -> str:
        return (
            _("Scaled: {method}").format(method=_(METHODS[self.result.settings.method])) if self.is_scaled else _("Raw")
        )

    def scales(self) -> tuple[Scale, Scale]:
        result = self.result
        names = [_("{name}, scaled").format(name=name) if self.is_scaled else name for name in result.names]
        x, y = map(Scale, result.scaled_spans if self.is_scaled else result.raw_spans, names)
        return x, y

    def spot(self, raw: Floats) -> QPointF:
        return self.within(self.point(*self.side.scaler(raw)))

    def drag_point(self, name: str) -> Drag:
        scaler, (across, up) = self.side.scaler, self.result.raw_spans
        box = Box(*across, *up)
        return lambda to: self.desk.edits.drag(
            {name: box.rounded(tuple(scaler.undo(np.array(self.value_at(to))).tolist()))}
        )

    def draw_outlier(self, canvas: Canvas, is_handle: bool) -> None:
        if self.result.outlier is not None:
            spot = self.spot(self.result.outlier)
            canvas.handle(spot) if is_handle else canvas.marker(spot, canvas.look.ink, 9)
            value = float(self.side.scaler(self.result.outlier)[1])
            text = _("outlier") if value <= self.ys.span[1] else _("outlier, at {value}").format(value=number(value, 3))
            side = int(spot.x() > self.area.center().x())
            canvas.label(spot.x() + 15 - 30 * side, spot.y() + 8, text, align=side)


class RawValues(SidePlot):
    about = N_("The rows in two features, with the shape of each feature along the edge.")
    margins = (MARGINAL + 6, MARGINAL + 8)

    def grips(self) -> list[QPointF]:
        return [] if self.result.outlier is None else [self.spot(self.result.outlier)]

    def legend(self) -> list[Key]:
        return split_keys(len(self.side.test) > 0)

    def draw_marks(self, canvas: Canvas) -> None:
        side, look, result = self.side, canvas.look, self.result
        if self.is_scaled and result.settings.method == "min-max":
            canvas.box(QRectF(self.point(0, 1), self.point(1, 0)), theme.tint(look.faint, 0.1), look.faint)
        elif self.is_scaled:
            self.level(canvas, 0, look.line)
            self.upright(canvas, 0, look.line)
        train, rows = side.train[result.ordinary], spread_out(len(side.test), MOST_POINTS // 3)
        canvas.dots(*self.pixels(*train[spread_out(len(train), MOST_POINTS)].T), theme.tint(look.train, 0.55), 6)
        x, y = self.pixels(*side.test[rows].T)
        if self.is_scaled and result.refits:
            proper = self.pixels(*result.proper_test[rows].T)
            canvas.segments(*proper, x, y, look.error, 1.5)
            canvas.dots(*proper, look.card, 7, "triangle", look.held)
        canvas.dots(x, y, look.held, 7.5, "triangle")

    def draw_labels(self, canvas: Canvas) -> None:
        scaler, area = self.side.scaler, self.area
        colour = theme.blend(canvas.look.card, canvas.look.train, 0.4)
        (across, wide), (up, tall) = self.result.histograms
        x, y = self.pixels(*scaler(np.column_stack([across, up])).T)
        x, y = np.clip(x, area.left(), area.right()), np.clip(y, area.top(), area.bottom())
        canvas.boxes(x[:-1], area.top() - 3 - MARGINAL * wide, np.maximum(np.diff(x), 1), MARGINAL * wide, colour)
        canvas.boxes(area.right() + 3, y[1:], MARGINAL * tall, np.maximum(-np.diff(y), 1), colour)
        self.draw_outlier(canvas, is_handle=not self.is_scaled)

    def drag_at(self, point: QPointF) -> Drag | None:
        can_drag = (
            self.result.outlier is not None and not self.is_scaled and self.area.adjusted(-9, -9, 9, 9).contains(point)
        )
        return self.drag_point("outlier") if can_drag else None


class ScaledValues(RawValues):
    is_scaled = True

    def legend(self) -> list[Key]:
        return [Key(_("moved by refitting"), self.look.error)] if self.result.refits else super().legend()


class Formulas(Panel[ScalingResult]):
    about = N_("What is subtracted from each feature, and what it is divided by.")
    animated = False

    def title(self) -> str:
        return (
            _("Fitted on the training rows")
            if self.result.refits
            else _("Fitted on the training rows, and reused for all others")
        )

    def draw(self, canvas: Canvas) -> None:
        result, area = self.result, canvas.area
        size, middle = int(min(19, area.height() / 3, area.width() / 52)), area.center().y() - 2
        draw_formula(canvas, 24, middle, FORMULAS[result.settings.method], size)
        scaler = result.after.scaler
        names = result.sample.features if result.settings.show == "valley" else result.names
        for place, (name, centre, scale) in enumerate(zip(names, scaler.centre, scaler.scale, strict=False)):
            left, name = area.width() * (0.25 + 0.38 * place), elided(name, area.width() / 8, size)
            left += canvas.text(left, middle, f"{name}′", size=size)
            above = f"{name} {'+' if centre < 0 else '−'} {short(abs(centre), 4)}"
            draw_fraction(canvas, left, middle, above, short(scale, 4), size)


class RawValley(SidePlot):
    about = N_(
        "The condition number is the largest curvature over the smallest: the larger it is, the slower descent gets."
    )
    animated = True

    def title(self) -> str:
        condition = self.side.valley.condition
        shown = _("undefined") if isinstance(condition, Undefined) else number(condition, 3)
        return _("{side} · condition number {value}").format(side=super().title(), value=self.answer(shown))

    def has_equal_axes(self) -> bool:
        return True

    def scales(self) -> tuple[Scale, Scale]:
        features = self.result.sample.features
        names = [_("weight of {name}").format(name=name) for name in features] + [_("intercept b")]
        x, y = (Scale((-1.05, 1.05), name, fixed_ticks=((0, _("best")),)) for name in names[:2])
        return x, y

    def backdrop_key(self) -> object:
        return self.side.valley.curvatures

    def draw_backdrop(self, canvas: Canvas) -> None:
        look, rings = canvas.look, [self.pixels(*ring.T) for ring in self.side.valley.rings()]
        canvas.box(canvas.area, look.high)
        for place, ring in enumerate(rings):
            canvas.fill(*ring, theme.blend(look.high, look.low, ((place + 1) / len(rings)) ** 0.8))
            canvas.line(*ring, theme.tint(look.contour, 0.75), 1)
        canvas.marker(self.point(0, 0), look.ink, 12, "plus", edge="")

    def draw_marks(self, canvas: Canvas) -> None:
        valley, look = self.side.valley, canvas.look
        x, y = self.pixels(*valley.path(int(self.at)).T)
        # A long zigzag would merge into a slab, so only its latest steps are strong.
        is_slow = isinstance(valley.steps, Undefined) or valley.steps > 100
        recent = slice(-3 if is_slow else None, None)
        canvas.line(x, y, theme.tint(look.nth(0), 0.25), 1)
        canvas.line(x[recent], y[recent], look.nth(0), 1.6)
        canvas.dots(x, y, look.nth(0), 4 if is_slow else 6)
        if is_slow and len(x) > 2:
            middle = QPointF(x[:2].mean(), y[:2].mean())
            draw_name(
                canvas,
                middle,
                _("bounces from wall to wall"),
                direction(self.point(0, 0), middle),
                [*along(x[:3], y[:3]), around(self.point(0, 0), 9)],
            )
        canvas.marker(QPointF(x[-1], y[-1]), look.nth(0), 13)
        if not isinstance(valley.steps, Undefined):
            text = (_("arrived at step {steps}") if self.at >= valley.steps else _("arrives at step {steps}")).format(
                steps=self.answer(number(valley.steps))
            )
            height = self.area.bottom() - 20 if y[0] < self.area.center().y() else self.area.top() + 20
            canvas.tag(canvas.tag_area(QPointF(self.area.center().x(), height), text, 15), text, look.nth(0), 15)

    def hint_at(self, point: QPointF) -> str:
        return ""


class ScaledValley(RawValley):
    is_scaled = True


class RawNeighbours(SidePlot):
    about = N_("The rows nearest to the new point, and the ring of equal distance that holds them.")

    def grips(self) -> list[QPointF]:
        return [self.spot(self.result.probe)]

    def has_equal_axes(self) -> bool:
        return self.is_scaled and self.result.settings.method != "none"

    def legend(self) -> list[Key]:
        names, votes, colours = self.result.sample.classes, self.result.votes(self.side), self.look.classes
        keys = [
            Key(f"{name}: {count}", colours[place % len(colours)], shape_of(place))
            for place, (name, count) in enumerate(zip(names, votes, strict=True))
            if count or len(names) <= 3
        ]
        return [Key(_("votes"), "", "none"), *keys] if keys and not self.is_scaled else keys

    def _draw_rows(self, canvas: Canvas, rows: Ints, size: float, opacity: float) -> None:
        look, classes = canvas.look, self.result.classes
        rows = rows[rows < len(self.side.train[self.result.ordinary])]
        codes = np.zeros(len(rows), dtype=np.intp) if classes is None else classes[rows].astype(np.intp)
        for code in np.unique(codes).tolist():
            colour = look.train if classes is None else look.classes[code % len(look.classes)]
            x, y = self.pixels(*self.side.train[rows[codes == code]].T)
            canvas.dots(x, y, theme.tint(colour, opacity), size, shape_of(code), colour if size > 10 else "")

    def draw_marks(self, canvas: Canvas) -> None:
        side, look, probe = self.side, canvas.look, self.spot(self.result.probe)
        ring = self.pixels(*side.scaler(side.near.ring).T)
        canvas.fill(*ring, theme.tint(look.accent, 0.09))
        canvas.line(*ring, look.accent, 1.4)
        self._draw_rows(canvas, spread_out(len(side.train), MOST_POINTS), 6.5, 0.45)
        canvas.segments(probe.x(), probe.y(), *self.pixels(*side.train[side.near.rows].T), look.muted)
        self._draw_rows(canvas, side.near.rows, 12, 0.3)  # Clear, since two can coincide.

    def draw_labels(self, canvas: Canvas) -> None:
        self.draw_outlier(canvas, is_handle=False)
        canvas.handle(self.spot(self.result.probe))

    def drag_at(self, point: QPointF) -> Drag | None:
        return self.drag_point("probe") if self.area.contains(point) else None


class ScaledNeighbours(RawNeighbours):
    is_scaled = True


def arrange(frame: Frame[ScalingResult]) -> Tile:
    raw, scaled = {
        "values": (RawValues, ScaledValues),
        "valley": (RawValley, ScaledValley),
        "neighbours": (RawNeighbours, ScaledNeighbours),
    }[frame.result.settings.show]
    return stacked((82, beside((1, raw), (1, scaled))), (18, Formulas))
