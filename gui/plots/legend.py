"""The key to a panel's marks, on the line of its title."""

from dataclasses import dataclass

from PySide6.QtCore import QPointF

from gui.plots.canvas import Canvas
from gui.plots.text import elided, text_width

LINES = ("line", "dash", "dot")


@dataclass(frozen=True)
class Key:
    """An entry of a legend. `mark` is a shape, "line", "dash" or "dot"; or "none" or "hint" for words alone."""

    text: str
    colour: str
    mark: str = "line"


def draw_legend(canvas: Canvas, keys: list[Key], left: float, right: float) -> None:
    """Right-aligned on the title's line. Long names are cut to fit."""
    marks = [20 if key.mark in LINES else 13 for key in keys]
    room = right - left - sum(marks) - 10 * len(keys)
    longest = max((text_width(key.text, 12) for key in keys), default=0)
    while longest > 24 and sum(min(text_width(key.text, 12), longest) for key in keys) > room:
        longest -= 4
    for key, mark in zip(keys[::-1], marks[::-1], strict=True):
        text = elided(key.text, longest, 12)
        if right - text_width(text, 12) - mark < left - 8:
            return
        right -= canvas.text(right, 19, text, canvas.look.muted, 12, align=1) + mark
        if key.mark in LINES:
            dash = "" if key.mark == "line" else key.mark
            canvas.stroke(QPointF(right, 19.5), QPointF(right + 16, 19.5), key.colour, 2.2, dash)
        elif key.colour:
            canvas.marker(QPointF(right + 4, 19.5), key.colour, 8, key.mark, edge="")
        right -= 10
