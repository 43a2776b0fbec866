"""One editor for each kind of Control."""

import math
from collections.abc import Mapping
from typing import Any, Generic, TypeVar

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QBoxLayout, QCheckBox, QLineEdit, QMenu, QWidget

from engine.controls import Buttons, Choice, Control, Number, Numbers, Picks, Source, Switch, Toggle, Words
from engine.data import sources
from engine.descent.formula import FormulaError
from engine.errors import InputError
from engine.settings import Offer
from engine.text import _, listed, rounded
from gui import theme
from gui.layouts import column, row
from gui.widgets import KEYBOARD_ONLY, BigSwitch, Combo, Slider, button, label, no_shortcut, tooltip

C = TypeVar("C", bound=Control)
TICKS = 1000


class Editor(QWidget, Generic[C]):
    # A value, and whether more are to follow in the same gesture.
    edited = Signal(object, bool)
    released = Signal()

    def __init__(self, control: C) -> None:
        super().__init__()
        self.control = control
        self.name_label = label(_(control.label), "name")
        self.hint = label("", "hint")
        self.error = label("", "error")
        self.shown: tuple[Any, Offer] | None = None
        self.setLayout(column(self.build(), self.hint, self.error))
        if self.name_label.parent() is None:  # The editor names itself.
            self.name_label.setParent(self)
            self.name_label.hide()
        self.hint.hide()
        self.error.hide()
        self.setToolTip(tooltip(_(control.help)))
        for child in self.findChildren(QWidget):
            if child.focusPolicy() != Qt.FocusPolicy.NoFocus and not child.accessibleName():
                child.setAccessibleName(_(control.label))

    def build(self) -> QBoxLayout:
        raise NotImplementedError

    def display(self, value: Any, offer: Offer) -> None:
        raise NotImplementedError

    def present(self, value: Any, offer: Offer) -> None:
        if (value, offer) != self.shown:
            self.shown = value, offer
            self.display(value, offer)
            self.name_label.setText(offer.label or _(self.control.label))
            self.hint.setText(offer.hint)
            self.hint.setVisible(bool(offer.hint))

    def complain(self, message: str) -> None:
        """An empty message clears the last one."""
        self.error.setText(message)
        self.error.setVisible(bool(message))
        if message and self.shown:
            self.display(*self.shown)

    def typed_box(self) -> QLineEdit:
        self.box = QLineEdit()
        self.box.editingFinished.connect(self._read_box)
        return self.box

    def _read_box(self) -> None:
        if not self.box.isModified():
            return
        text = self.box.text()
        self.box.setModified(False)
        try:
            value = self.control.parse(text)
            self.control.check(value)
        except InputError as error:
            self.complain(str(error))
            if isinstance(error, FormulaError):
                self.box.setText(text)
                self.box.setSelection(error.start, error.length)
            return
        self.complain("")
        self.box.clearFocus()
        self.edited.emit(value, False)

    def set_box(self, text: str) -> None:
        if not (self.box.hasFocus() and self.box.isModified()):
            self.box.setText(text)
            self.box.setCursorPosition(0)


