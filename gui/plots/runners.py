"""The runners against the clock, and in a table."""

from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QWidget

from engine.arrays import Floats
from engine.descent.track import Track
from engine.text import _
from gui.plots.canvas import Canvas
from gui.plots.desk import Desk
from gui.plots.legend import Key
from gui.plots.panel import Panel
from gui.plots.plot import Plot
from gui.plots.pointer import Drag
from gui.plots.shapes import envelope, shape_of
from gui.plots.step import D, toggle_inspection
from gui.plots.table import Line, draw_table, line_areas
from gui.plots.trails import Trails


class TrackPlot(Plot[D]):
    """Some value of each runner against the clock."""

    has_grid = True

    def __init__(self, desk: Desk, parent: QWidget) -> None:
        super().__init__(desk, parent)
        self._trails = Trails(lambda track, part: envelope(*self.pixels(track.ticks[part], self.heights(track, part))))

    def heights(self, track: Track, part: slice) -> Floats:
        raise NotImplementedError

    def draw_marks(self, canvas: Canvas) -> None:
        self._trails.paint(canvas, (self.xs, self.ys), self.result.tracks, self.at)

    def draw_labels(self, canvas: Canvas) -> None:
        for track in self.result.tracks:
            last, slot = track.count_at(self.at) - 1, track.course.badge.slot
            spot = self.point(track.ticks[last], self.heights(track, slice(last, last + 1))[0])
            canvas.marker(self.within(spot), canvas.look.nth(slot), 9, shape_of(slot))

    def drag_at(self, point: QPointF) -> Drag | None:
        return (lambda to: self.desk.seek(self.value_at(to)[0])) if self.area.contains(point) else None


class RunnerTable(Panel[D]):
    """A line for each runner. A click on one takes its next step apart."""

    def grips(self) -> list[QPointF]:
        return [area.center() for area in line_areas(self.room, len(self.result.tracks))[1:]]

    def listed(self) -> list[Track]:
        return list(self.result.tracks)

    def legend(self) -> list[Key]:
        return [Key(_("click a runner to see its step"), "", "hint")]

    def draw_lines(self, canvas: Canvas, heads: list[str], widths: list[float], cells: list[list[str]]) -> None:
        look, lines = canvas.look, []
        for track, own in zip(self.listed(), cells, strict=True):
            badge = track.course.badge
            colour = look.error if track.stop_at(self.at) in ("diverged", "undefined") else look.muted
            lines.append(Line([badge.title, *own], badge.slot, badge.name == self.frame.settings.inspect, last=colour))
        draw_table(canvas, canvas.area, ["", *heads], widths, lines)

    def drag_at(self, point: QPointF) -> Drag | None:
        tracks = self.listed()
        areas = line_areas(self.room, len(tracks))[1:]
        track = next((track for track, area in zip(tracks, areas, strict=True) if area.contains(point)), None)
        return toggle_inspection(self.desk, self.frame, track) if track else None
