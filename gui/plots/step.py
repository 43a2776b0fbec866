"""One update of a runner, taken apart."""

from typing import TypeVar

from PySide6.QtCore import QPointF

from engine.descent.anatomy import Anatomy, next_step
from engine.descent.result import DescentResult
from engine.descent.track import Track
from engine.text import N_, _, number
from gui.plots.canvas import Canvas
from gui.plots.desk import Desk, Frame
from gui.plots.formula import draw_formula, formula_size
from gui.plots.panel import Panel
from gui.plots.pointer import Drag
from gui.plots.table import line_areas

D = TypeVar("D", bound=DescentResult)


def inspected(frame: Frame[D]) -> tuple[Track, Anatomy] | None:
    track = None if frame.is_playing else frame.result.track_named(frame.settings.inspect)
    anatomy = track and next_step(track, frame.at)
    return (track, anatomy) if track and anatomy and anatomy.is_finite else None


def toggle_inspection(desk: Desk, frame: Frame[D], track: Track) -> Drag:
    name = track.course.badge.name

    def toggle(_point: QPointF) -> None:
        desk.edits.drag({"inspect": "" if frame.settings.inspect == name and not frame.is_playing else name})
        desk.pause()

    return toggle


class StepBoard(Panel[DescentResult]):
    about = N_("The update rule, line by line, with the numbers of the runner’s next step.")

    def title(self) -> str:
        found = inspected(self.frame)
        message = _("{name}, update {number}")
        return message.format(name=found[0].course.badge.title, number=number(found[1].number, 9)) if found else ""

    def draw(self, canvas: Canvas) -> None:
        if not (found := inspected(self.frame)):
            return
        step, look = found[1], canvas.look
        top, *places = line_areas(canvas.area, len(step.lines))
        size = int(min(14, max(10, 0.7 * top.height())))
        column = 5.6 * size
        rights = top.right() - 8 - column, top.right() - 8
        constants = ", ".join(f"{symbol} = {number(value)}" for symbol, value in step.constants.items())
        canvas.text(top.left() + 7, top.center().y(), constants, look.muted, 12)
        for right, name in zip(rights, self.result.surface.axes, strict=True):
            canvas.text(right, top.center().y(), _(name), look.muted, 12, align=1)
        for place, (latex, values) in zip(places, step.lines, strict=True):
            fitting = min(1, (rights[0] - column - top.left()) / formula_size(latex, size + 2)[0])
            draw_formula(canvas, place.left() + 7, place.center().y(), latex, max(6, int((size + 2) * fitting)))
            for right, value in zip(rights, values, strict=True):
                canvas.text(right, place.center().y(), number(value), size=size, bold=place is places[-1], align=1)
