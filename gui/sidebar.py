"""The column on the left of a tab: its examples, its form, Reset and New seed."""

from collections.abc import Mapping

from PySide6.QtWidgets import QFrame, QWidget

from engine.result import Lab
from engine.settings import Settings
from engine.text import _
from gui import theme
from gui.form.form import Form
from gui.layouts import column, row, scroll_area
from gui.widgets import Combo, button, label, tooltip

WIDTH = 266


class Sidebar(QFrame):
    def __init__(self, lab: Lab) -> None:
        super().__init__()
        self.setObjectName("sidebar")
        self.setFixedWidth(theme.px(WIDTH))
        self._titles: Mapping[str, str] = {name: _(example.title) for name, example in lab.examples.items()}
        self._names = {lab.example(name).without_cosmetics(): name for name in lab.examples}
        self._shown: Settings | None = None
        self.examples = Combo()
        self.examples.setAccessibleName(_("Example"))
        self.examples.setToolTip(tooltip(_("Sets the whole tab to something worth seeing.")))
        self.examples.setPlaceholderText(_("Your own settings"))
        self.form = Form(lab.settings)
        self.reset_button, self.seed_button = button(_("Reset")), button(_("New seed"))
        self.reset_button.setToolTip(
            tooltip(_("Go back to the last example, table of your own or save, whichever came last."))
        )
        self.seed_button.setToolTip(tooltip(_("Draw everything that is random afresh.")))

        content = QWidget()
        content.setFixedWidth(theme.px(WIDTH - 9))
        content.setLayout(layout := column(label(_("Example"), "heading"), self.examples, self.form, None, spacing=5))
        layout.setContentsMargins(15, 4, 7, 6)
        scroll = scroll_area()
        scroll.setWidget(content)
        buttons = row(self.reset_button, self.seed_button, spacing=10)
        buttons.setContentsMargins(15, 4, 15, 12)
        self.setLayout(layout := column(scroll, buttons))
        layout.setContentsMargins(0, 0, 1, 0)

    def show_example_of(self, settings: Settings) -> None:
        if settings is not self._shown:
            self._shown = settings
            # An example that leaves the view as it is stays the same example in another.
            plain, usual = settings.without_cosmetics(), {"show": settings.defaults()["show"]}
            name = self._names.get(plain) or self._names.get(plain.model_copy(update=usual))
            self.examples.offer(self._titles, name)
