"""The column beside the plots that shows one step of a lesson."""

from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QFrame, QPushButton, QWidget

from engine.lessons.check import Staged
from engine.lessons.lesson import Question, Text, said
from engine.lessons.prose import filled
from engine.result import Result
from engine.text import _
from gui import theme
from gui.layouts import column, row, scroll_area
from gui.lessons.prose import paragraph, widgets
from gui.widgets import KEYBOARD_ONLY, button, label, tooltip

WIDTH = 304


class Answer(QPushButton):
    """A button whose text wraps."""

    def __init__(self, text: str, width: int) -> None:
        super().__init__()
        self.setFocusPolicy(KEYBOARD_ONLY)
        self.setAccessibleName(text)
        words = paragraph(text)
        words.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setLayout(layout := column(words))
        layout.setContentsMargins(theme.px(12), 0, theme.px(8), 0)
        words.ensurePolished()
        self.setFixedHeight(words.heightForWidth(width - theme.px(20)) + theme.px(14))


class LessonPanel(QFrame):
    answered = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("lesson")
        self.setFixedWidth(theme.px(WIDTH))
        self._width = theme.px(WIDTH - 34)
        self._place = label("", "name")
        self._place.setMinimumWidth(1)
        self.leave_button = button(_("Leave"), role="link")
        self.leave_button.setToolTip(tooltip(_("Close the lesson, and go back to your own settings.")))
        self.back_button, self.again_button = button(_("Back")), button(_("Reset"))
        self.again_button.setToolTip(tooltip(_("Begin this step again.")))
        self.next_button = button("", role="primary")
        self.scroll_area = scroll_area()
        head = row(self._place, None, self.leave_button)
        foot = row(self.back_button, self.again_button, self.next_button, spacing=8)
        for part in head, foot:
            part.setContentsMargins(0, 0, theme.px(16), 0)
        self.setLayout(layout := column(head, self.scroll_area, foot, spacing=6))
        layout.setContentsMargins(theme.px(18), theme.px(10), 0, theme.px(12))
        self.answers: list[Answer] = []
        self._opening: list[QWidget] = []

    def show_place(self, title: str, number: int, count: int, is_revealing: bool) -> None:
        self._place.setText(_("Step {number} of {count}").format(number=number, count=count) + f" · {title}")
        self.back_button.setEnabled(number > 1)
        self.next_button.setText(_("Show me") if is_revealing else _("Next") if number < count else _("Finish"))

    def _prose(self, staged: Staged, text: Text, result: Result, role: str = "prose") -> list[QWidget]:
        return widgets(filled(said(text), staged.facts(result)), self._width, role)

    def show_step(self, staged: Staged, chosen: int | None, form: QWidget | None, solved: Result | None) -> None:
        """`chosen` is None until the answer is revealed, and 0 if it was revealed with no guess."""
        step, self.answers = staged.step, []
        parts: list[QWidget] = [paragraph(said(step.title), "title")]
        if step.question and chosen is not None:
            parts += self._explanation(staged, step.question, chosen)
        else:
            self._opening = self._prose(staged, step.text, staged.result)
            parts += self._opening
        if step.question and chosen is None:
            parts += self._prose(staged, step.question.text, staged.result, "ask")
            self.answers = [Answer(said(choice), self._width) for choice in step.question.choices]
            for number, answer in enumerate(self.answers, 1):
                answer.clicked.connect(partial(self._answer, number))
            parts += self.answers
        if step.goal:
            parts += self._prose(staged, step.goal.text, staged.result, "ask")
        content = QWidget()
        content.setFixedWidth(self._width)
        self._content = column(*parts, *filter(None, [form]), None, spacing=9)
        content.setLayout(self._content)
        self.scroll_area.setWidget(content)
        if solved:
            self.show_success(staged, solved)

    def _answer(self, number: int) -> None:
        QTimer.singleShot(0, self, partial(self.answered.emit, number))  # The reply destroys the button.

    def _explanation(self, staged: Staged, question: Question, chosen: int) -> list[QWidget]:
        assert staged.revealed
        verdict = (
            _("Yes: {answer}")
            if chosen == question.answer
            else _("Not quite. The answer: {answer}")
            if chosen
            else _("The answer: {answer}")
        )
        return [
            *self._prose(staged, question.text, staged.result),
            paragraph(verdict.format(answer=said(question.choices[question.answer - 1])), "verdict"),
            *self._prose(staged, question.explain, staged.revealed),
        ]

    def show_success(self, staged: Staged, result: Result) -> None:
        assert staged.step.goal
        for part in self._opening:  # Its numbers are those from before.
            part.setStyleSheet(f"color: {theme.current().muted}")
        for part in (
            paragraph(_("You have reached the goal."), "verdict"),
            *self._prose(staged, staged.step.goal.done, result),
        ):
            self._content.insertWidget(self._content.count() - 1, part)
        bar = self.scroll_area.verticalScrollBar()
        QTimer.singleShot(30, bar, lambda: bar.setValue(bar.maximum()))
