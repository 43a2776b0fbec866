"""From a sheet of an xlsx, xls or ods workbook to rows of cells."""

import contextlib
import io
import re
import zipfile
from collections.abc import Iterator
from itertools import islice

from python_calamine import CalamineSheet, CalamineWorkbook, PasswordError, SheetVisibleEnum

from engine.data.table import find_name
from engine.errors import InputError, checkpoint
from engine.reading import file as limits
from engine.reading.file import File, Row, check_cells
from engine.reading.numbers import only_mark
from engine.reading.options import Reading
from engine.settings import Offer
from engine.text import _, listed


def is_workbook(file: File) -> bool:
    """By its first bytes, since names are often wrong."""
    return file.data[:4] in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


class Workbook:
    separator = ""

    def __init__(self, file: File, reading: Reading, found: dict[str, Offer]) -> None:
        found["encoding"] = found["separator"] = Offer(is_unused=True)
        with _explained(file):
            if file.data.startswith(b"PK"):
                _check_unpacked(file)
            book = CalamineWorkbook.from_filelike(io.BytesIO(file.data))
            sheets = {name: name for name in book.sheet_names}
            found["sheet"] = Offer(options=sheets)
            self._sheet = _named(book, reading.sheet) if reading.sheet else _first_table(book)
        found["sheet"] = Offer(self._sheet.name, sheets)
        check_cells(self._sheet.height, self._sheet.width)
        self.share_read = 0.0
        # Numbers that were stored as text are the only ones with a mark of their own.
        texts = [cell for row in islice(self._cells(), 1000) for cell in row if isinstance(cell, str)]
        marks = [only_mark(cell) for cell in texts]
        self.decimal = reading.decimal or ("comma" if marks.count(",") > marks.count(".") else "point")

    def _cells(self) -> Iterator[list[object]]:
        return self._sheet.iter_rows() if self._sheet.start else iter(())  # type: ignore[return-value]

    def rows(self, first: int) -> Iterator[Row]:
        mark = "," if self.decimal == "comma" else "."
        for line, cells in islice(enumerate(self._cells(), 1), first - 1, None):
            self.share_read = line / (self._sheet.total_height + 1)
            yield (
                line,
                [
                    repr(cell).removesuffix(".0").replace(".", mark) if type(cell) is float else _plain(cell)
                    for cell in cells
                ],
            )


def _plain(cell: object) -> str:
    return str(cell).replace("\0", "")


@contextlib.contextmanager
def _explained(file: File) -> Iterator[None]:
    try:
        yield
    except PasswordError as error:
        raise InputError(_("“{file}” has a password. Save a copy without one.").format(file=file.name)) from error
    except BaseException as error:
        # A damaged archive fails in many ways, and a panic of the Rust reader is no Exception.
        if type(error).__module__ == InputError.__module__ or isinstance(error, KeyboardInterrupt):
            raise
        message = _("“{file}” is damaged, or is no workbook ({reason}).")
        raise InputError(message.format(file=file.name, reason=error)) from error


def _check_unpacked(file: File) -> None:
    with zipfile.ZipFile(io.BytesIO(file.data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > limits.MOST_BYTES:
            message = _("Unpacked, “{file}” is larger than the limit of {limit} MB.")
            raise InputError(message.format(file=file.name, limit=limits.MOST_BYTES // 10**6))
        for name in archive.namelist():
            if re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
                checkpoint()
                _check_reach(archive.read(name))


def _check_reach(xml: bytes) -> None:
    """calamine holds a sheet as a full grid, so one stray cell far away would take gigabytes."""
    last_value = max(xml.rfind(b"v>"), xml.rfind(b"is>"))
    last_row = re.match(rb' r="[A-Z]*(\d{1,9})', xml[max(xml.rfind(b' r="', 0, last_value), 0) :][:30])
    if last_row and int(last_row[1]) > limits.MOST_CELLS // 16_384:
        names = set(re.findall(rb' r="([A-Z][A-Z]+)\d+"[^>/]*>', xml))
        places = [sum((letter - 64) * 26**power for power, letter in enumerate(name[::-1])) for name in names]
        check_cells(int(last_row[1]), max(places, default=1))


def _sheet(book: CalamineWorkbook, name: str) -> CalamineSheet:
    return book.get_sheet_by_name(name, load_merged_cells=False)


def _named(book: CalamineWorkbook, key: str) -> CalamineSheet:
    if (place := find_name(key, book.sheet_names, or_number=True)) is None:
        message = _("There is no sheet “{name}”. The sheets are: {names}.")
        raise InputError(message.format(name=key, names=listed(book.sheet_names)))
    return _sheet(book, book.sheet_names[place])


def _first_table(book: CalamineWorkbook) -> CalamineSheet:
    """A cover or a page of notes often comes first, and has next to no numbers."""
    for about in book.sheets_metadata:
        if about.visible == SheetVisibleEnum.Visible:
            checkpoint()
            sheet = _sheet(book, about.name)
            rows = sheet.to_python(nrows=200) if sheet.width > 1 else []
            if sum(any(type(cell) in (int, float) for cell in row) for row in rows) > 2:
                return sheet
    return max((_sheet(book, name) for name in book.sheet_names), key=lambda sheet: sheet.height * sheet.width)
