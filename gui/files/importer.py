"""The preview of a table: what was understood, and the controls to put it right."""

import dataclasses
from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, QSize, Qt, QTimer
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QDialog, QHeaderView, QProgressBar, QScrollArea, QTableView, QWidget

from engine.data.preview import Preview, preview
from engine.data.table import Roles, Table
from engine.errors import InputError
from engine.reading.file import File
from engine.reading.numbers import is_number
from engine.reading.options import Reading
from engine.reading.reader import Reader
from engine.text import _
from gui import theme
from gui.form.form import Form
from gui.layouts import column, row, scroll_area
from gui.plots.text import Fit
from gui.tasks import Task
from gui.widgets import Text, button, no_shortcut, tooltip

SHOWN_ROWS = 200
Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole


class _Grid(QAbstractTableModel):
    def __init__(self, heads: list[str], lines: list[int], cells: list[list[str]], used: list[str]) -> None:
        super().__init__()
        self.heads, self._lines, self.cells, self._used = heads, lines, cells, used

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.cells)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.heads)

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        cells, look = self.cells[index.row()], theme.current()
        if role == Role.DisplayRole:
            return cells[index.column()][:200] if index.column() < len(cells) else ""
        if role == Role.ForegroundRole and self._used and not self._used[index.column()]:
            return QColor(look.muted)
        if role == Role.BackgroundRole and self._used and self._used[index.column()] == _("target"):
            return QColor(theme.blend(look.card, look.accent, 0.1))
        return None

    def headerData(self, place: int, side: Qt.Orientation, role: int = Role.DisplayRole) -> object:
        if role != Role.DisplayRole:
            return None
        return self.heads[place] if side == Qt.Orientation.Horizontal else self._lines[place]


