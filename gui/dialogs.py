"""The small questions and messages of the window. None reads its text as markup."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QMessageBox, QWidget

from engine.errors import Cancelled, InputError

Button = QMessageBox.StandardButton
_folder = Path()


@contextlib.contextmanager
def shown(dialog: QDialog) -> Iterator[None]:
    """Runs the dialog, and raises Cancelled unless it is accepted."""
    try:
        if not dialog.exec():
            raise Cancelled
        yield
    finally:
        dialog.deleteLater()


def _box(parent: QWidget, text: str, buttons: Button) -> QMessageBox:
    box = QMessageBox(QMessageBox.Icon.NoIcon, "fitlens", text, buttons, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    return box


def tell(parent: QWidget, text: str) -> None:
    box = _box(parent, text, Button.Ok)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()


def ask(parent: QWidget, text: str, buttons: Button) -> Button:
    box = _box(parent, text, buttons)
    answer = Button(box.exec())
    box.deleteLater()
    return answer


@contextlib.contextmanager
def reporting(parent: QWidget) -> Iterator[None]:
    """Around what the user asked for: a refusal is shown, and a cancel ends it quietly."""
    try:
        yield
    except Cancelled:
        pass
    except InputError as error:
        tell(parent, str(error))


def start_beside(path: Path) -> None:
    """The next file dialog opens in this file's folder."""
    global _folder
    _folder = path.absolute().parent


def path_to_open(parent: QWidget, title: str, kinds: list[str]) -> Path:
    dialog = QFileDialog(parent, title, str(_folder), ";;".join(kinds), fileMode=QFileDialog.FileMode.ExistingFile)
    with shown(dialog):
        return Path(dialog.selectedFiles()[0])


def path_to_save(parent: QWidget, title: str, suggested: Path) -> Path:
    dialog = QFileDialog(parent, title, filter=f"*{suggested.suffix}", acceptMode=QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suggested.suffix[1:])
    dialog.selectFile(str(_folder.absolute() / suggested))
    with shown(dialog):
        start_beside(path := Path(dialog.selectedFiles()[0]))
    if path.suffix.lower() == suggested.suffix:
        return path
    # The dot in “week 3.1” begins no suffix. The dialog has not asked about the longer name.
    path = path.with_name(path.name + suggested.suffix)
    return path_to_save(parent, title, path) if path.exists() else path
