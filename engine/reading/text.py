"""From a text file to rows of cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice

import charset_normalizer
import clevercsv

from engine.errors import InputError
from engine.reading.file import File, Row
from engine.reading.numbers import is_number
from engine.reading.options import Reading
from engine.settings import Offer
from engine.text import _

# Among all encodings, small GBK files are usually taken for something else.
CODECS = {"utf-8": "utf_8", "utf-16": "utf_16", "gbk": "gb18030", "windows-1252": "cp1252"}
MARKS = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "spaces": " "}
_GAP = re.compile(r"\s{2,}|\t")


class TextFile:
    """What it finds out goes into `found`, to be on hand even if a later step fails."""

    def __init__(self, file: File, reading: Reading, found: dict[str, Offer]) -> None:
        self._file = file
        found["sheet"] = Offer(is_unused=True)
        self._encoding = reading.encoding or _encoding(file)
        found["encoding"] = Offer(self._encoding)
        skipped = (reading.first_row or 1) - 1
        self.separator = reading.separator or _separator(list(islice(self._lines(), skipped, skipped + 1000)))
        found["separator"] = Offer(self.separator)
        self.decimal = reading.decimal

    @property
    def share_read(self) -> float:
        return self._bytes.tell() / len(self._file.data)

    def _lines(self) -> Iterator[str]:
        return chain.from_iterable(self._blocks())

    def _blocks(self) -> Iterator[list[str]]:
        self._bytes = io.BytesIO(self._file.data)
        text = io.TextIOWrapper(self._bytes, CODECS[self._encoding])
        try:
            while lines := text.readlines(20_000):
                if "\0" in (block := "".join(lines)) or "\ufeff" in block:
                    lines = [line.replace("\0", "").lstrip("\ufeff") for line in lines]
                yield lines
        except UnicodeError as error:
            message = _("“{file}” is not in the encoding {encoding}.")
            raise InputError(message.format(file=self._file.name, encoding=self._encoding)) from error
        finally:
            text.detach()

    def rows(self, first: int) -> Iterator[Row]:
        lines: Iterator[str] = islice(self._lines(), first - 1, None)
        if self.separator == "gaps":
            yield from enumerate((_GAP.split(line.strip()) for line in lines), first)
            return
        if self.separator == "spaces":
            lines = (line.strip().replace("\t", " ") + "\n" for line in lines)
        # The added line is a row of its own unless a quotation is still open.
        reader = csv.reader(chain(lines, ["\n"]), delimiter=MARKS[self.separator], skipinitialspace=True)
        done = first - 1
        try:
            before = next(reader)
            begins, done = first, first - 1 + reader.line_num
            for cells in reader:
                yield begins, before
                before, begins, done = cells, done + 1, first - 1 + reader.line_num
        except csv.Error as error:
            message = _("Line {line} cannot be read, perhaps for a quotation mark that is never closed ({reason}).")
            raise InputError(message.format(line=done + 1, reason=error)) from error
        if before:
            message = _("Line {line}, column {column}: a quotation mark is never closed.")
            raise InputError(message.format(line=begins, column=len(before)))


def _encoding(file: File) -> str:
    matches = charset_normalizer.from_bytes(file.data, cp_isolation=list(CODECS.values()))
    # Bytes are valid UTF-8 by design and not by chance, even where another reading scores as tidier.
    match = min(matches, key=lambda one: "utf_8" not in one.could_be_from_charset, default=None)
    if match is None:
        message = _("“{file}” is neither a workbook nor text in a known encoding. Save it as CSV in UTF-8.")
        raise InputError(message.format(file=file.name))
    return next(name for name, codec in CODECS.items() if codec in match.could_be_from_charset)


def _separator(head: list[str]) -> str:
    lines = [line.strip(" \n") for line in head if line.strip()]
    # Later lines have no title among them. Padding is squeezed, or it would pass for empty cells.
    late = [re.sub(" +", " ", line[:600]) for line in (lines[1:] or lines)[-30:]]
    # Any comma here lies within a number.
    if late and all(" " in line and "\t" not in line and all(map(is_number, line.split())) for line in late):
        return "spaces"
    for names in (("semicolon", "tab", "bar"), ("comma",), ("spaces",)):
        present = {MARKS[name]: name for name in names if 2 * sum(MARKS[name] in line for line in late) > len(late)}
        dialect = clevercsv.Detector().detect("\n".join(late), delimiters=list(present)) if present else None
        if dialect and dialect.delimiter:
            name = present[dialect.delimiter]
            return "gaps" if name == "spaces" and _has_gaps(lines) else name
    return "gaps" if _has_gaps(lines) else "comma"


def _has_gaps(lines: list[str]) -> bool:
    """Whether single spaces lie within the cells of aligned text, as in “New York”."""
    by_gaps = Counter(width for line in lines if (width := len(_GAP.split(line))) > 1)
    by_spaces = Counter(len(line.split()) for line in lines)
    return max(by_gaps.values(), default=0) > max(by_spaces.values(), default=0)
