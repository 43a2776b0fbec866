"""The race: the surface, the fits, the loss curves and the standings."""

import numpy as np

from engine.arrays import Floats
from engine.data.sample import Sample
from engine.descent.fits import Fit, LineFit
from engine.descent.standing import STATES, Standing
from engine.descent.track import Track
from engine.labs.race.result import RaceResult
from engine.text import N_, _, number, short
from gui.plots.canvas import Canvas
from gui.plots.desk import Frame
from gui.plots.labels import Labels
from gui.plots.legend import Key
from gui.plots.plot import Plot
from gui.plots.runners import RunnerTable, TrackPlot
from gui.plots.scale import Scale, log_or_linear
from gui.plots.scatter import ScatterPlot
from gui.plots.shapes import shape_of
from gui.plots.step import StepBoard, inspected
from gui.plots.surface import SurfacePlot
from gui.plots.text import elided
from gui.plots.view import Tile, beside, stacked


class Surface(SurfacePlot[RaceResult]):
    def title(self) -> str:
        is_standardized = self.result.surface.rows and self.result.settings.standardize
        return _("Loss surface, with x standardized") if is_standardized else super().title()

    def draw_landmarks(self, canvas: Canvas, labels: Labels) -> None:
        minimum = self.result.surface.minimum
        if minimum and not self.desk.hides_answers and (spot := self.ground.spot(minimum)):
            canvas.marker(spot, canvas.look.ink, 11, "plus", edge="")


class Fits(ScatterPlot[RaceResult]):
    about = N_("Each runner’s place on the surface is a slope and an intercept, and so a fit to the data.")

    @property
    def fit(self) -> Fit:
        assert isinstance(self.result.surface, Fit)
        return self.result.surface

    def sample(self) -> Sample:
        return self.fit.sample

    def title(self) -> str:
        return _("The lines they have found") if isinstance(self.fit, LineFit) else _("The curves they have found")

    def legend(self) -> list[Key]:
        found = inspected(self.frame)
        return [Key(_("this batch"), self.look.nth(found[0].course.badge.slot), "circle")] if found else []

    def scales(self) -> tuple[Scale, Scale]:
        x, y = super().scales()
        if sides := self.result.sides:
            y = Scale(y.span, _("P({name})").format(name=elided(sides.positive_name, 90)))
        return x, y

    def backdrop_key(self) -> object:
        return self.fit

    def draw_backdrop(self, canvas: Canvas) -> None:
        self.draw_rows(canvas, self.sample(), None, "plain")

    def draw_marks(self, canvas: Canvas) -> None:
        sample = self.sample()
        if (found := inspected(self.frame)) and (rows := found[1].rows) is not None:
            rows, colour = rows[:1500], canvas.look.nth(found[0].course.badge.slot)
            size = 9 if len(rows) <= 64 else 5
            canvas.dots(
                *self.pixels(sample.x[rows, 0], sample.y[rows]), colour, size, edge=canvas.look.ink if size > 5 else ""
            )
        x = np.linspace(*self.xs.span, 2 if isinstance(self.fit, LineFit) else 60)
        is_any_near, reach = False, self.area.height() / 2
        for place, track in enumerate(self.result.tracks):
            point, slot = track.point_at(self.at), track.course.badge.slot
            across, up = self.pixels(x, self.fit.predict(point, x))
            canvas.line(across, up, canvas.look.nth(slot), 2.4)
            is_any_near |= up.min() < self.area.bottom() + reach and up.max() > self.area.top() - reach
            mark = np.array(x[0] + (x[-1] - x[0]) * (0.9 - 0.05 * place))
            spot = self.point(float(mark), float(self.fit.predict(point, mark)))
            canvas.marker(spot, canvas.look.nth(slot), 10, shape_of(slot))
        if not is_any_near:
            canvas.label(self.area.center().x(), self.area.top() + 10, _("far off this plot"), bold=True, align=0.5)


