"""From a text file to a grid of cells with a header."""

import csv
import io
import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import charset_normalizer
import clevercsv
import numpy as np

from engine.data.cells import build_columns, is_missing, is_number
from engine.data.table import Table, folded
from engine.errors import InputError, checkpoint
from engine.text import _, number

MOST_BYTES = 250_000_000
MOST_CELLS = 10_000_000
# Among all encodings, small GBK files are usually taken for something else.
ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp1252"]
SAMPLE_ROWS = 200
_TOTAL = re.compile(r"(grand )?totals?:?|sum|[合总]计")


class Row(NamedTuple):
    line: int
    cells: list[str]


def read_table(path: Path) -> Table:
    text = _read_text(path)
    separator = _separator(text)
    rows = _split(text, separator)
    if not rows:
        raise InputError(_("“{file}” is empty.").format(file=path.name))
    width = Counter(len(row.cells) for row in rows[-SAMPLE_ROWS:][::-1]).most_common(1)[0][0]
    header, first = _find_header(rows, width)
    body = [row for row in rows[first:] if not header or row.cells != header.cells]
    notes = [] if header else [_("No header was found, so the columns are numbered.")]
    if (top := header or rows[first]) is not rows[0]:
        notes.append(_("The text above line {line} was skipped.").format(line=top.line))
    while body and _is_footer(body[-1], body[0]):
        notes.append(_("Line {line} was skipped as a total or a footnote.").format(line=body.pop().line))
    if not body:
        raise InputError(_("“{file}” has no rows of data.").format(file=path.name))
    names, cells = _grid(header, body, width)
    lines = np.array([row.line for row in body])
    columns, cell_notes = build_columns(names, cells, lines, separator)
    return Table(columns, (*notes, *cell_notes), lines)


def _read_text(path: Path) -> str:
    if path.suffix.lower() in (".xlsx", ".xls", ".ods"):
        raise InputError(_("“{file}” is a workbook. Save the sheet as CSV and open that.").format(file=path.name))
    try:
        if path.stat().st_size > MOST_BYTES:
            message = _("“{file}” is larger than the limit of {limit} MB.")
            raise InputError(message.format(file=path.name, limit=MOST_BYTES // 10**6))
        data = path.read_bytes()
    except OSError as error:
        message = _("“{file}” cannot be read: {reason}.")
        raise InputError(message.format(file=path, reason=error.strerror)) from error
    matches = charset_normalizer.from_bytes(data, cp_isolation=ENCODINGS)
    # Bytes are valid UTF-8 by design and not by chance, even where another reading scores as tidier.
    match = min(matches, key=lambda one: "utf_8" not in one.could_be_from_charset, default=None)
    if match is None:
        raise InputError(_("“{file}” is not a text table. Save it as CSV in UTF-8.").format(file=path.name))
    return str(match).replace("\0", "")


def _separator(text: str) -> str:
    # The end of a file has no title in it. Padding is squeezed, or it would pass for empty cells.
    tail = [re.sub(" +", " ", line.strip(" ")) for line in text[-20_000:].splitlines() if line.strip()]
    sample = "\n".join(tail[1:][-30:] or tail)
    for candidates in (";\t|", ",", " "):
        present = [mark for mark in candidates if 2 * sum(mark in line for line in tail[-30:]) > len(tail[-30:])]
        dialect = clevercsv.Detector().detect(sample, delimiters=present) if present else None
        if dialect and dialect.delimiter:
            return str(dialect.delimiter)
    return ","


def _split(text: str, separator: str) -> list[Row]:
    lines = io.StringIO(text, newline=None)
    source = (line.strip() for line in lines) if separator == " " else lines
    reader = csv.reader(source, delimiter=separator, skipinitialspace=True)
    rows, count = [], 0
    try:
        for cells in reader:
            if "".join(cells).strip():
                rows.append(Row(reader.line_num, cells))
                count += len(cells)
            if count > MOST_CELLS:
                raise InputError(_("The table has more than {limit} cells.").format(limit=number(MOST_CELLS)))
            if reader.line_num % 4096 == 0:
                checkpoint()
    except csv.Error as error:
        message = _("Line {line} cannot be read: {reason}.")
        raise InputError(message.format(line=reader.line_num, reason=error)) from error
    return rows


def _find_header(rows: list[Row], width: int) -> tuple[Row | None, int]:
    """The header, which has words where the rows below have numbers, and the place of the first data row."""
    sample = [row.cells for row in rows[-SAMPLE_ROWS:] if len(row.cells) == width]
    numeric = [
        place
        for place, cells in enumerate(zip(*sample, strict=True))
        if 2 * sum(map(is_number, cells)) >= max(1, sum(not is_missing(cell) for cell in cells))
    ]
    header = None
    for place, row in enumerate(rows):
        cells = [row.cells[column] for column in numeric if column < len(row.cells)]
        numbers = sum(map(is_number, cells))
        words = sum(not is_missing(cell) for cell in cells) - numbers
        is_title = width > 1 and not "".join(row.cells[1:]).strip()
        if not numeric and len(row.cells) == width and not is_title:
            return row, place + 1
        if numbers and not words and len(row.cells) == width:
            return (None, place) if header is None else (rows[header], header + 1)
        # A row of numbers with one mistyped cell must not unseat the header above it.
        if words and not is_title and (header is None or not numbers):
            header = place
    return rows[header or 0], (header or 0) + 1


def _is_footer(row: Row, first: Row) -> bool:
    lead = row.cells[0]
    alone = len(first.cells) > 1 and not "".join(row.cells[1:]).strip()
    return row is not first and bool(_TOTAL.fullmatch(folded(lead)) or (alone and not is_number(lead)))


def _grid(header: Row | None, body: list[Row], width: int) -> tuple[list[str], list[tuple[str, ...]]]:
    """Names and cells by column, without the columns that are wholly empty."""
    names = [" ".join(name.split()) for name in header.cells] if header else [""] * width
    if len(names) == width - 1 and any(row.cells[-1].strip() for row in body):
        # R writes row names with no heading. Any other missing heading is a broken file.
        is_row_names = [row.cells[0] for row in body] == [str(place + 1) for place in range(len(body))]
        names = ["", *names] if is_row_names else names
    while len(names) > width and not names[-1]:
        names.pop()
    for row in body:
        if len(row.cells) < len(names) or "".join(row.cells[len(names) :]).strip():
            message = _("Line {line} has {count} cells, but the table has {width} columns.")
            raise InputError(message.format(line=row.line, count=len(row.cells), width=len(names)))
    columns = zip(names, zip(*(row.cells for row in body), strict=False), strict=False)
    kept = [(name, cells) for name, cells in columns if any(map(str.strip, cells))]
    return [name for name, _cells in kept], [cells for _name, cells in kept]
