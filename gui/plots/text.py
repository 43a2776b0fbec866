"""Measuring text, and fitting it to a place."""

from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetricsF, QTextLayout

from gui import theme

LEADING = 1.25


@lru_cache(16)
def _metrics(size: int, bold: bool) -> QFontMetricsF:
    return QFontMetricsF(theme.font(size, bold))


@lru_cache(2048)
def text_width(text: str, size: int = 13, bold: bool = False) -> float:
    return _metrics(size, bold).horizontalAdvance(text)


def elided(text: str, width: float, size: int = 13, bold: bool = False, keeps_end: bool = False) -> str:
    if text_width(text, size, bold) <= width:
        return text
    mode = Qt.TextElideMode.ElideMiddle if keeps_end else Qt.TextElideMode.ElideRight
    return _metrics(size, bold).elidedText(text, mode, width)


class Fit(NamedTuple):
    """The sizes of type that a text may take, and the height of its place."""

    largest: int
    smallest: int
    height: int = 0

    def wrap(self, text: str, width: float, height: float) -> tuple[int, list[str]]:
        # One line in slightly smaller type reads better than two.
        for size in range(self.largest, max(self.largest - 4, 15), -1):
            if text_width(text, size) <= width:
                return size, [text]
        for size in range(min(self.largest, 17), self.smallest - 1, -1):
            most = max(1, int(height / (LEADING * size)))
            if text_width(text, size) <= most * width and len(lines := _lines(text, size, width)) <= most:
                is_stranded = len(lines) == 2 and text_width(lines[1], size) < width / 5
                evener = _lines(text, size, 0.75 * width) if is_stranded else lines
                return size, evener if len(evener) <= most else lines
        lines = _lines(text, size, width)
        return size, [*lines[: most - 1], elided("".join(lines[most - 1 :]), width, size)]


@lru_cache(16)
def _lines(text: str, size: int, width: float) -> list[str]:
    if text_width(text, size) <= width:
        return [text]
    layout, lines, units = QTextLayout(text, theme.font(size)), [], text.encode("utf-16-le", "replace")
    layout.beginLayout()
    while (line := layout.createLine()).isValid():
        line.setLineWidth(width)
        # Qt counts in UTF-16.
        lines.append(
            units[2 * line.textStart() : 2 * (line.textStart() + line.textLength())].decode("utf-16-le", "replace")
        )
    layout.endLayout()
    return lines