def _understood(table: Table, about: Preview) -> _Grid:
    assert table.lines is not None
    heads = [
        f"{column.name[:60]}\n{kind} · " + (use or _("unused"))
        for column, kind, use in zip(table.columns, about.kinds, about.uses, strict=True)
    ]
    rows = range(min(len(table), SHOWN_ROWS, max(5, 5000 // len(heads))))
    cells = [[column.cell(row) for column in table.columns] for row in rows]
    return _Grid(heads, table.lines[: len(rows)].tolist(), cells, about.uses)


def _as_split(reader: Reader) -> _Grid:
    rows = reader.head[:SHOWN_ROWS]
    heads = [str(place + 1) for place in range(max((len(cells) for _line, cells in rows), default=0))]
    return _Grid(heads, [line for line, _cells in rows], [cells for _line, cells in rows], [])


class Importer(QDialog):
    def __init__(self, parent: QWidget, file: File, earlier: Table | None = None) -> None:
        """The choices of an `earlier` version carry over, if it has the same columns."""
        super().__init__(parent)
        self._earlier = earlier
        self.setWindowTitle(file.name)
        self.table: Table | None = None
        self._reader, self._roles = Reader(file, Reading()), Roles()
        self._task: Task[Any] | None = None
        self.reading_form, self.roles_form = Form(Reading), Form(Roles)
        self.grid = QTableView(wordWrap=False)
        self.grid.setTabKeyNavigation(False)
        self.grid.setAccessibleName(_("The first rows, as they were understood"))
        self.grid.horizontalHeader().setResizeContentsPrecision(20)
        self.grid.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.message = Text(Fit(14, 11, 60), "muted")
        self.progress = QProgressBar(textVisible=False, maximum=1000)
        self.use_button, cancel = button(_("Use this table"), self.accept, "primary"), button(_("Cancel"), self.reject)
        self.missing_button = button("", self._count_as_missing)
        self.missing_button.setAutoDefault(False)
        self.missing_button.hide()
        self.use_button.setDefault(True)
        cancel.setAutoDefault(False)
        middle = row(_scrolled(self.reading_form), self.grid, _scrolled(self.roles_form), spacing=12)
        buttons = row(self.progress, self.missing_button, None, cancel, self.use_button)
        self.setLayout(layout := column(middle, self.message, buttons))
        layout.setContentsMargins(14, 8, 14, 14)
        self.resize(QSize(theme.px(1120), theme.px(600)).boundedTo(parent.size()))
        self._timer = QTimer(self, interval=50)
        self._timer.timeout.connect(self._show_progress)
        self.reading_form.edited.connect(self._edit_reading)
        self.roles_form.edited.connect(self._edit_roles)
        self.roles_form.hide()
        self._read(None)

    @property
    def is_busy(self) -> bool:
        return self._timer.isActive()

    def _edit_reading(self, changes: Mapping[str, Any]) -> None:
        before = self._reader
        self._reader = Reader(before.file, before.reading.replace(**changes))
        if "missing" not in changes:  # Any other change can rename the columns.
            self._roles = Roles()
        self.reading_form.present(self._reader.reading, before.reading, dict(before.found))
        self._read(None)

    def _stray(self) -> str:
        """The first word that spoils a column of numbers. A number would count as missing in all the others too."""
        cells = (column.stray[1].strip() for column in (self.table.columns if self.table else ()) if column.stray)
        return next((cell for cell in cells if not is_number(cell)), "")

    def _count_as_missing(self) -> None:
        self._edit_reading({"missing": (*self._reader.reading.missing, self._stray())})

    def _edit_roles(self, changes: Mapping[str, Any]) -> None:
        self._roles = self._roles.replace(**changes)
        self._read(self.table)

    def _read(self, known: Table | None) -> None:
        reader, roles = self._reader, self._roles

        def work() -> tuple[Table, Preview]:
            table = dataclasses.replace(known or reader.read(), roles=roles)
            return table, preview(table)

        if self._task:
            self._task.cancel()
        self.table = known
        self._task = Task(work, self._show)
        self.use_button.setEnabled(False)
        self.missing_button.hide()
        self.roles_form.setEnabled(known is not None)
        self._timer.start()

    def _show_progress(self) -> None:
        self.progress.show()
        self.progress.setValue(round(1000 * ((self._task and self._task.done) or 0)))
        self.message.set_text(_("Reading…"), "muted")

    def _show(self, task: Task[Any]) -> None:
        self._timer.stop()
        self.progress.hide()
        self.reading_form.present(self._reader.reading, self._reader.reading, self._reader.found)
        try:
            table, about = task.outcome()
        except InputError as error:
            self.table, self._model, problem, notes = None, _as_split(self._reader), str(error), ""
        else:
            earlier, self._earlier = self._earlier, None
            if earlier and earlier.names == table.names and earlier.roles != self._roles:
                self._roles = earlier.roles
                self._read(table)
                return
            self.table, self._model = table, _understood(table, about)
            problem, notes = about.problem, " ".join(about.notes)
            self.roles_form.present(self._roles, self._roles, about.offers)
        self.grid.setModel(self._model)
        if len(self._model.heads) < 200:
            self.grid.resizeColumnsToContents()
        self.message.set_text(problem or notes, "error" if problem else "muted")
        self.message.setToolTip(tooltip(problem or notes))
        stray = self._stray()
        self.roles_form.setEnabled(self.table is not None)
        self.use_button.setEnabled(self.table is not None and not (problem and stray))
        self.roles_form.setVisible(self.table is not None)
        self.missing_button.setText(no_shortcut(_("Treat “{cell}” as missing").format(cell=stray[:30])))
        self.missing_button.setVisible(bool(stray))

    def done(self, result: int) -> None:
        if self._task:
            self._task.cancel()
        self._timer.stop()
        super().done(result)


def _scrolled(form: Form) -> QScrollArea:
    content = QWidget()
    content.setLayout(column(form, None))
    area = scroll_area()
    area.setWidget(content)
    area.setFixedWidth(theme.px(228))
    return area
