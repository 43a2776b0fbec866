"""Places a tab's panels. A view module says which panels a Frame needs, as rows and columns."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeAlias

from PySide6.QtCore import QRect
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from engine.result import Result
from gui import theme
from gui.plots.desk import Desk, Frame
from gui.plots.panel import Panel
from gui.status import Veil

GAP = 10
Tile: TypeAlias = "type[Panel[Any]] | Split"


@dataclass(frozen=True)
class Split:
    is_row: bool
    # Each tile with its share of the room.
    parts: tuple[tuple[float, Tile], ...]


def beside(*parts: tuple[float, Tile]) -> Split:
    return Split(True, parts)


def stacked(*parts: tuple[float, Tile]) -> Split:
    return Split(False, parts)


def _placed(tile: Tile, area: QRect, gap: int) -> Iterator[tuple[type[Panel[Any]], QRect]]:
    if not isinstance(tile, Split):
        yield tile, area
        return
    room = (area.width() if tile.is_row else area.height()) + gap
    total, used = sum(share for share, _tile in tile.parts), 0.0
    for share, part in tile.parts:
        start, end = round(room * used / total), round(room * (used + share) / total) - gap
        used += share
        if tile.is_row:
            yield from _placed(part, QRect(area.left() + start, area.top(), end - start, area.height()), gap)
        else:
            yield from _placed(part, QRect(area.left(), area.top() + start, area.width(), end - start), gap)


def panel_names(tab: str, result: Result) -> list[str]:
    from gui.views import load_view  # The views are built from this module.

    frame = Frame(result, result.settings, result.timeline().rest, is_playing=False)
    return [kind.name for kind, _place in _placed(load_view(tab)(frame), QRect(), 0)]


class View(QWidget):
    def __init__(self, arrange: Callable[[Frame[Any]], Tile], desk: Desk) -> None:
        super().__init__()
        self._arrange, self._desk = arrange, desk
        self._frame: Frame[Any] | None = None
        self._filling: type[Panel[Any]] | None = None
        self._built: dict[type[Panel[Any]], Panel[Any]] = {}
        self._places: dict[type[Panel[Any]], QRect] = {}
        self.veil = Veil(self)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    @property
    def panels(self) -> dict[str, Panel[Any]]:
        """Those in sight, by the name of their class."""
        return {kind.__name__: self._built[kind] for kind in self._places}

    @property
    def is_filled(self) -> bool:
        return self._filling is not None

    def show_frame(self, frame: Frame[Any], alone: str = "") -> None:
        """`alone` names a panel that is to fill the view."""
        self._frame = frame
        places = dict(_placed(self._arrange(frame), self.rect(), round(GAP * self._desk.zoom)))
        self._filling = next((kind for kind in places if kind is self._filling or kind.name == alone), None)
        if self._filling:
            places = {self._filling: self.rect()}
        is_moved, self._places = places != self._places, places
        for kind, place in places.items():
            panel = self._built.get(kind) or self._build(kind)
            if is_moved:
                panel.place(place)
                panel.fill_button.setIcon(theme.icon("shrink" if self._filling else "expand"))
            panel.show_frame(frame, is_moved)
        if is_moved:
            for kind, panel in self._built.items():
                panel.setVisible(kind in places)
            self.veil.raise_()

    def fill_with(self, kind: type[Panel[Any]] | None) -> None:
        self._filling = None if kind is self._filling else kind
        self._show_again()

    def refresh(self) -> None:
        for panel in self.panels.values():
            panel.prepare()
            panel.surface.update()

    def describe(self, takeaway: str) -> None:
        self.setAccessibleDescription(takeaway)
        for panel in self.panels.values():
            panel.setAccessibleDescription(takeaway)

    def repaint_cards(self) -> None:
        self._places = {}
        self._show_again()
        self.update()

    def _build(self, kind: type[Panel[Any]]) -> Panel[Any]:
        panel = self._built[kind] = kind(self._desk, self)
        panel.fill_toggled.connect(partial(self.fill_with, kind))
        panel.lit_changed.connect(self.refresh)
        return panel

    def _show_again(self) -> None:
        if self._frame:
            self.show_frame(self._frame)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.veil.setGeometry(self.rect())
        self._show_again()
