"""What the entries of the Export menu do."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Annotated, Any, ClassVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QFontDatabase, QGuiApplication, QPixmap
from PySide6.QtWidgets import QDialog, QLabel, QPlainTextEdit, QWidget

from engine.controls import Choice, Number, Pick
from engine.errors import Cancelled, InputError
from engine.export.numbers import save_numbers
from engine.export.script import write_script
from engine.files import write_bytes
from engine.settings import Fields, Offer
from engine.text import N_, _
from gui import theme
from gui.dialogs import path_to_save, reporting, shown
from gui.export.figure import ANIMATION_SIZE, LARGEST, SMALLEST, USUAL_SIZE, Figure
from gui.form.form import Form
from gui.page import Page
from gui.plots.panel import Frame
from gui.status import Notice
from gui.tasks import Task, progress_dialog, wait_for
from gui.widgets import button, column, label, row

SHOWN_ROWS = 8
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


def _finished(page: Page) -> Frame[Any]:
    page.playback.pause()
    if page.error or not page.is_finished or not (frame := page.frame()):
        raise InputError(page.error or _("This tab is not finished yet. Export it once it is."))
    return frame


def _figure(page: Page, picture: Picture, size: QSize | None = None) -> Figure:
    return Figure(page.name, size or QSize(picture.width, picture.height), picture.panel, page.desk.hides_answers)


class PictureDialog(QDialog):
    def __init__(self, page: Page, frame: Frame[Any], picture: Picture) -> None:
        super().__init__(page.window())
        self.setWindowTitle(_("Export a picture"))
        self._page, self._frame, self.picture, self.wants_copy = page, frame, picture, False
        panels = {panel.name: panel.title() for panel in page.stage.view.panels.values()}
        self._offers = {"panel": Offer(options={"": _("The whole tab")} | panels)}
        self.form, self._preview = Form(Picture), QLabel(alignment=Qt.AlignmentFlag.AlignCenter)
        self.form.setFixedWidth(theme.px(240))
        self._preview.setFixedSize(QSize(640, 420))
        self.copy_button = button(_("Copy"), self._copy)
        self.save_button = button(_("Save…"), self.accept, "primary")
        self.save_button.setDefault(True)
        buttons = row(None, button(_("Cancel"), self.reject), self.copy_button, self.save_button)
        self.setLayout(layout := column(row(column(self.form, None), self._preview, spacing=14), buttons, spacing=12))
        layout.setContentsMargins(14, 14, 14, 14)
        self.form.edited.connect(self._edit)
        self._edit({})

    def _edit(self, changes: Mapping[str, Any]) -> None:
        picture = self.picture = self.picture.replace(**changes)
        self.form.present(picture, None, self._offers)
        self.copy_button.setEnabled(picture.kind == "png")
        size = QSize(picture.width, picture.height).scaled(self._preview.size(), Qt.AspectRatioMode.KeepAspectRatio)
        with _figure(self._page, picture, size.expandedTo(QSize(SMALLEST, SMALLEST))) as figure:
            self._preview.setPixmap(QPixmap.fromImage(figure.image(self._frame)))

    def _copy(self) -> None:
        self.wants_copy = True
        self.accept()


def _for_panels_in_sight(page: Page) -> Picture:
    panels = list(page.stage.view.panels.values())
    return USUAL.replace(panel=panels[0].name if page.stage.view.is_filled else "")


def export_picture(page: Page, notice: Notice, kind: str) -> None:
    frame = _finished(page)
    with shown(dialog := PictureDialog(page, frame, _for_panels_in_sight(page).replace(kind=kind))):
        picture = dialog.picture
    if dialog.wants_copy:
        copy_picture(page, notice, picture)
        return
    path = path_to_save(page, _("Export a picture"), Path(f"{picture.panel or page.name}.{picture.kind}"))
    save_picture(page, picture, path)
    _tell_saved(notice, path)


def save_picture(page: Page, picture: Picture, path: Path) -> None:
    frame = _finished(page)
    with _figure(page, picture) as figure:
        if picture.kind == "gif":
            _save_animation(page, frame, figure, path)
        else:
            write_bytes(path, figure.encoded(frame, f".{picture.kind}"))


def _save_animation(page: Page, frame: Frame[Any], figure: Figure, path: Path) -> None:
    from gui.export.animation import Animation, moment, places  # Pillow would slow the start.

    animation, steps = Animation(figure, frame.result), places(frame.result.timeline())
    dialog = progress_dialog(page, _("Drawing the playback…"))
    dialog.setMaximum(len(steps))

    def ask_for(place: int) -> None:
        dialog.setValue(place)
        tasks.append(Task(partial(moment, page.name, frame.result, steps[place]), draw))

    def draw(task: Task[Frame[Any]]) -> None:
        with reporting(page):
            try:
                animation.add(task.outcome())
            except InputError:
                dialog.reject()
                raise
            dialog.accept() if len(tasks) == len(steps) else ask_for(len(tasks))

    tasks: list[Task[Frame[Any]]] = []
    dialog.canceled.connect(dialog.reject)
    ask_for(0)
    is_drawn = dialog.exec()
    tasks[-1].cancel()
    dialog.deleteLater()
    if not is_drawn:
        raise Cancelled
    wait_for(page, _("Saving…"), partial(animation.save, path))


def copy_picture(page: Page, notice: Notice, picture: Picture | None = None) -> None:
    frame = _finished(page)
    with _figure(page, picture or _for_panels_in_sight(page)) as figure:
        QGuiApplication.clipboard().setImage(figure.image(frame))
    notice.flash(_("The picture is on the clipboard."))


def export_numbers(page: Page, notice: Notice) -> None:
    result = _finished(page).result
    path = path_to_save(page, _("Export the numbers"), Path(f"{page.name}.csv"))
    wait_for(page, _("Saving…"), partial(save_numbers, result, path))
    _tell_saved(notice, path)


def _tell_saved(notice: Notice, path: Path) -> None:
    notice.flash(_("Saved “{file}”.").format(file=path.name))


class CodeDialog(QDialog):
    def __init__(self, parent: QWidget, code: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(_("The code behind this view"))
        self.wants_copy = False
        self.code = QPlainTextEdit(code, readOnly=True, lineWrapMode=QPlainTextEdit.LineWrapMode.NoWrap)
        font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        font.setFamilies([*font.families(), *theme.FAMILIES])
        font.setPixelSize(theme.px(13))
        self.code.setFont(font)
        self.code.setAccessibleName(self.windowTitle())
        self.copy_button, self.save_button = button(_("Copy"), self._copy), button(_("Save…"), self.accept, "primary")
        self.save_button.setDefault(True)
        hint = label(_("It needs only numpy and scikit-learn. Copy and Save include every row of the data."), "name")
        buttons = row(hint, None, button(_("Cancel"), self.reject), self.copy_button, self.save_button)
        self.setLayout(layout := column(self.code, buttons, spacing=12))
        layout.setContentsMargins(14, 14, 14, 14)
        self.resize(QSize(theme.px(1040), theme.px(640)).boundedTo(parent.size()))

    def _copy(self) -> None:
        self.wants_copy = True
        self.accept()


def show_code(page: Page, notice: Notice) -> None:
    result = _finished(page).result
    with shown(dialog := CodeDialog(page.window(), write_script(page.name, result, SHOWN_ROWS))):
        path = None if dialog.wants_copy else path_to_save(page, dialog.windowTitle(), Path(f"{page.name}.py"))
    script = wait_for(page, _("Saving…"), partial(write_script, page.name, result))
    if path:
        write_bytes(path, script.encode())
        _tell_saved(notice, path)
    else:
        QGuiApplication.clipboard().setText(script)
        notice.flash(_("The script is on the clipboard."))


def copy_as_step(page: Page, notice: Notice) -> None:
    from engine.lessons.writing import as_step

    at = None if page.playback.timeline.edit_for else page.playback.at
    QGuiApplication.clipboard().setText(as_step(page.name, page.settings, at))
    notice.flash(_("The step is on the clipboard. Paste it into a lesson file."))
