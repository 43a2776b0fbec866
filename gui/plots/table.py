"""A small table that fills its canvas."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from PySide6.QtCore import QPointF, QRectF

from gui import theme
from gui.plots.canvas import Canvas
from gui.plots.shapes import shape_of
from gui.plots.text import elided, text_width


@dataclass(frozen=True)
class Line:
    cells: Sequence[str]
    # The slot of the marker before the first cell.
    slot: int | None = None
    is_lit: bool = False
    is_bold: bool = False
    # The colour of the last cell.
    last: str = ""


def line_areas(area: QRectF, count: int) -> list[QRectF]:
    """The heading's and then each line's."""
    height = min(28.0, area.height() / (count + 1))
    return [
        QRectF(area.left() + 2, area.top() + place * height, area.width() - 4, height) for place in range(count + 1)
    ]


def _needs(heads: Sequence[str], lines: Sequence[Line], size: int) -> list[float]:
    needs = [text_width(head, min(size, 12)) for head in heads]
    for line in lines:
        needs = list(map(max, needs, (text_width(cell, size, line.is_bold) for cell in line.cells)))
    return [needs[0] + 20 * any(line.slot is not None for line in lines), *(need + 11 for need in needs[1:])]


def _widths(shares: list[float], needs: list[float]) -> list[float]:
    """A column keeps its share while it can, so that the table holds still. In the end, the names give way."""
    lack = sum(max(need - share, 0) for need, share in zip(needs, shares, strict=True))
    spare = sum(max(share - need, 0) for need, share in zip(needs, shares, strict=True))
    kept = max(0, 1 - lack / spare) if spare else 0
    widths = [need + kept * max(share - need, 0) for need, share in zip(needs, shares, strict=True)]
    return [sum(shares) - sum(widths[1:]), *widths[1:]]


def draw_table(
    canvas: Canvas, area: QRectF, heads: Sequence[str], widths: Sequence[float], lines: Sequence[Line]
) -> None:
    """The first column is set left and the others right. `widths` are shares."""
    top, *places = line_areas(area, len(lines))
    size = int(min(14, max(9, top.height() * 0.72), max(12, area.width() / 29)))
    room = top.width() - 14
    while size > 10 and sum(_needs(heads, lines, size)) > room:
        size -= 1
    widths = _widths([room * share / sum(widths) for share in widths], _needs(heads, lines, size))
    rights = [top.left() + 7 + right for right in accumulate(widths)]
    canvas.text(top.left() + 7, top.center().y(), heads[0], canvas.look.muted, min(size, 12))
    for head, right in zip(heads[1:], rights[1:], strict=True):
        canvas.text(right, top.center().y(), head, canvas.look.muted, min(size, 12), align=1)
    for line, place in zip(lines, places, strict=True):
        left, middle = place.left() + 7, place.center().y()
        if line.is_lit:
            canvas.box(place, theme.tint(canvas.look.accent, 0.13), radius=5)
        if line.slot is not None:
            canvas.marker(QPointF(left + 6, middle), canvas.look.nth(line.slot), 10, shape_of(line.slot), edge="")
            left += 20
        name = elided(line.cells[0], rights[1] - text_width(line.cells[1], size) - left - 4, size, line.is_bold)
        canvas.text(left, middle, name, size=size, bold=line.is_bold)
        for column in range(1, len(widths)):
            text = elided(line.cells[column], widths[column], size, line.is_bold)
            colour = line.last if column == len(widths) - 1 else ""
            canvas.text(rights[column], middle, text, colour, size, line.is_bold, align=1)
