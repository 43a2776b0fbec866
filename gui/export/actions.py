"""What the entries of the Export menu do."""

from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtGui import QGuiApplication

from engine.errors import Cancelled, InputError
from engine.export.numbers import save_numbers
from engine.export.script import write_script
from engine.files import write_bytes
from engine.text import _
from gui.dialogs import path_to_save, reporting, shown
from gui.export.dialogs import USUAL, CodeDialog, Picture, PictureDialog, figure_of
from gui.export.figure import Figure
from gui.page import Page
from gui.plots.desk import Frame
from gui.status import Notice
from gui.tasks import Task, progress_dialog, wait_for

SHOWN_ROWS = 8


def _finished(page: Page) -> Frame[Any]:
    page.playback.pause()
    if page.error or not page.is_finished or not (frame := page.frame()):
        raise InputError(page.error or _("This tab is not finished yet. Export it once it is."))
    return frame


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
    with figure_of(page, picture) as figure:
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
    with figure_of(page, picture or _for_panels_in_sight(page)) as figure:
        QGuiApplication.clipboard().setImage(figure.image(frame))
    notice.flash(_("The picture is on the clipboard."))


def export_numbers(page: Page, notice: Notice) -> None:
    result = _finished(page).result
    path = path_to_save(page, _("Export the numbers"), Path(f"{page.name}.csv"))
    wait_for(page, _("Saving…"), partial(save_numbers, result, path))
    _tell_saved(notice, path)


def _tell_saved(notice: Notice, path: Path) -> None:
    notice.flash(_("Saved “{file}”.").format(file=path.name))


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