class NumberEditor(Editor[Number]):
    def build(self) -> QBoxLayout:
        self._span = self.control.slider or (self.control.low, self.control.high)
        self.slider = Slider()
        self.slider.moved.connect(self._slide)
        self.slider.sliderReleased.connect(self.released)
        box = self.typed_box()
        box.setFixedWidth(theme.px(76))
        box.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.name_label.setMinimumWidth(1)
        return column(row(self.name_label, None, box, spacing=0), self.slider, spacing=0)

    def _value_at(self, position: int) -> float:
        control, (low, high) = self.control, self._span
        share = position / self.slider.maximum()
        if control.log and control.low == 0 and position == 0:
            return 0.0
        if control.log:
            value = rounded(low * (high / low) ** share, 2)
        else:
            step = 10.0 ** math.floor(math.log10((high - low) / 50))
            value = low + share * (high - low)
            value = value if control.whole else rounded(round(value / step) * step, 12)
        value = min(max(high if share == 1 and control.whole else value, control.low), control.high)
        return round(value) if control.whole else value

    def _position_of(self, value: float) -> int:
        low, high = self._span
        value = min(max(value, low), high)
        share = math.log(value / low) / math.log(high / low) if self.control.log else (value - low) / (high - low)
        return round(share * self.slider.maximum())

    def _slide(self, position: int) -> None:
        self.edited.emit(self._value_at(position), True)

    def display(self, value: float | None, offer: Offer) -> None:
        self._span = offer.span or self._span
        counts = self.control.whole and not self.control.log
        self.slider.setRange(0, round(self._span[1] - self._span[0]) if counts else TICKS)
        self.slider.setSingleStep(1 if counts else TICKS // 100)
        self.slider.setPageStep(max(1, self.slider.maximum() // 10))
        self.set_box("" if value is None else self.control.show(value))
        self.box.setPlaceholderText(_("mixed") if offer.span else "")
        # Where several positions round to one value, the handle stays where the user put it.
        if (
            value is not None
            and not self.slider.isSliderDown()
            and self._value_at(self.slider.sliderPosition()) != value
        ):
            self.slider.setValue(self._position_of(value))


class TextEditor(Editor[Control]):
    def build(self) -> QBoxLayout:
        box = self.typed_box()
        box.setMinimumHeight(theme.px(28))
        return column(self.name_label, box)

    def display(self, value: Any, offer: Offer) -> None:
        self.set_box(self.control.show(value or ()) if isinstance(self.control, Numbers | Words) else value)


class ToggleEditor(Editor[Toggle]):
    def build(self) -> QBoxLayout:
        title = _(self.control.label)
        self.check = BigSwitch(title, _("On"), _("Off")) if self.control.prominent else QCheckBox(no_shortcut(title))
        self.check.setFocusPolicy(KEYBOARD_ONLY)
        self.check.clicked.connect(lambda checked: self.edited.emit(checked, False))
        return column(self.check)

    def display(self, value: bool | None, offer: Offer) -> None:
        self.check.setChecked(bool(value))


class ComboEditor(Editor[Control]):
    def build(self) -> QBoxLayout:
        self.combo = Combo()
        self.combo.chosen.connect(lambda key: self.edited.emit(key, False))
        return column(self.name_label, self.combo)

    def display(self, value: str | None, offer: Offer) -> None:
        options: Mapping[str, str] = offer.options
        if isinstance(self.control, Choice) and not options:
            options = {key: _(title) for key, title in self.control.options.items()}
        if isinstance(self.control, Source):
            keys = [*self.control.suggested, *options, *filter(None, [value])]
            options = {key: _(sources.BUILT_IN[key]) if key in sources.BUILT_IN else key for key in keys}
        self.combo.offer(options, value)


class ButtonsEditor(Editor[Buttons]):
    def build(self) -> QBoxLayout:
        self.buttons = {}
        for key, title in self.control.options.items():
            if title:
                self.buttons[key] = made = button(_(title), lambda key=key: self._press(key))  # type: ignore[misc]
                made.setCheckable(True)
                made.setAccessibleName(_(title))
        buttons = row(*self.buttons.values(), spacing=4)
        return buttons if isinstance(self.control, Switch) else column(self.name_label, buttons)

    def _press(self, key: str) -> None:
        self.display(key, Offer())
        self.edited.emit(key, False)

    def display(self, value: str, offer: Offer) -> None:
        for key, one in self.buttons.items():
            one.setChecked(key == value)


class PicksEditor(Editor[Picks]):
    MOST_LISTED = 300

    def build(self) -> QBoxLayout:
        self.button = button("", role="picker")
        self.menu = QMenu(self)
        self.menu.aboutToShow.connect(self._fill_menu)
        self.menu.triggered.connect(self._pick)
        self.button.setMenu(self.menu)
        return column(self.name_label, self.button)

    def display(self, value: tuple[str, ...] | None, offer: Offer) -> None:
        self._picked, self._offer = value or (), offer
        titles = [offer.options.get(key, key) for key in self._picked]
        text = listed(titles) if len(self._picked) < 4 else _("{count} columns").format(count=len(self._picked))
        self.button.setText(
            "   " + no_shortcut(self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, theme.px(185)))
        )

    def _fill_menu(self) -> None:
        self.menu.clear()
        options = list(self._offer.options)[: self.MOST_LISTED]
        for key in options:
            action = self.menu.addAction(no_shortcut(self._offer.options[key]))
            action.setCheckable(True)
            action.setChecked(key in self._picked)
            toggled = [one for one in self._offer.options if (one in self._picked) != (one == key)]
            if self._offer.most and len(toggled) > self._offer.most:
                toggled = [*self._picked[1:], key]
            action.setData(toggled if self._offer.several else [key])
        if self._offer.several and len(options) > 2:
            self.menu.addSeparator()
            only = QMenu(_("Only"), self.menu)
            self.menu.addMenu(only)
            for key in options:
                only.addAction(no_shortcut(self._offer.options[key])).setData([key])

    def _pick(self, action: QAction) -> None:
        if action.data():
            self.edited.emit(tuple(action.data()), False)
