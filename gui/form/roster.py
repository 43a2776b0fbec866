"""The list of runners: a tick for each, and a gear that opens its own settings."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtWidgets import QBoxLayout, QCheckBox, QFrame, QMenu, QToolButton, QWidget

from engine.descent.runner import KINDS, MOST_RUNNERS, Roster, Runner, badges, kind_title
from engine.settings import Offer
from engine.text import _, number
from gui import theme
from gui.form.editors import Editor
from gui.layouts import column, row
from gui.widgets import KEYBOARD_ONLY, button, label, tooltip

if TYPE_CHECKING:
    from gui.form.form import Form

ON_DATA = ("batch", "sgd", "mini-batch", "momentum", "adam")
ON_FORMULA = ("batch", "momentum", "adam")


class _Line(QWidget):
    ticked = Signal()
    opened = Signal()

    def __init__(self) -> None:
        super().__init__()
        # The runner's place in the roster, or the kind that a tick would add.
        self.entry: int | str = 0
        self._colour = ""
        self.check, self.rate = QCheckBox(), label("", "name")
        self.gear = QToolButton()
        self.gear.setIcon(theme.icon("gear"))
        self.gear.setAccessibleName(_("This runner’s settings"))
        self.gear.setToolTip(tooltip(self.gear.accessibleName()))
        self.check.setFocusPolicy(KEYBOARD_ONLY)
        self.gear.setFocusPolicy(KEYBOARD_ONLY)
        self.check.clicked.connect(self.ticked)
        self.gear.clicked.connect(self.opened)
        self.setLayout(row(self.check, None, self.rate, self.gear, spacing=4))
        self.setFixedHeight(theme.px(24))

    def display(self, entry: int | str, title: str, slot: int, rate: str) -> None:
        self.entry = entry
        self.check.setText(title)
        self.check.setChecked(isinstance(entry, int))
        self.rate.setText(rate)
        self.gear.setVisible(isinstance(entry, int))
        if (colour := theme.current().nth(slot)) != self._colour:
            self._colour = colour
            self.check.setStyleSheet(f"::indicator:checked {{ background: {colour}; border-color: {colour}; }}")


class RosterEditor(Editor[Roster]):
    def __init__(self, control: Roster, make_form: Callable[[], "Form"]) -> None:
        self._make_form = make_form
        self._runners: tuple[Runner, ...] = ()
        self._offer = Offer()
        self.popup_form: Form | None = None
        self._open = 0
        super().__init__(control)

    def build(self) -> QBoxLayout:
        self.lines: list[_Line] = []
        self._list = column(spacing=0)
        self.add_button = button(_("+ Add a runner"), role="link")
        self.menu = QMenu(self)
        self.menu.aboutToShow.connect(self._fill_menu)
        self.menu.triggered.connect(lambda action: self._add(action.data()))
        self.add_button.setMenu(self.menu)
        return column(self._list, self.add_button)

    @property
    def _has_rows(self) -> bool:
        return any(not part["batch_size"].is_unused for part in self._offer.parts)

    def display(self, value: tuple[Runner, ...], offer: Offer) -> None:
        self._runners, self._offer = value, offer
        marks = badges(value, self._has_rows)
        rates = [part["rate"].value for part in offer.parts] if len(offer.parts) == len(value) else []
        usual, kinds = ON_DATA if self._has_rows else ON_FORMULA, list(KINDS)
        entries: list[tuple[int, int | str, str, int, str]] = [
            (
                kinds.index(runner.kind),
                place,
                mark.title,
                mark.slot,
                number(rates[place], 3) if len(set(rates)) > 1 else "",
            )
            for place, (runner, mark) in enumerate(zip(value, marks, strict=True))
        ]
        absent = [kind for kind in usual if all(runner.kind != kind for runner in value)]
        entries += [(kinds.index(kind), kind, kind_title(kind, self._has_rows), 0, "") for kind in absent]
        while len(self.lines) < len(entries):
            self._add_line()
        for line, (_order, *shown) in zip(self.lines, sorted(entries, key=lambda entry: entry[0]), strict=False):
            line.display(*shown)  # type: ignore[arg-type]
        for place, line in enumerate(self.lines):
            line.setVisible(place < len(entries))
        self.add_button.setEnabled(len(value) < MOST_RUNNERS)
        self._fill_popup()

    def _add_line(self) -> None:
        line = _Line()
        line.ticked.connect(lambda: self._tick(line.entry))
        line.opened.connect(lambda: self._show_popup(line))
        self.lines.append(line)
        self._list.addWidget(line)

    def _fill_menu(self) -> None:
        self.menu.clear()
        for kind in KINDS:
            if self._has_rows or kind not in ("sgd", "mini-batch"):
                self.menu.addAction(kind_title(kind, self._has_rows)).setData(kind)

    def _add(self, kind: str) -> None:
        self.edited.emit((*self._runners, Runner(kind=kind)), False)

    def _tick(self, entry: int | str) -> None:
        if isinstance(entry, str):
            self._add(entry)
        else:
            self.edited.emit(self._runners[:entry] + self._runners[entry + 1 :], False)

    def _show_popup(self, line: _Line) -> None:
        if self.popup_form is None:
            self.popup_form = self._make_form()
            self.popup_form.edited.connect(self._edit_runner)
            self.popup_form.released.connect(self.released)
            self._popup = QFrame(self, Qt.WindowType.Popup)
            self._popup.setObjectName("popup")
            self._popup.setLayout(layout := column(self.popup_form))
            layout.setContentsMargins(12, 10, 12, 10)
            layout.setSizeConstraint(QBoxLayout.SizeConstraint.SetFixedSize)
            self.popup_form.setFixedWidth(theme.px(230))
        self._open = int(line.entry)
        self._fill_popup()
        corner = line.mapToGlobal(QPoint(line.width() + 16, -12))
        corner.setY(min(corner.y(), self.screen().availableGeometry().bottom() - 440))
        self._popup.move(corner)
        self._popup.show()

    def _fill_popup(self) -> None:
        if self.popup_form and self._open < len(self._runners):
            parts = self._offer.parts
            self.popup_form.present(
                self._runners[self._open], None, parts[self._open] if self._open < len(parts) else {}
            )

    def _edit_runner(self, changes: Mapping[str, Any], continues: bool) -> None:
        runners = list(self._runners)
        runners[self._open] = runners[self._open].replace(**changes)
        self.edited.emit(tuple(runners), continues)
