"""Joins the steps of reading: rows, layout, cells, columns."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

import numpy as np

from engine.data.table import Column, Note, Table, folded
from engine.errors import InputError, checkpoint
from engine.reading.cells import JOINT, NO_NUMBER, Cells, build_column, decimal_mark
from engine.reading.file import File, Row, check_cells
from engine.reading.kinds import with_kind
from engine.reading.layout import Layout, find_layout, is_footer
from engine.reading.numbers import to_number
from engine.reading.options import Reading
from engine.reading.text import TextFile
from engine.reading.workbook import Workbook, is_workbook
from engine.settings import Offer
from engine.text import _

BLOCK_CELLS = 20_000
# So many rows at the end may be totals and footnotes.
MOST_FOOTERS = 30


class Reader:
    """`found` and `head` hold what was understood, even where `read` then fails."""

    def __init__(self, file: File, reading: Reading) -> None:
        self.file, self.reading = file, reading
        self.found: dict[str, Offer] = {}
        self.head: list[Row] = []
        self._missing = frozenset(["", *map(folded, reading.missing)])
        self._notes: list[Note] = []

    def read(self) -> Table:
        if not self.file.data or self.file.data.isspace():
            raise InputError(_("“{file}” is empty.").format(file=self.file.name))
        self._source = (Workbook if is_workbook(self.file) else TextFile)(self.file, self.reading, self.found)
        self._note_source()
        rows = (row for row in self._source.rows(self.reading.first_row or 1) if "".join(row[1]).strip())
        self._take_head(rows)
        layout = self._lay_out()
        cells = self._split(layout, chain(self.head[layout.body :], rows))
        return Table(self._columns(layout, cells), tuple(self._notes), cells[0].lines)

    def _note_source(self) -> None:
        sheet, encoding, separator = (self.found[name] for name in ("sheet", "encoding", "separator"))
        if len(sheet.options) > 1:
            self._notes.append(Note("sheet", sheet.value))
        if encoding.value not in (None, "utf-8"):
            self._notes.append(Note("encoding", encoding.value.upper()))
        if separator.value not in (None, "comma"):
            self._notes.append(Note(separator.value))

    def _take_head(self, rows: Iterator[Row]) -> None:
        count = 0
        for row in islice(rows, 1000):
            self.head.append(row)
            check_cells(1, len(row[1]))
            if (count := count + len(row[1])) > 10 * BLOCK_CELLS:
                return

    def _no_rows(self) -> InputError:
        return InputError(_("“{file}” has no rows of data.").format(file=self.file.name))

    def _lay_out(self) -> Layout:
        if not self.head:
            raise self._no_rows()
        layout = find_layout(self.head, self.reading, self._missing | NO_NUMBER)
        top = self.head[layout.top][0]
        self.found |= {"first_row": Offer(self.reading.first_row or top), "header": Offer(layout.has_header)}
        if layout.top or (self.reading.first_row or 1) > 1:
            self._notes.append(Note("title", str(top)))
        if not layout.has_header:
            self._notes.append(Note("no-header"))
        if layout.body > layout.top + 1:
            self._notes.append(Note("units", str(self.head[layout.top + 1][0])))
        return layout

    def _split(self, layout: Layout, rows: Iterator[Row]) -> list[Cells]:
        names = _distinct(layout.names)
        header = self.head[layout.top][1] if layout.has_header else None
        blocks: list[list[str]] = [[] for _name in names]
        lines, count = [], 0
        for part in self._parts((row for row in rows if row[1] != header), max(50, BLOCK_CELLS // len(names))):
            check_cells(count := count + len(part), len(names))
            numbers, grid = zip(*part, strict=True)
            if set(map(len, grid)) != {len(names)}:
                _check_widths(part, names)
            lines.append(np.array(numbers))
            for column, cells in zip(blocks, zip(*grid, strict=False), strict=False):
                column.append(JOINT.join(cells))
            checkpoint(0.6 * self._source.share_read)
        if not lines:
            raise self._no_rows()
        all_lines = np.concatenate(lines)
        return [Cells(name, all_lines, column) for name, column in zip(names, blocks, strict=True)]

    def _parts(self, rows: Iterator[Row], size: int) -> Iterator[list[Row]]:
        """The rows of data, a few at a time."""
        waiting = list(islice(rows, size + MOST_FOOTERS))
        first = waiting[:1]
        while more := list(islice(rows, size)):
            yield waiting[:size]
            waiting = waiting[size:] + more
        while waiting and waiting[-1] is not first[0] and is_footer(waiting[-1][1], first[0][1]):
            self._notes.append(Note("footer", str(waiting.pop()[0])))
        if waiting:
            yield waiting

    def _columns(self, layout: Layout, every: list[Cells]) -> tuple[Column, ...]:
        filled = [
            (given, cells)
            for given, cells in zip(layout.names, every, strict=True)
            if any(block.replace(JOINT, "").strip() for block in cells.blocks)
        ]
        mark = self._decimal_mark([cells for _given, cells in filled])
        codes = [value for marker in self.reading.missing if (value := to_number(marker, mark)) is not None]
        columns = []
        for place, (given, cells) in enumerate(filled):
            checkpoint(0.6 + 0.4 * place / len(filled))
            column, notes = build_column(cells, mark, self._missing)
            cells.blocks.clear()
            if codes and not column.labels:
                column.values[np.isin(column.values, codes)] = np.nan
            columns.append(with_kind(column, bool(given), layout.has_header, place == 0, len(filled)))
            self._notes += notes
        return tuple(columns)

    def _decimal_mark(self, columns: list[Cells]) -> str:
        chosen = {"point": ".", "comma": ","}.get(self._source.decimal or "")
        mark = chosen or decimal_mark(columns, self._source.separator)
        self.found["decimal"] = Offer("point" if mark == "." else "comma")
        if mark == ",":
            self._notes.append(Note("decimal-comma"))
        elif any("," in cell and to_number(cell, mark) for _line, cells in self.head[-200:] for cell in cells):
            self._notes.append(Note("thousands-comma"))
        return mark


def _check_widths(rows: list[Row], names: list[str]) -> None:
    for line, cells in rows:
        values = {"line": line, "count": len(cells), "width": len(names)}
        if len(cells) < len(names):
            message = _("Line {line} has {count} cells of {width}: it ends before column “{name}”.")
            raise InputError(message.format(name=names[len(cells)], **values))
        if "".join(cells[len(names) :]).strip():
            message = _("Line {line} has {count} cells, not {width}: it goes on after the last column, “{name}”.")
            raise InputError(message.format(name=names[-1], **values))


def _distinct(names: Iterable[str]) -> list[str]:
    given = [name or _("column {number}").format(number=place) for place, name in enumerate(names, 1)]
    taken, copies = set(given), dict[str, int]()
    distinct = []
    for name in given:
        fresh = name
        while name in copies and fresh in taken:
            copies[name] += 1
            fresh = f"{name} ({copies[name]})"
        copies.setdefault(name, 1)
        taken.add(fresh)
        distinct.append(fresh)
    return distinct
