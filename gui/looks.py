"""Theme, language, text size and presentation mode."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QLocale, QObject, Qt, QTranslator
from PySide6.QtGui import QGuiApplication

from engine.text import LANGUAGES, language, use_language
from gui import theme

if TYPE_CHECKING:
    from gui.window import Window

TEXT_SIZES = (0.9, 1.0, 1.1, 1.25, 1.5, 1.75, 2.0, 2.5, 3.0)
# The least room, at the usual text size, in which a tab can be laid out.
LEAST_WIDTH, LEAST_HEIGHT = 1024, 576


def system_language() -> str:
    return "zh" if QLocale.system().uiLanguages()[:1] and QLocale.system().uiLanguages()[0].startswith("zh") else "en"


class Looks(QObject):
    def __init__(self, window: "Window", code: str | None) -> None:
        super().__init__(window)
        self._window, stored = window, window.preferences
        self.theme = str(stored.value("theme", "system"))
        self.is_presenting, self.shows_controls = False, True
        size = str(stored.value("text size", "1.0"))
        # For the window, and for presenting.
        self._sizes = {False: float(size) if size in map(str, TEXT_SIZES) else 1.0, True: 1.0}
        self._state_before = Qt.WindowState.WindowNoState
        self._stock_words = QTranslator(self)
        code = code or str(stored.value("language", ""))
        self._use_language(code if code in LANGUAGES else system_language())
        self._apply()
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_system)

    def _fitting_sizes(self) -> list[float]:
        screen = self._window.screen().size()
        most = min(screen.width() / LEAST_WIDTH, screen.height() / LEAST_HEIGHT)
        return [size for size in TEXT_SIZES if size <= max(most, 1.25)]

    def _apply(self) -> None:
        theme.apply(self.theme, min(self._sizes[self.is_presenting], self._fitting_sizes()[-1]))

    def _follow_system(self) -> None:
        self.set_theme(self.theme)

    def set_theme(self, mode: str) -> None:
        self.theme = mode
        self._window.preferences.setValue("theme", mode)
        self._apply()
        for page in self._window.pages.values():
            page.refresh()

    def _use_language(self, code: str) -> None:
        use_language(code)
        QCoreApplication.removeTranslator(self._stock_words)
        folder = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
        if code == "zh" and self._stock_words.load("qtbase_zh_CN", folder):
            QCoreApplication.installTranslator(self._stock_words)

    def set_language(self, code: str) -> None:
        self._window.preferences.setValue("language", code)
        if code != language():
            self._window.rebuild(lambda: self._use_language(code))

    def step_text_size(self, steps: int) -> None:
        """0 goes back to the usual size."""
        sizes = self._fitting_sizes()
        size = (
            sizes[min(max(sizes.index(theme.zoom()) + steps, 0), len(sizes) - 1)]
            if steps and theme.zoom() in sizes
            else 1.0
        )
        self._sizes[self.is_presenting] = size
        self._window.preferences.setValue("text size", str(self._sizes[False]))
        if size != theme.zoom():
            self._window.rebuild(self._apply)

    def toggle_presenting(self) -> None:
        window, screen = self._window, self._window.screen().size()
        self.is_presenting = not self.is_presenting
        self.shows_controls = not self.is_presenting
        if self.is_presenting:
            # As on a screen of 1280 by 720, or somewhat larger if the screen is that small.
            roomy = max(1.1, min(screen.width() / 1280, screen.height() / 720))
            self._sizes[True] = max(self._sizes[False], *(size for size in TEXT_SIZES if size <= roomy))
            self._state_before = window.windowState()
        window.rebuild(self._apply)
        window.setWindowState(Qt.WindowState.WindowFullScreen if self.is_presenting else self._state_before)

    def toggle_full_screen(self) -> None:
        self._window.setWindowState(self._window.windowState() ^ Qt.WindowState.WindowFullScreen)

    def toggle_controls(self) -> None:
        self.shows_controls = not self.shows_controls
        self._window.arrange_page()
