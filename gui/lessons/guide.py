"""Leads through a lesson. It has tabs of its own, so the user's are as they were when it ends."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from engine.lessons.check import Staged, check_prose, stage
from engine.lessons.lesson import Lesson, Scene, built_in, built_in_title, read_lesson, said
from engine.result import Result
from engine.text import _
from gui.dialogs import reporting
from gui.lessons.panel import LessonPanel
from gui.session import Session
from gui.tasks import wait_for

if TYPE_CHECKING:
    from gui.window import Window


class Guide(QObject):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._window = window
        self.lesson: Lesson | None = None
        self.staged: Staged | None = None
        self.panel: LessonPanel | None = None
        self.number = 1
        # The name of a built-in lesson, under which progress is remembered.
        self._name = ""
        self._chosen: int | None = None
        self._solved: Result | None = None

    def progress(self, name: str) -> tuple[int, bool]:
        """The step that was reached, and whether the lesson was ever finished."""
        stored = self._window.preferences
        step = str(stored.value(f"lessons/{name}/step", 0))
        return int(step) if step.isdecimal() else 0, stored.contains(f"lessons/{name}/finished")

    def start(self, name: str) -> None:
        self.open(built_in()[name], name)

    def open(self, path: Path, name: str = "") -> None:
        lesson = wait_for(self._window, _("Opening…"), partial(read_lesson, path))
        number = min(max(self.progress(name)[0], 1), len(lesson.step)) if name else 1
        staged = self._staged(lesson, number)
        self.lesson, self._name = lesson, name
        self._window.preferences.setValue("lessons/offered", True)
        self._window.notice.hide()
        self._enter(number, staged)

    def _staged(self, lesson: Lesson, number: int) -> Staged:
        def work() -> Staged:
            check_prose(number, staged := stage(number, lesson.step[number - 1]))
            return staged

        return wait_for(self._window, _("Working…"), work)

    def go_to(self, number: int) -> None:
        if self.lesson and 1 <= number <= len(self.lesson.step):
            with reporting(self._window):
                self._enter(number, self._staged(self.lesson, number))

    def _enter(self, number: int, staged: Staged) -> None:
        is_new = self.staged is None or self.staged.step.tab != staged.step.tab
        self.number, self.staged, self._chosen, self._solved = number, staged, None, None
        if self._name:
            self._window.preferences.setValue(f"lessons/{self._name}/step", number)
        if is_new:
            self._window.use_session(Session(current=staged.step.tab))
        self._set_scene(staged.step, staged.result)

    def _set_scene(self, scene: Scene, result: Result) -> None:
        self._window.page.open_on(result.settings, scene.at, scene.play)
        self._window.session.history.clear()
        self._show()

    def attach(self, panel: LessonPanel) -> None:
        """The window has built its page and this panel anew."""
        self.panel = panel
        panel.leave_button.clicked.connect(self.leave)
        panel.back_button.clicked.connect(self.back)
        panel.again_button.clicked.connect(self.again)
        panel.next_button.clicked.connect(self.forward)
        panel.answered.connect(self.reveal)
        self._window.page.presented.connect(self._check_goal)
        self._show()

    @property
    def is_asking(self) -> bool:
        return bool(self.staged and self.staged.step.question and self._chosen is None)

    def _show(self) -> None:
        assert self.lesson and self.staged and self.panel
        step, page = self.staged.step, self._window.page
        scene = step.question if step.question and not self.is_asking else step
        # Before a prediction there is nothing to try out.
        form = page.guide([] if self.is_asking else step.controls, scene.panel or step.panel)
        self._window.hide_answers(step.hide_answers and scene is step)
        self.panel.show_place(said(self.lesson.title), self.number, len(self.lesson.step), self.is_asking)
        self.panel.show_step(self.staged, self._chosen, form, self._solved)
        page.setFocus()

    def reveal(self, chosen: int) -> None:
        if self.is_asking and self.staged and self.staged.step.question and self.staged.revealed:
            self._chosen = chosen
            self._set_scene(self.staged.step.question, self.staged.revealed)

    def _check_goal(self) -> None:
        page, staged = self._window.page, self.staged
        if not (staged and staged.step.goal and self.panel) or self._solved:
            return
        if page.is_finished and page.result and staged.meets_goal(page.result):
            self._solved = page.result
            self.panel.show_success(staged, page.result)

    def again(self) -> None:
        self.go_to(self.number)

    def back(self) -> None:
        self.go_to(self.number - 1)

    def forward(self) -> None:
        if self.is_asking:
            self.reveal(0)
        elif self.lesson and self.number < len(self.lesson.step):
            self.go_to(self.number + 1)
        elif self.lesson:
            self._finish()

    def _finish(self) -> None:
        names, stored = list(built_in()), self._window.preferences
        later = names[names.index(self._name) + 1 :] if self._name else []
        if self._name:
            stored.setValue(f"lessons/{self._name}/finished", True)
            stored.remove(f"lessons/{self._name}/step")
        self.leave()
        if later:
            self._offer(_("Well done. The next lesson is “{title}”."), later[0])

    def leave(self) -> None:
        if self.lesson:
            self.lesson = self.staged = self.panel = None
            self._window.use_session(self._window.documents.session)
            self._window.hide_answers(False)

    def offer_first(self) -> None:
        if not self._window.preferences.contains("lessons/offered"):
            self._window.preferences.setValue("lessons/offered", True)
            self._offer(_("New here? The first lesson is “{title}”."), next(iter(built_in())))

    def _offer(self, message: str, name: str) -> None:
        self._window.notice.offer(
            message.format(title=said(built_in_title(name))), _("Begin"), partial(self.start, name)
        )
