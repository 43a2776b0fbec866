"""A lesson's paragraphs and formulas. They are plain text and shapes, so a lesson can load nothing."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QWidget

from engine.lessons.prose import Block
from gui import theme
from gui.faults import contained
from gui.plots.canvas import Canvas
from gui.plots.formula import draw_formula, formula_size

SIZE = 17


def paragraph(text: str, role: str = "prose") -> QLabel:
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=True)
    made.setProperty("role", role)
    return made


class Formula(QWidget):
    def __init__(self, latex: str, width: int) -> None:
        super().__init__()
        self._latex, usual = latex, theme.px(SIZE)
        self.size_in_use = max(6, min(usual, int(usual * (width - 6) / max(formula_size(latex, usual)[0], 1))))
        _width, height, self._above = formula_size(latex, self.size_in_use)
        self.setFixedHeight(round(height) + 4)
        self.setAccessibleName(latex)

    @contained()
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            draw_formula(Canvas(painter, QRectF(self.rect())), 3, self._above + 2, self._latex, self.size_in_use)


def widgets(blocks: list[Block], width: int, role: str = "prose") -> list[QWidget]:
    return [Formula(block.text, width) if block.is_formula else paragraph(block.text, role) for block in blocks]
