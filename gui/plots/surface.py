"""A loss surface with its runners, from above or in relief."""

import math

from PySide6.QtCore import QPointF, QTimer
from PySide6.QtWidgets import QWidget

from engine.box import Box, Point
from engine.descent.anatomy import Anatomy
from engine.descent.relief import Eye
from engine.descent.track import Track
from engine.text import N_, _, number, rounded
from gui.plots.canvas import Canvas
from gui.plots.desk import Desk
from gui.plots.ground import FlatGround, Ground, ReliefGround
from gui.plots.labels import Labels, around, direction
from gui.plots.panel import is_near
from gui.plots.plot import Plot
from gui.plots.pointer import Drag
from gui.plots.scale import Scale
from gui.plots.shapes import shape_of
from gui.plots.step import D, inspected
from gui.plots.trails import Trails

NO_AXIS = Scale((0, 1), fixed_ticks=())
LABEL_ANGLES = (30, 120, 205, 320, 75, 165, 250, 350, 100, 285, 140)


class SurfacePlot(Plot[D]):
    about = N_("The loss at every point, seen from above or in relief: each ring joins points of equal loss.")
    ground: Ground

    def __init__(self, desk: Desk, parent: QWidget) -> None:
        super().__init__(desk, parent)
        self._trails = Trails(
            lambda track, part: self.ground.path(track.x[part], track.y[part]),
            lambda track, part: self.ground.place(track.x[part], track.y[part]),
        )
        # While the relief keeps changing it is drawn roughly. This timer sharpens it once it rests.
        self._unrest = QTimer(self, interval=150, singleShot=True)
        self._unrest.timeout.connect(self._sharpen)
        self._sight: object = None

    @property
    def in_relief(self) -> bool:
        return bool(self.frame.settings.show == "3d")

    def title(self) -> str:
        return _("Loss surface")

    def scales(self) -> tuple[Scale, Scale]:
        if self.in_relief:
            return NO_AXIS, NO_AXIS
        (across, up), (x, y) = self.result.box.spans, self.result.surface.axes
        return Scale(across, _(x)), Scale(up, _(y))

    def has_equal_axes(self) -> bool:
        return self.result.surface.equal_axes and not self.in_relief

    def prepare(self) -> None:
        super().prepare()
        surface = self.result.surface
        if self.in_relief:
            box = self.ground.box if self.is_dragging else self.result.box
            eye = Eye(*self.frame.settings.camera)
            if self._sight not in (None, (surface, box, eye)) and self.isVisible():
                self._unrest.start()
            self._sight = surface, box, eye
            ground: Ground = ReliefGround(surface, box, self.area, eye, 0.5 if self._unrest.isActive() else 1.5)
        else:
            self._sight = None
            ground = FlatGround(surface, Box(*self.xs.span, *self.ys.span), self.area)
        if ground != getattr(self, "ground", None):
            self.ground = ground

    def _sharpen(self) -> None:
        if self.is_dragging:
            self._unrest.start()
        elif self.isVisible():
            self.prepare()
            self.surface.update()

    def backdrop_key(self) -> object:
        return self.ground

    def draw_backdrop(self, canvas: Canvas) -> None:
        self.ground.draw(canvas)

    def draw_marks(self, canvas: Canvas) -> None:
        ground, tracks = self.ground, self.result.tracks
        self._trails.paint(canvas, ground, tracks, self.at)
        labels = Labels(canvas)
        self.draw_landmarks(canvas, labels)
        spots = {track: spot for track in tracks if (spot := ground.spot(track.point_within(ground.box, self.at)))}
        if start := ground.spot(self.result.start):
            canvas.handle(start)
            labels.taken.append(around(start, 8))
            # On the side away from the middle, where the trails seldom go.
            angle = 90 if start.y() < self.area.center().y() - 1 else 270
            labels.name(start, _("start") if canvas.is_exact else _("drag the start"), angle)
        labels.taken += [around(spot, 8) for spot in spots.values()]
        if found := inspected(self.frame):
            self._draw_step(canvas, found[1], labels)
        else:
            for track, spot in spots.items():
                self._name_runner(track, spot, labels)
        labels.draw()
        for track, spot in spots.items():
            slot = track.course.badge.slot
            canvas.marker(spot, canvas.look.nth(slot), 12, shape_of(slot))

    def draw_landmarks(self, canvas: Canvas, labels: Labels) -> None:
        """Over the trails, and under the runners."""

    def _name_runner(self, track: Track, spot: QPointF, labels: Labels) -> None:
        course, anchor = track.course, spot
        if course.is_noisy and self.ground.box.has(
            *track.point_at(self.at)
        ):  # The label of a jittering runner stays calm.
            anchor = self.ground.spot(track.steady_point_at(self.at)) or spot
        text = course.badge.title
        if track.stop_at(self.at) == "diverged":
            text = _("{name} diverged").format(name=text)
        if self.result.differs_by_rate(course):
            text += f" · η = {number(course.rate, 3)}"
        labels.callout(anchor, spot, text, self.look.nth(course.badge.slot), LABEL_ANGLES[course.badge.slot])

    def _draw_step(self, canvas: Canvas, step: Anatomy, labels: Labels) -> None:
        origin, look = self.ground.spot(step.origin), canvas.look
        moves = [(_("step"), look.ink, step.step), (_("against the gradient"), look.error, step.downhill)]
        if step.momentum:
            moves.append((_("momentum"), look.accent, step.momentum))
        box = self.ground.box
        longest = max(math.hypot(dx / box.width, dy / box.height) for _name, _colour, (dx, dy) in moves)
        if origin is None or longest < 1e-15:
            return
        zoom = rounded(0.17 / longest, 1) if not 0.09 < longest < 0.5 else 1.0
        for name, colour, (dx, dy) in moves:
            tip = self.ground.tip(step.origin, (zoom * dx, zoom * dy))
            canvas.arrow(origin, tip, colour, 4 if colour == look.ink else 2.2)
            if not is_near(tip, origin, 2):
                labels.callout(tip, tip, name, colour, direction(origin, tip))
        if zoom != 1:
            text = _("arrows ×{zoom}").format(zoom=number(zoom))
            canvas.tag(canvas.tag_area(self.area.topRight() + QPointF(-60, 16), text, 12), text, look.faint, 12)

    def grips(self) -> list[QPointF]:
        return [spot for spot in [self.ground.spot(self.result.start)] if spot] + [self.area.center()] * self.in_relief

    def drag_at(self, point: QPointF) -> Drag | None:
        start = self.ground.spot(self.result.start)
        if self.in_relief and not (start and is_near(start, point)):
            return self._orbit_from(point)
        return self._move_start if self.area.adjusted(-8, -8, 8, 8).contains(point) else None

    def _move_start(self, point: QPointF) -> None:
        if (value := self.ground.value_at(point)) and self.result.surface.has_value(value):
            self.desk.edits.drag({"start": self.snapped(self.ground.box.rounded(value), point)})

    def snapped(self, value: Point, point: QPointF) -> Point:
        return value

    def _orbit_from(self, first: QPointF) -> Drag:
        eye = Eye(*self.frame.settings.camera)

        def orbit(point: QPointF) -> None:
            moved = point - first
            self.desk.edits.drag({"camera": eye.orbited(0.4 * moved.x(), 0.3 * moved.y())})

        return orbit

    def scrolled(self, notches: float) -> None:
        if self.in_relief:
            self.desk.edits.drag({"camera": Eye(*self.frame.settings.camera).orbited(0, 0, 1.15**notches)})

    def hint_at(self, point: QPointF) -> str:
        surface = self.result.surface
        if not self.area.contains(point) or not (value := self.ground.value_at(point)):
            return ""
        loss = number(float(surface.loss(*value))) if surface.has_value(value) else _("undefined")
        return _("({x}, {y}) · loss {loss}").format(x=number(value[0], 3), y=number(value[1], 3), loss=loss)