class Losses(TrackPlot[RaceResult]):
    about = N_("The loss on all training rows, as each runner goes on.")

    def title(self) -> str:
        surface = self.result.surface
        if not surface.rows:
            return _("Loss")
        return _("Loss (half the MSE)") if isinstance(surface, LineFit) else _("Loss (mean log loss)")

    def scales(self) -> tuple[Scale, Scale]:
        settings = self.result.settings
        clock = _("passes over the data") if settings.counts_passes() else _("updates")
        return Scale((0, settings.budget()), clock, "whole"), log_or_linear(*self.result.loss_span, "")

    def legend(self) -> list[Key]:
        is_cut = self.ys.kind == "log" and self.result.surface.floor < self.ys.span[0] / 2
        return [Key(_("cut off below {value}").format(value=short(self.ys.span[0], 1)), "", "none")] if is_cut else []

    def heights(self, track: Track, part: slice) -> Floats:
        return np.maximum(track.loss[part], self.ys.span[0]) if self.ys.kind == "log" else track.loss[part]

    def hint_for(self, x: float, y: float) -> str:
        return _("{at} · loss {loss}").format(at=number(x, 3), loss=number(y, 3))


class Standings(RunnerTable[RaceResult]):
    about = N_("Those that have arrived come first, in order of arrival. The others are in order of loss.")
    is_answer = True

    def title(self) -> str:
        return _("Standings")

    def listed(self) -> list[Track]:
        return [standing.track for standing in self.result.standings(self.at)]

    def draw(self, canvas: Canvas) -> None:
        cells = [
            [short(one.rate), number(one.updates, 9), short(one.loss, 4), self._state(one)]
            for one in self.result.standings(self.at)
        ]
        self.draw_lines(canvas, [_("Rate"), _("Updates"), _("Loss"), _("State")], [2.7, 1.2, 1.6, 1.9, 3.3], cells)

    def _state(self, standing: Standing) -> str:
        if standing.state != "arrived":
            return _(STATES[standing.state])
        message = _("arrived, pass {at}") if self.result.settings.counts_passes() else _("arrived, step {at}")
        return message.format(at=number(standing.arrival, 2))


class Sweeps(Plot[RaceResult]):
    about = N_("The loss that each runner ends on, for each learning rate that was tried.")
    animated, has_grid = False, True

    def title(self) -> str:
        return _("Final loss against rate")

    def legend(self) -> list[Key]:
        return [Key(_("marked: the rate in use"), "", "none")]

    def scales(self) -> tuple[Scale, Scale]:
        rates = [rate for sweep in self.result.sweeps for rate in sweep.rates]
        return Scale((min(rates), max(rates)), _("learning rate"), "log"), log_or_linear(*self.result.loss_span, "")

    def draw_marks(self, canvas: Canvas) -> None:
        for track, sweep in zip(self.result.tracks, self.result.sweeps, strict=True):
            losses = np.clip(
                sweep.losses, self.ys.span[0], self.ys.backward(self.ys.ends[1] * 101 - 100 * self.ys.ends[0])
            )
            canvas.line(*self.pixels(sweep.rates[: len(losses)], losses), canvas.look.nth(track.course.badge.slot))

    def draw_labels(self, canvas: Canvas) -> None:
        for track in () if self.result.is_tuning else self.result.tracks:
            slot, spot = track.course.badge.slot, self.point(track.course.rate, track.loss[-1])
            canvas.marker(self.within(spot), canvas.look.nth(slot), 12, shape_of(slot))


def arrange(frame: Frame[RaceResult]) -> Tile:
    result = frame.result
    side: list[tuple[float, Tile]] = [(10, Fits)] if result.surface.rows else []
    side.append((9 if side else 20, StepBoard if inspected(frame) else Losses))
    if result.sweeps:
        side.append((side[-1][0], Sweeps))
    side.append((3.3 + 1.15 * len(result.tracks), Standings))
    return beside((58, Surface), (42, stacked(*(side[1:] if len(side) > 3 and not inspected(frame) else side))))
