"""The saddle: the surface with its curvature, the two cross-sections, and who has escaped."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from engine.arrays import Floats, span_of
from engine.box import Point
from engine.descent.surface import VERDICTS
from engine.descent.track import Track
from engine.labs.saddle.result import STATES, SaddleResult
from engine.text import N_, _, number, short
from gui import theme
from gui.plots.canvas import Canvas
from gui.plots.desk import Frame
from gui.plots.labels import Labels, around, direction
from gui.plots.legend import Key
from gui.plots.panel import is_near
from gui.plots.plot import Plot
from gui.plots.runners import RunnerTable, TrackPlot
from gui.plots.scale import Scale
from gui.plots.shapes import shape_of
from gui.plots.step import StepBoard, inspected
from gui.plots.surface import SurfacePlot
from gui.plots.view import Tile, beside, stacked


def _bend(value: float) -> str:
    if abs(value) < 1e-9:
        return _("flat: 0")
    return (_("curves up: +{value}") if value > 0 else _("curves down: {value}")).format(value=number(value, 3))


def _shade_noise(plot: Plot[SaddleResult], canvas: Canvas) -> None:
    for first, last in plot.result.noisy_stretches():
        area = QRectF(plot.px(first), plot.area.top(), plot.px(last) - plot.px(first), plot.area.height())
        canvas.box(area, theme.tint(canvas.look.accent, 0.08))


def _noise_key(plot: Plot[SaddleResult]) -> list[Key]:
    shade = theme.blend(plot.look.card, plot.look.accent, 0.2)
    return [Key(_("noise on"), shade, "square")] if plot.result.noisy_stretches() else []


class Surface(SurfacePlot[SaddleResult]):
    def draw_backdrop(self, canvas: Canvas) -> None:
        super().draw_backdrop(canvas)
        saddle, look = self.result.saddle, canvas.look
        for line, colour in [(saddle.ridge(), look.muted), *((line, look.contour) for line in saddle.finish_lines())]:
            x, y = self.ground.place(*line)
            canvas.segments(x[:-1:2], y[:-1:2], x[1::2], y[1::2], colour, 1.2)
        side = 1 if -1 in saddle.falling_sides else -1
        for offset, name in () if self.in_relief else ((0, _("the ridge")), (1, _("escaped"))):
            if spot := self.ground.spot(saddle.place(3.9 * side * saddle.reach, offset * saddle.reach)):
                is_right = spot.x() > self.area.center().x()
                canvas.label(spot.x() + 4 - 8 * is_right, spot.y() - 11, name, size=12, align=is_right)

    def draw_marks(self, canvas: Canvas) -> None:
        if (swarm := self.result.swarm) and self.result.has_noise:
            canvas.cloud(
                *self.ground.place(*swarm.frame_at(self.at)), canvas.look.nth(self.result.tracks[0].course.badge.slot)
            )
        super().draw_marks(canvas)

    def draw_landmarks(self, canvas: Canvas, labels: Labels) -> None:
        """Arrows run downhill: in along the direction that curves up, and out along the one that curves down."""
        saddle, look, names = self.result.saddle, canvas.look, []
        for value, (dx, dy) in zip(saddle.curvature.values, saddle.curvature.directions, strict=True):
            for reach in (saddle.reach, -saddle.reach):
                near, far = (self.ground.tip(saddle.point, (k * reach * dx, k * reach * dy)) for k in (0.3, 1.25))
                if abs(value) < 1e-9:
                    canvas.stroke(near, far, look.ink, 2)
                else:
                    canvas.arrow(*((far, near) if value > 0 else (near, far)), look.ink, 2)
                labels.taken += [around(near + (far - near) * share, 4) for share in (0, 0.25, 0.5, 0.75, 1)]
            names.append((far, _bend(value), direction(near, far)))
        for tip, text, angle in names:
            labels.name(tip, text, angle + 40, bold=True)

    def snapped(self, value: Point, point: QPointF) -> Point:
        """Exactly on the ridge must be easy to hit."""
        on_ridge = self.result.saddle.onto_ridge(value)
        spot = self.ground.spot(on_ridge)
        return on_ridge if spot and is_near(spot, point, 6) else value


class Sections(Plot[SaddleResult]):
    about = N_("The saddle is a minimum along one direction, and a maximum along the other.")
    animated = False

    def title(self) -> str:
        return _("Two cuts through the saddle")

    def scales(self) -> tuple[Scale, Scale]:
        distance, *heights = self.result.saddle.sections
        known = np.concatenate(heights)
        return Scale((distance[0], distance[-1]), _("distance from the saddle")), Scale(
            span_of(known[np.isfinite(known)], 0.12), _("loss")
        )

    def legend(self) -> list[Key]:
        return [Key(_("along"), self.look.muted, "dash"), Key(_("across"), self.look.ink)]

    def backdrop_key(self) -> object:
        return self.result.saddle

    def has_news(self) -> bool:
        return not self.is_backdrop_current

    def draw_backdrop(self, canvas: Canvas) -> None:
        saddle = self.result.saddle
        distance, along, across = saddle.sections
        known = np.isfinite(along)
        canvas.line(*self.pixels(distance[known], along[known]), canvas.look.muted, 2, "dash")
        canvas.line(*self.pixels(distance, across), canvas.look.ink, 2.2)
        canvas.marker(self.point(0, saddle.level), canvas.look.ink, 9)


class Distances(TrackPlot[SaddleResult]):
    about = N_("How far each runner is from the ridge, on a scale of powers of ten.")

    def title(self) -> str:
        return _("Distance from the ridge")

    def scales(self) -> tuple[Scale, Scale]:
        low, high = self.result.distance_span
        logs = Scale((10 * low, high), kind="log").ticks(3)
        ticks = ((low, "0" if self.result.is_floor_zero else f"≤ {short(low)}"), *logs)
        return Scale((0, self.result.settings.steps), _("steps"), "whole"), Scale(
            (low / 2, high), _("log scale"), "log", fixed_ticks=ticks
        )

    def heights(self, track: Track, part: slice) -> Floats:
        return np.maximum(self.result.distances[track][part], 2 * self.ys.span[0])

    def draw_marks(self, canvas: Canvas) -> None:
        _shade_noise(self, canvas)
        self.level(canvas, self.result.saddle.reach, canvas.look.muted, dash="dash")
        super().draw_marks(canvas)

    def legend(self) -> list[Key]:
        return [*_noise_key(self), Key(_("escaped"), self.look.muted, "dash")]

    def hint_for(self, x: float, y: float) -> str:
        return _("step {step} · {distance} away").format(step=round(x), distance=number(y, 2))


class Shares(Plot[SaddleResult]):
    about = N_("The share of the swarm that has left the saddle by each step.")
    has_grid = True

    def title(self) -> str:
        return _("Share escaped")

    def legend(self) -> list[Key]:
        slot = self.result.tracks[0].course.badge.slot
        return [*_noise_key(self), Key(_("with noise"), self.look.nth(slot)), Key(_("without"), self.look.ink, "dash")]

    def scales(self) -> tuple[Scale, Scale]:
        ticks = ((0, "0"), (0.5, "50 %"), (1, "100 %"))
        return Scale((0, self.result.settings.steps), _("steps"), "whole"), Scale((-0.04, 1.04), fixed_ticks=ticks)

    def draw_marks(self, canvas: Canvas) -> None:
        _shade_noise(self, canvas)
        if swarm := self.result.swarm:
            end, slot = min(self.at, swarm.steps), self.result.tracks[0].course.badge.slot
            steps = np.linspace(0, end, 120)
            canvas.line(*self.pixels(*swarm.quiet_shares(end)), canvas.look.ink, 2, "dash")
            canvas.line(*self.pixels(steps, swarm.share_by(steps)), canvas.look.nth(slot), 2.4)

    def draw_labels(self, canvas: Canvas) -> None:
        if swarm := self.result.swarm:
            end, slot = min(self.at, swarm.steps), self.result.tracks[0].course.badge.slot
            canvas.marker(self.point(end, swarm.share_by(end)), canvas.look.nth(slot), 9, shape_of(slot))


class States(RunnerTable[SaddleResult]):
    about = N_("The slope under each runner, and the Hessian’s eigenvalues: positive where the ground curves up.")
    is_answer = True

    def title(self) -> str:
        return _("Under each runner")

    def draw(self, canvas: Canvas) -> None:
        heads = [_("|Gradient|"), _("Eigenvalues"), _("Ground"), _("State")]
        self.draw_lines(canvas, heads, [2.9, 1.6, 2.1, 2.0, 2.9], [self._cells(track) for track in self.listed()])

    def _cells(self, track: Track) -> list[str]:
        state, probe = self.result.state(track, self.at), self.result.probe(track, self.at)
        if probe is None or track.stop_at(self.at):
            return ["–", "–", "–", _(STATES[state])]
        values = ", ".join(number(round(value, 6), 2) for value in probe.curvature.values)
        return [
            short(probe.slope, 2),
            values,
            _(VERDICTS[probe.verdict]) if probe.verdict else _("a slope"),
            _(STATES[state]),
        ]


def arrange(frame: Frame[SaddleResult]) -> Tile:
    result = frame.result
    top: Tile = StepBoard if inspected(frame) else Sections
    middle: Tile = Shares if result.settings.particles > 1 else Distances
    return beside((56, Surface), (44, stacked((10, top), (10, middle), (3.3 + 1.15 * len(result.tracks), States))))
