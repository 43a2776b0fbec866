"""Bias and variance: the bundle of fits, the dartboard, and the three parts stacked."""

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QWidget

from engine.labs.bias_variance.result import BiasVarianceResult
from engine.labs.bias_variance.worlds import RealWorld
from engine.models import KNOB_NAMES
from engine.text import N_, _, number, rounded, short
from gui import theme
from gui.plots.canvas import Canvas
from gui.plots.desk import Desk, Frame
from gui.plots.legend import Key
from gui.plots.plot import Plot
from gui.plots.pointer import Drag
from gui.plots.scale import Scale
from gui.plots.sheet import Sheet
from gui.plots.text import text_width
from gui.plots.view import Tile, beside, stacked

PROBES = ("A", "B")
# More fits than this only darken the bundle.
MOST_FITS = 40


def _bias_colour() -> str:
    return theme.current().nth(7)


def _variance_colour() -> str:
    return theme.current().nth(2)


class Bundle(Plot[BiasVarianceResult]):
    about = N_("The same model, fitted to many training sets from the same source.")
    margins = (23, 16)

    def __init__(self, desk: Desk, parent: QWidget) -> None:
        super().__init__(desk, parent)
        self._bundle = Sheet()

    def title(self) -> str:
        return _("One fit for each training set")

    def legend(self) -> list[Key]:
        truth = [] if self.result.world.truth is None else [Key(_("truth"), self.look.ink, "dash")]
        latest = Key(_("this set"), self.look.train, "circle")
        return [latest, Key(_("fits"), _variance_colour()), Key(_("mean fit"), _bias_colour()), *truth]

    def scales(self) -> tuple[Scale, Scale]:
        world = self.result.world
        names = (world.sample.features[0], world.sample.target) if isinstance(world, RealWorld) else ("x", "y")
        x, y = map(Scale, world.spans, names)
        return x, y

    def draw_marks(self, canvas: Canvas) -> None:
        result, look, count = self.result, canvas.look, int(self.at) + 1
        x = self.px(result.world.curve_x)

        def add_fits(onto: Canvas, since: float | None) -> None:
            y = np.clip(self.py(result.curves[int(since or 0) : min(count, MOST_FITS)]), -5e3, 5e3)
            ends = np.broadcast_to(x, y.shape)
            onto.segments(
                ends[:, :-1].ravel(),
                y[:, :-1].ravel(),
                ends[:, 1:].ravel(),
                y[:, 1:].ravel(),
                theme.tint(_variance_colour(), 0.32),
            )

        self._bundle.grow(canvas, (result.parts, self.xs, self.ys), min(count, MOST_FITS), add_fits)
        rows = result.training_set(count - 1)
        canvas.dots(
            *self.pixels(*rows),
            theme.tint(look.train, 0.7 if len(rows[0]) <= 100 else 0.35),
            7 if len(rows[0]) <= 100 else 4,
        )
        canvas.line(x, self.py(result.curves[count - 1]), look.train, 1.4)
        canvas.line(x, self.py(result.mean_fit(count)), _bias_colour(), 3)
        if result.world.truth is not None:
            canvas.line(x, self.py(result.world.truth), look.ink, 2, "dash")

    def _probes(self) -> list[float]:
        return [
            float(self.result.world.curve_x[place]) for place in self.result.probe_places(self.frame.settings.probes)
        ]

    def grips(self) -> list[QPointF]:
        return [self.grip_on(x) for x in self._probes()]

    def draw_labels(self, canvas: Canvas) -> None:
        for name, x in zip(PROBES, self._probes(), strict=True):
            self.draw_slider_line(canvas, x, name, width=1)

    def drag_at(self, point: QPointF) -> Drag | None:
        probes = self._probes()
        moved = int(abs(self.px(probes[1]) - point.x()) < abs(self.px(probes[0]) - point.x()))

        def move(to: QPointF) -> None:
            probes[moved] = rounded(self.value_at(to)[0], 12)
            self.desk.edits.drag({"probes": tuple(probes)})

        return move


class Dartboard(Plot[BiasVarianceResult]):
    about = N_("Each dart is one fit’s error at A and at B: the cloud’s offset is bias, and its spread is variance.")

    def title(self) -> str:
        return _("Fits as darts")

    def legend(self) -> list[Key]:
        offset = [] if self.result.world.truth is None else [Key(_("offset: bias"), _bias_colour())]
        return [*offset, Key(_("spread: variance"), self.look.ink, "dash")]

    def has_equal_axes(self) -> bool:
        return True

    def scales(self) -> tuple[Scale, Scale]:
        reach = 1.05 * self.result.board_radius
        title = _("fit − truth at {name}") if self.result.world.truth is not None else _("fit − mean fit at {name}")
        x, y = (Scale((-reach, reach), title.format(name=name)) for name in PROBES)
        return x, y

    def backdrop_key(self) -> object:
        return self.result.board_radius

    def draw_backdrop(self, canvas: Canvas) -> None:
        look, centre = canvas.look, self.point(0, 0)
        radius = self.px(self.result.board_radius) - centre.x()
        for ring in range(4, 0, -1):
            canvas.circle(centre, radius * ring / 4, look.card if ring % 2 else look.page, look.line)

    def draw_marks(self, canvas: Canvas) -> None:
        darts, look = self.result.darts(self.frame.settings.probes, int(self.at) + 1), canvas.look
        x, y = self.pixels(*darts.misses.T)
        area = self.area.adjusted(3, 3, -3, -3)
        x, y = np.clip(x, area.left(), area.right()), np.clip(y, area.top(), area.bottom())
        canvas.dots(x, y, theme.tint(_variance_colour(), 0.35), 4.5)
        canvas.marker(QPointF(x[-1], y[-1]), look.train, 8)
        middle = self.point(*darts.offset)
        canvas.circle(middle, self.px(darts.spread) - self.px(0.0), "", look.ink, 1.6, "dash")
        canvas.marker(self.point(0, 0), look.ink, 9, "plus", edge="")
        if self.result.world.truth is not None:
            canvas.arrow(self.point(0, 0), middle, _bias_colour(), 3)


