"""Lays out the editors of a Fields class, and keeps them in step with its values."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QBoxLayout, QLabel, QWidget

from engine.controls import Buttons, Choice, Control, Hidden, Number, Pick, Picks, Source, Switch, Toggle
from engine.descent.runner import Roster, Runner
from engine.settings import Fields, Offer
from engine.text import _
from gui import theme
from gui.form.editors import ButtonsEditor, ComboEditor, Editor, NumberEditor, PicksEditor, TextEditor, ToggleEditor
from gui.form.roster import RosterEditor
from gui.layouts import column
from gui.widgets import button, label, tooltip

NO_OFFER = Offer()


def make_editor(control: Control) -> Editor[Any]:
    match control:
        case Number():
            return NumberEditor(control)
        case Toggle():
            return ToggleEditor(control)
        case Buttons():
            return ButtonsEditor(control)
        case Choice() | Pick() | Source():
            return ComboEditor(control)
        case Picks():
            return PicksEditor(control)
        case Roster():
            return RosterEditor(control, partial(Form, Runner))
    return TextEditor(control)


class Form(QWidget):
    # Changes, and whether more are to follow in the same gesture.
    edited = Signal(object, bool)
    released = Signal()

    def __init__(self, fields: type[Fields], only: Sequence[str] = ()) -> None:
        """`only` names the fields to show, with no headings."""
        super().__init__()
        self._controls = {name: fields.controls()[name] for name in only} or fields.controls()
        self.editors: dict[str, Editor[Any]] = {}
        self._headings: dict[QLabel, tuple[str, ...]] = {}
        self._last: tuple[Fields, Fields | None, Mapping[str, Offer], Mapping[str, Any]] | None = None
        self._layout = column(spacing=5)
        self.setLayout(self._layout)
        for title, names in ({"": tuple(only)} if only else fields.sections).items():
            if title:
                self._layout.addWidget(heading := label(_(title), "heading"))
                self._headings[heading] = names
            for name in names:
                editor = self._add(name, self._layout)
                if self._controls[name].label == title:
                    editor.name_label.hide()
        for name, control in self._controls.items():
            if isinstance(control, Switch) and not only:
                self._add(name, None)
        self._folded = [
            name
            for name, control in self._controls.items()
            if name not in self.editors and not isinstance(control, Hidden)
        ]
        self._folded.sort(key=lambda name: name == "seed")
        self.more_button = button(_("More settings"), self._fold, "fold")
        self.more_button.setToolTip(tooltip(_("The settings that are needed less often.")))
        self.more_button.setIcon(theme.icon("right"))
        self._layout.addWidget(self.more_button)
        self.more_button.setVisible(bool(self._folded))
        self._is_unfolded = bool(only)

    def _add(self, name: str, layout: QBoxLayout | None) -> Editor[Any]:
        editor = self.editors[name] = make_editor(self._controls[name])
        editor.edited.connect(lambda value, continues: self.edited.emit({name: value}, continues))
        editor.released.connect(self.released)
        if layout is not None:
            layout.addWidget(editor)
        return editor

    def _fold(self) -> None:
        self._is_unfolded = not self._is_unfolded
        self.more_button.setIcon(theme.icon("down" if self._is_unfolded else "right"))
        for name in self._folded:
            if name not in self.editors:  # Built only when wanted, to keep the tab quick to open.
                self._add(name, self._layout).hide()
        if self._last:
            self.present(*self._last)

    def present(
        self, fields: Fields, answered: Fields | None, offers: Mapping[str, Offer], overrides: Mapping[str, Any] = {}
    ) -> None:
        """`offers` came from a run of `answered`. A field that has been edited since shows its new value."""
        self._last = fields, answered, offers, overrides
        unused = fields.unused() | {name for name, offer in offers.items() if offer.is_unused}
        folded = () if self._is_unfolded else {*self._folded, *fields.tucked()}
        for name, editor in self.editors.items():
            is_wanted = name not in unused and name not in folded
            if is_wanted:
                value, offer = overrides.get(name, getattr(fields, name)), offers.get(name, NO_OFFER)
                is_settled = answered is not None and getattr(answered, name) == value
                # A span without a value says that there is no one value to show.
                if (value in (None, ()) and name in offers) or (is_settled and (offer.value is not None or offer.span)):
                    value = offer.value
                editor.present(value, offer)
            if editor.isHidden() == is_wanted:
                editor.setVisible(is_wanted)
        for heading, names in self._headings.items():
            if heading.isHidden() != (is_idle := unused.issuperset(names)):
                heading.setHidden(is_idle)

    def forget(self) -> None:
        for editor in self.editors.values():
            editor.shown = None

    def complain(self, name: str, message: str) -> None:
        if name in self.editors:
            self.editors[name].complain(message)

    def clear_complaints(self) -> None:
        for editor in self.editors.values():
            if editor.error.text():
                editor.complain("")
