"""Colours, fonts and the style sheet. A colour keeps its meaning in every tab."""

import re
from dataclasses import asdict, dataclass
from functools import cache, lru_cache
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QGuiApplication, QIcon, QPalette
from PySide6.QtWidgets import QApplication

import resources

FAMILIES = ["Fitlens Sans", "Fitlens Han"]


@dataclass(frozen=True)
class Theme:
    page: str
    card: str
    line: str
    ink: str
    muted: str
    faint: str
    accent: str
    on_accent: str
    error: str
    # The heat map, from the lowest loss to the highest, and its contours.
    low: str
    high: str
    contour: str
    # Okabe and Ito's colours come first.
    series: tuple[str, ...]
    # A ramp for the weights of a model.
    weights: tuple[str, ...]

    @property
    def train(self) -> str:
        return self.series[0]

    @property
    def held(self) -> str:
        return self.series[1]

    @property
    def classes(self) -> tuple[str, ...]:
        """For many classes. Clear of the colours of training, held-out and test rows."""
        return tuple(self.series[slot] for slot in (2, 7, 10, 6, 9, 5, 8, 4))

    @property
    def test(self) -> str:
        return self.series[3]

    @property
    def positive(self) -> str:
        return self.series[4]

    @property
    def negative(self) -> str:
        return self.series[0]

    def nth(self, slot: int) -> str:
        return self.series[slot % len(self.series)]


LIGHT = Theme(
    page="#f4f5f9",
    card="#ffffff",
    line="#dde1e9",
    ink="#1b2330",
    muted="#545e6f",
    faint="#a6afbd",
    accent="#2458d3",
    on_accent="#ffffff",
    error="#b3261e",
    low="#ffffff",
    high="#a3b4d2",
    contour="#8a9ab8",
    series=(
        *("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9"),
        *("#a89b00", "#7048c6", "#8c564b", "#b0174f", "#30363f"),
    ),
    weights=("#3b1a8c", "#9c2a8f", "#d9476b", "#8a8f2a", "#1f9e77", "#14666b"),
)
DARK = Theme(
    page="#12161d",
    card="#1b212b",
    line="#323b49",
    ink="#e9edf3",
    muted="#a2adbd",
    faint="#657084",
    accent="#7aa5ff",
    on_accent="#0e1420",
    error="#ff9a8f",
    low="#131820",
    high="#41506c",
    contour="#64769a",
    series=(
        *("#3d9fe0", "#f0ad1d", "#1fc193", "#e08fbc", "#f5792a", "#a3dcfa"),
        *("#f0e442", "#a98af0", "#c4937f", "#ff5c8d", "#aab4c2"),
    ),
    weights=("#a08cff", "#e07ad6", "#ff7d93", "#cfd35c", "#45d6a3", "#7fd8dc"),
)
_current, _zoom = LIGHT, 1.0


def current() -> Theme:
    return _current


def zoom() -> float:
    return _zoom


def px(length: float) -> int:
    """A widget's length at the present text size. Plots are scaled as a whole instead."""
    return round(length * _zoom)


def apply(mode: str, text_size: float = 1.0) -> None:
    """`mode` is "light", "dark" or "system"."""
    global _current, _zoom
    _zoom = text_size
    is_system_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    _current = DARK if mode == "dark" or (mode == "system" and is_system_dark) else LIGHT
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    app.setFont(font(px(14)))
    app.setPalette(_palette(_current))
    sheet = Template(
        re.sub(r"(\d+)px", lambda size: f"{px(int(size[1]))}px", (resources.FOLDER / "style.qss").read_text("utf-8"))
    )
    app.setStyleSheet(sheet.substitute(asdict(_current), icons=(resources.FOLDER / "icons").as_posix()))


def _palette(theme: Theme) -> QPalette:
    palette, role = QPalette(QColor(theme.card), QColor(theme.card)), QPalette.ColorRole
    for roles, colour in (
        ((role.WindowText, role.Text, role.ButtonText, role.ToolTipText), theme.ink),
        ((role.Base, role.ToolTipBase), theme.card),
        ((role.Highlight, role.Link), theme.accent),
        ((role.HighlightedText,), theme.on_accent),
        ((role.PlaceholderText,), theme.muted),
    ):
        for one in roles:
            palette.setColor(one, QColor(colour))
    return palette


@cache
def _install_fonts() -> None:
    for path in (resources.FOLDER / "fonts").glob("*.[ot]tf"):
        QFontDatabase.addApplicationFont(str(path))


@cache
def font(size: int, bold: bool = False) -> QFont:
    _install_fonts()
    made = QFont(FAMILIES)
    made.setPixelSize(size)
    made.setBold(bold)
    made.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    made.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    return made


def icon(name: str) -> QIcon:
    return QIcon(str(resources.FOLDER / "icons" / f"{name}.svg"))


@cache
def tint(colour: str, opacity: float) -> str:
    """The colour, partly transparent."""
    return f"#{round(255 * opacity):02x}{colour[-6:]}"


@lru_cache(1024)
def blend(first: str, second: str, share: float) -> str:
    pairs = zip(bytes.fromhex(first[-6:]), bytes.fromhex(second[-6:]), strict=True)
    return "#" + bytes(round(a + (b - a) * share) for a, b in pairs).hex()
