"""A confusion matrix of any number of classes."""

import numpy as np
from PySide6.QtCore import QRectF

from engine.metrics.confusion import Matrix
from engine.text import _, number
from gui import theme
from gui.plots.canvas import Canvas, ramp
from gui.plots.text import elided, text_width


def cell_text(matrix: Matrix, cells: str, row: int, column: int) -> str:
    if cells == "counts":
        return number(int(matrix.cells[row, column]), 9)
    share = matrix.shares(cells)[row, column]
    return "–" if np.isnan(share) else f"{100 * share:.0f} %"


def grid_area(area: QRectF, names: tuple[str, ...]) -> QRectF:
    left = min(110.0, max(50.0, *(text_width(name) for name in names))) + 14
    width = min(area.width() - left - 10, 150 * len(names))
    left += (area.width() - left - 10 - width) / 2
    return QRectF(area.left() + left, area.top() + 38, width, area.height() - 44)


def draw_matrix(canvas: Canvas, matrix: Matrix, names: tuple[str, ...], cells: str) -> None:
    look, count, grid = canvas.look, len(names), grid_area(canvas.area, names)
    width, height = grid.width() / count, grid.height() / count
    canvas.text(grid.center().x(), grid.top() - 30, _("Predicted"), look.muted, align=0.5)
    canvas.text(grid.left() - 8, grid.top() - 11, _("Actual"), look.muted, align=1)
    strengths = np.nan_to_num(matrix.shares("predicted" if cells == "predicted" else "actual"))
    if height < 13 or width < 20:
        canvas.picture(grid, ramp(look.page, look.accent)[(255 * np.sqrt(strengths)).astype(np.intp)], smooth=False)
        return
    size, gap = int(max(9, min(26, 0.5 * height, 0.3 * width))), 2 if height > 30 else 0.5
    for row, name in enumerate(names):
        canvas.text(grid.left() - 8, grid.top() + (row + 0.5) * height, elided(name, 110), align=1)
        canvas.text(grid.left() + (row + 0.5) * width, grid.top() - 11, elided(name, width - 2), align=0.5)
        for column in range(count):
            area = QRectF(grid.left() + column * width, grid.top() + row * height, width, height).adjusted(
                gap, gap, -gap, -gap
            )
            is_used = bool(matrix.cells[row, column])
            colour = theme.blend(
                look.page, look.accent if row == column else look.error, is_used * (0.1 + 0.3 * strengths[row, column])
            )
            canvas.box(area, colour, radius=3 * gap if count < 8 else 0)
            text = cell_text(matrix, cells, row, column)
            canvas.text(
                area.center().x(), area.center().y(), text, look.ink if is_used else look.muted, size, is_used, 0.5
            )