class Stack(Plot[BiasVarianceResult]):
    about = N_("Bias² is the mean fit’s squared miss, variance is the fits’ scatter, and noise cannot be predicted.")
    is_answer = True
    animated, margins = False, (23, 30)

    @property
    def is_learning(self) -> bool:
        return self.result.settings.show == "learning"

    def title(self) -> str:
        return _("Error against the number of rows") if self.is_learning else _("Error against complexity")

    def _bands(self) -> list[Key]:
        look = self.look
        variance = Key(_("variance"), theme.blend(look.card, _variance_colour(), 0.45), "square")
        if self.result.world.truth is None:
            # Variance lies lowest here, so that it is what shows where the sum runs off the top.
            return [variance, Key(_("bias² + noise"), theme.blend(look.line, _bias_colour(), 0.25), "square")]
        return [
            Key(_("noise"), theme.blend(look.line, look.faint, 0.3), "square"),
            Key(_("bias²"), theme.blend(look.card, _bias_colour(), 0.4), "square"),
            variance,
        ]

    def legend(self) -> list[Key]:
        return [
            *self._bands(),
            Key(_("measured test error"), self.look.held, "triangle"),
            Key(_("training error"), self.look.train, "circle"),
        ]

    def scales(self) -> tuple[Scale, Scale]:
        result, profile = self.result, self.result.profile
        if profile is None:
            return self.xs, self.ys
        knob = _("{knob}: more complex to the right").format(knob=_(KNOB_NAMES[result.knob]))
        ticks = tuple(enumerate(map(short, profile.values)))[
            :: 1 if self.room.width() > 48 * len(profile.values) else 2
        ]
        return (
            Scale(
                (-0.12, len(profile.values) - 0.88),
                _("rows in each training set") if self.is_learning else knob,
                fixed_ticks=ticks,
            ),
            Scale((0, profile.ceiling), _("squared error")),
        )

    def backdrop_key(self) -> object:
        return self.result.profile and (self.result.profile.values, self.result.profile.test_error.tobytes())

    def draw_backdrop(self, canvas: Canvas) -> None:
        profile, look = self.result.profile, canvas.look
        assert profile
        x = self.px(np.arange(len(profile.total)))
        middle = profile.variance if self.result.world.truth is None else profile.bias2 + self.result.parts.noise
        tops = [profile.total, middle, np.full(len(x), self.result.parts.noise)]
        for edge, band in zip(tops, self._bands()[::-1], strict=False):
            y = np.maximum(self.py(edge), -5e3)
            canvas.fill(
                np.concatenate([x[:1], x, x[-1:]]), np.pad(y, 1, constant_values=self.area.bottom()), band.colour
            )
            canvas.line(x, y, theme.blend(band.colour, look.ink, 0.3), 1)
        canvas.line(x, self.py(profile.train_error), look.train, 1.8)
        canvas.dots(x, self.py(profile.train_error), look.train, 6)
        canvas.dots(x, self.py(profile.test_error), look.held, 10, "triangle", look.card)
        if not self.is_learning:
            for place in profile.about_right:
                self.upright(canvas, place, look.muted, 1, "dot")

    def draw_labels(self, canvas: Canvas) -> None:
        result = self.result
        if result.profile:
            name, value = (
                (_("rows"), result.world.rows) if self.is_learning else (_(KNOB_NAMES[result.knob]), result.value)
            )
            self.draw_slider_line(canvas, result.profile.place_of(value), f"{name} {short(value)}")
            if not self.is_learning:
                self._name_sides(canvas, *result.profile.about_right)

    def _name_sides(self, canvas: Canvas, first: int, last: int) -> None:
        for text, side, edge in (_("← underfitting"), -1, self.px(first)), (_("overfitting →"), 1, self.px(last)):
            if self.area.left() < edge + side * (text_width(text, bold=True) + 13) < self.area.right():
                canvas.label(edge + 10 * side, self.area.top() + 12, text, bold=True, align=side < 0)

    def grips(self) -> list[QPointF]:
        profile, value = self.result.profile, self.result.world.rows if self.is_learning else self.result.value
        return [self.grip_on(profile.place_of(value))] if profile else []

    def _place_at(self, point: QPointF) -> int:
        return min(round(self.value_at(point)[0]), len(self.result.profile.total) - 1) if self.result.profile else 0

    def drag_at(self, point: QPointF) -> Drag | None:
        if not (profile := self.result.profile):
            return None
        name = "rows" if self.is_learning else self.result.knob
        return lambda to: self.desk.edits.drag({name: profile.values[round(self.value_at(to)[0])]})

    def hint_at(self, point: QPointF) -> str:
        profile, place = self.result.profile, self._place_at(point)
        if not profile or not self.area.contains(point):
            return ""
        return _("{value}: error {total}, of which variance {variance}").format(
            value=short(profile.values[place]),
            total=number(profile.total[place], 3),
            variance=number(profile.variance[place], 2),
        )


def arrange(frame: Frame[BiasVarianceResult]) -> Tile:
    return stacked((55, beside((61, Bundle), (39, Dartboard))), (45, Stack))
