"""The main window: a tab for each lab, and a lesson beside them."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QDeadlineTimer, QEvent, QMimeData, QSettings, QSize, Qt, QThread, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QMainWindow, QTabWidget, QWidget

from engine.labs import TITLES, load_lab
from engine.text import _
from gui import tasks, theme
from gui.dialogs import reporting
from gui.files.documents import Documents
from gui.jobs import Jobs
from gui.layouts import row
from gui.lessons.guide import Guide
from gui.lessons.panel import LessonPanel
from gui.looks import LEAST_HEIGHT, LEAST_WIDTH, Looks
from gui.menus import Menus
from gui.page import Page
from gui.platform import return_free_memory
from gui.session import Session
from gui.status import Notice
from gui.turns import painting
from gui.widgets import KEYBOARD_ONLY

FAREWELL_MS = 300


class Window(QMainWindow):
    def __init__(self, preferences: QSettings, folder: Path, language: str | None = None) -> None:
        """`folder` is where unsaved work is kept in case of a crash."""
        super().__init__()
        self.setAcceptDrops(True)
        self.preferences = preferences
        self.pages: dict[str, Page] = {}
        self._jobs: dict[str, Jobs] = {}
        self.hides_answers = False
        self._asks_before_closing = True
        self.looks = Looks(self, language)
        self.notice, self.guide, self.documents = Notice(self), Guide(self), Documents(self, folder)
        self.session = self.documents.session
        self.setWindowTitle("fitlens[*]")
        self.setWindowIcon(theme.icon("fitlens"))
        self._build()
        self.resize(self.screen().availableSize().boundedTo(QSize(1440, 900)))

    def _build(self) -> None:
        self.setMinimumSize(
            QSize(theme.px(LEAST_WIDTH), theme.px(LEAST_HEIGHT)).boundedTo(self.screen().availableSize())
        )
        self.menus, self.tabs = Menus(self), QTabWidget()
        self.tabs.tabBar().setFocusPolicy(KEYBOARD_ONLY)
        self.tabs.tabBar().setAccessibleName(_("Tabs"))
        for title in TITLES.values():
            holder = QWidget()
            holder.setLayout(row(spacing=0))
            self.tabs.addTab(holder, _(title))
        self.tabs.setCurrentIndex(list(TITLES).index(self.session.current))
        self.tabs.setCornerWidget(self.menus.corner())
        self.setMenuBar(self.menus)
        self.menus.setHidden(self.looks.is_presenting)
        self.setCentralWidget(self.tabs)
        self.tabs.currentChanged.connect(self._enter_tab)
        self.session.revisited.connect(self.show_tab)
        self._enter_tab()
        if self.guide.lesson:
            self._add_to_tab(panel := LessonPanel())
            self.guide.attach(panel)
        self.tabs.show()  # Now, or the window would be blank for a frame.
        self.notice.raise_()

    def rebuild(self, change: Callable[[], object]) -> None:
        """Makes all widgets anew, with `change` between taking down and building up."""
        was_playing, session = self.page.playback.is_playing, self.session
        self.notice.hide()
        session.revisited.disconnect(self.show_tab)
        for page in self.pages.values():
            page.retire()
        self.pages = {}
        for action in self.actions():
            self.removeAction(action)
        self.tabs.blockSignals(True)
        # Their own buttons may have asked for this, so they are destroyed later.
        self.takeCentralWidget()
        for old in self.tabs, self.menus:
            old.hide()
            old.deleteLater()
        change()
        self._build()
        if was_playing and self.session is session:
            self.page.resume()

    def use_session(self, session: Session) -> None:
        self.rebuild(partial(setattr, self, "session", session))

    @property
    def page(self) -> Page:
        """The tab in sight, built now if this is its first showing."""
        name = self.session.current
        if name not in self.pages:
            if name not in self._jobs:
                self._jobs[name] = Jobs(load_lab(name))
            self.pages[name] = Page(name, self.session, self._jobs[name])
            self.pages[name].reveal_asked.connect(partial(self.hide_answers, False))
            self._add_to_tab(self.pages[name])
        return self.pages[name]

    def _add_to_tab(self, widget: QWidget) -> None:
        layout = self.tabs.currentWidget().layout()
        assert layout is not None
        layout.addWidget(widget)
        widget.show()

    def show_tab(self, name: str) -> None:
        if name != self.session.current:
            self.guide.leave()
        self.tabs.setCurrentIndex(list(TITLES).index(name))

    def _enter_tab(self) -> None:
        name = list(TITLES)[self.tabs.currentIndex()]
        if self.guide.lesson and name != self.session.current:
            self.show_tab(name)
            return
        self.session.current = name
        return_free_memory()
        self.arrange_page()
        if not self.tabs.tabBar().hasFocus():
            self.page.setFocus()

    def arrange_page(self) -> None:
        # A lesson's step brings its own controls.
        in_lesson = self.guide.lesson is not None
        self.page.sidebar.setHidden(in_lesson or not self.looks.shows_controls)
        self.menus.buttons["controls"].setHidden(in_lesson or not self.looks.is_presenting)
        self.page.stage.has_audience = self.looks.is_presenting
        self.page.hide_answers(self.hides_answers)

    def hide_answers(self, hides: bool) -> None:
        self.hides_answers = hides
        self.arrange_page()

    def keep_places(self) -> None:
        for page in self.pages.values():
            page.keep_place()

    def event(self, event: QEvent) -> bool:
        if event.type() != QEvent.Type.UpdateRequest:
            return super().event(event)
        with painting():
            return super().event(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        data = event.mimeData()
        if any(url.isLocalFile() for url in data.urls()) or "\n" in data.text().strip():
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        # The program that it came from waits until this returns, so the preview must come afterwards.
        data = QMimeData()
        data.setUrls(event.mimeData().urls())
        data.setText(event.mimeData().text())
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        QTimer.singleShot(0, self, partial(self._receive, data))

    def _receive(self, data: QMimeData) -> None:
        with reporting(self):
            self.documents.receive(data)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not self.page.follow_key(event.key()) and event.key() == Qt.Key.Key_Escape and self.looks.is_presenting:
            self.looks.toggle_presenting()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.notice.isVisible():
            self.notice.take_place()

    def close_at_once(self) -> None:
        """With no question. Unsaved work is offered at the next start."""
        self.documents.keep_for_next_time()
        self._asks_before_closing = False
        self.close()

    def threads(self) -> list[QThread]:
        return [thread for thread in (*self._jobs.values(), *tasks.running) if thread.isRunning()]

    def closeEvent(self, event: QCloseEvent) -> None:
        self.page.playback.pause()
        if self._asks_before_closing:
            event.ignore()
            with reporting(self):
                self.documents.protect_work()
                event.accept()
            if not event.isAccepted():
                return
            self.documents.recovery.discard()
            self._asks_before_closing = False
        for jobs in self._jobs.values():
            jobs.close()
        for task in tasks.running:
            task.cancel()
        self.preferences.sync()
        deadline = QDeadlineTimer(FAREWELL_MS)
        for thread in self.threads():
            thread.wait(deadline)
