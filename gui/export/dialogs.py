"""The dialogs that show a picture or a script before it is saved or copied."""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QFontDatabase, QPixmap
from PySide6.QtWidgets import QBoxLayout, QDialog, QLabel, QPlainTextEdit, QWidget

from engine.controls import Choice, Number, Pick
from engine.settings import Fields, Offer
from engine.text import N_, _
from gui import theme
from gui.export.figure import ANIMATION_SIZE, LARGEST, SMALLEST, USUAL_SIZE, Figure
from gui.form.form import Form
from gui.layouts import column, row
from gui.page import Page
from gui.plots.desk import Frame
from gui.widgets import button, label

KINDS = {"png": N_("PNG image"), "pdf": N_("PDF, vector"), "svg": N_("SVG, vector"), "gif": N_("GIF of the playback")}


class Picture(Fields):
    sections: ClassVar[Mapping[str, tuple[str, ...]]] = {"": ("panel", "kind", "width", "height")}

    panel: Annotated[str, Pick(N_("What to show"), N_("The whole tab, or one of its panels."))] = ""
    kind: Annotated[str, Choice(N_("Format"), N_("A vector file stays sharp at any size."), KINDS)] = "png"
    width: Annotated[int, Number(N_("Width"), N_("In pixels."), SMALLEST, LARGEST, whole=True, slider=(400, 3840))]
    height: Annotated[int, Number(N_("Height"), N_("In pixels."), SMALLEST, LARGEST, whole=True, slider=(400, 2160))]

    def implied_by(self, changes: Mapping[str, Any]) -> dict[str, Any]:
        if (changes.get("kind", self.kind) == "gif") == (self.kind == "gif"):
            return {}
        size = USUAL_SIZE if self.kind == "gif" else ANIMATION_SIZE
        return {"width": size.width(), "height": size.height()}


USUAL = Picture(width=USUAL_SIZE.width(), height=USUAL_SIZE.height())


def figure_of(page: Page, picture: Picture, size: QSize | None = None) -> Figure:
    return Figure(page.name, size or QSize(picture.width, picture.height), picture.panel, page.desk.hides_answers)


class _SaveOrCopy(QDialog):
    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.wants_copy = False
        self.copy_button, self.save_button = button(_("Copy"), self._copy), button(_("Save…"), self.accept, "primary")
        self.save_button.setDefault(True)

    def lay_out(self, content: QWidget | QBoxLayout, *hints: QWidget) -> None:
        buttons = row(*hints, None, button(_("Cancel"), self.reject), self.copy_button, self.save_button)
        self.setLayout(layout := column(content, buttons, spacing=12))
        layout.setContentsMargins(14, 14, 14, 14)

    def _copy(self) -> None:
        self.wants_copy = True
        self.accept()


class PictureDialog(_SaveOrCopy):
    def __init__(self, page: Page, frame: Frame[Any], picture: Picture) -> None:
        super().__init__(page.window(), _("Export a picture"))
        self._page, self._frame, self.picture = page, frame, picture
        panels = {panel.name: panel.title() for panel in page.stage.view.panels.values()}
        self._offers = {"panel": Offer(options={"": _("The whole tab")} | panels)}
        self.form, self._preview = Form(Picture), QLabel(alignment=Qt.AlignmentFlag.AlignCenter)
        self.form.setFixedWidth(theme.px(240))
        self._preview.setFixedSize(QSize(640, 420))
        self.lay_out(row(column(self.form, None), self._preview, spacing=14))
        self.form.edited.connect(self._edit)
        self._edit({})

    def _edit(self, changes: Mapping[str, Any]) -> None:
        picture = self.picture = self.picture.replace(**changes)
        self.form.present(picture, None, self._offers)
        self.copy_button.setEnabled(picture.kind == "png")
        size = QSize(picture.width, picture.height).scaled(self._preview.size(), Qt.AspectRatioMode.KeepAspectRatio)
        with figure_of(self._page, picture, size.expandedTo(QSize(SMALLEST, SMALLEST))) as figure:
            self._preview.setPixmap(QPixmap.fromImage(figure.image(self._frame)))


class CodeDialog(_SaveOrCopy):
    def __init__(self, parent: QWidget, code: str) -> None:
        super().__init__(parent, _("The code behind this view"))
        self.code = QPlainTextEdit(code, readOnly=True, lineWrapMode=QPlainTextEdit.LineWrapMode.NoWrap)
        font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        font.setFamilies([*font.families(), *theme.FAMILIES])
        font.setPixelSize(theme.px(13))
        self.code.setFont(font)
        self.code.setAccessibleName(self.windowTitle())
        hint = label(_("It needs only numpy and scikit-learn. Copy and Save include every row of the data."), "name")
        self.lay_out(self.code, hint)
        self.resize(QSize(theme.px(1040), theme.px(640)).boundedTo(parent.size()))
