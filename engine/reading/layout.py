"""Finds the table among a file's rows: below any title, and above any total or footnote."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from engine.data.table import folded
from engine.reading.file import Row
from engine.reading.numbers import is_number, to_number
from engine.reading.options import Reading

SAMPLE_ROWS = 200
# Enough columns to tell names from data.
SAMPLE_COLUMNS = 40
_TOTAL = re.compile(r"((grand )?totals?|sum|average|mean|[合总]计|平均值?)[:：]?")  # noqa: RUF001
_UNIT = re.compile(r"[(\[].*[)\]]|[kcmµ]?[gml]|m?s|min|h|years?|°[cf]|[%$€£¥-]|m2|m²|usd|eur|")


@dataclass(frozen=True)
class Layout:
    # The places, among the rows, of the table's first row and of its first row of data.
    top: int
    body: int
    names: list[str]

    @property
    def has_header(self) -> bool:
        return self.body > self.top


def find_layout(rows: list[Row], reading: Reading, missing: frozenset[str]) -> Layout:
    """`rows` are the first of the file."""
    grid = [cells for _line, cells in rows]
    width = Counter(map(len, grid[-SAMPLE_ROWS:][::-1])).most_common(1)[0][0]
    header, body = _find_header(grid, width, missing)
    if header is not None and _stands_apart(rows[header : header + 2], width):
        header = None
    top = 0 if reading.first_row else body if header is None else header
    if not (header is not None if reading.header is None else reading.header):
        return Layout(top, top, [""] * width)
    return Layout(top, body if top == header else top + 1, _names(grid[top], grid[top + 1 :], width))


def _find_header(grid: list[list[str]], width: int, missing: frozenset[str]) -> tuple[int | None, int]:
    """The header, which has words where the rows below have numbers, and the first row of data."""
    sample = [cells for cells in grid[-SAMPLE_ROWS:] if len(cells) == width]
    columns = list(zip(*(cells[:SAMPLE_COLUMNS] for cells in sample), strict=True))
    numeric = [
        place
        for place, cells in enumerate(columns)
        if 2 * sum(map(is_number, cells)) >= max(1, sum(folded(cell) not in missing for cell in cells))
    ]
    header = None
    for place, row in enumerate(grid):
        cells = [row[column] for column in numeric if column < len(row)]
        numbers = sum(map(is_number, cells))
        words = sum(folded(cell) not in missing for cell in cells) - numbers
        is_title = width > 1 and sum(map(bool, map(str.strip, row))) == 1 and (width > 2 or row[0].strip())
        if not numeric and len(row) == width and not is_title:
            is_data = all(column.count(cell) > 1 for cell, column in zip(row, columns, strict=False))
            return (None, place) if is_data else (place, place + 1)
        if numbers and not words and len(row) == width:
            if _are_numbered_names(row, sample):
                return place, place + 1
            if header is None:
                return None, place
            return header, header + 1 + _are_units(grid[header + 1])
        # Neither a row of numbers with one mistyped cell, nor a row of units, unseats the header above it.
        is_weak = (numbers or _are_units(row)) and header is not None and len(grid[header]) >= width
        if words and not is_title and not is_weak:
            header = place
    return header or 0, (header or 0) + 1


def _stands_apart(rows: list[Row], width: int) -> bool:
    """Words of another count than the columns, with an empty line below them, are a title."""
    if len(rows) < 2:
        return False
    (line, words), (next_line, cells) = rows
    counts = (sum(map(bool, map(str.strip, row))) for row in (words, cells))
    return next_line > line + 1 and len(set(counts)) > 1 and len(_names(words, [cells], width)) != width


def _are_units(row: list[str]) -> bool:
    return all(_UNIT.fullmatch(folded(cell)) for cell in row)


def _are_numbered_names(row: list[str], sample: list[list[str]]) -> bool:
    """Years, or the 0, 1, 2 that pandas writes, above values of another kind."""
    places = [place for place, cell in enumerate(row) if cell.strip().isdecimal() and len(cell) < 9]
    values = [int(row[place]) for place in places]
    if len(places) < max(2, len(row) - 1) or any(second != first + 1 for first, second in pairwise(values)):
        return False
    below = [cells[places[-1]] for cells in sample if cells is not row]
    if 1900 <= values[0] <= 2100:
        return not any(1800 <= (to_number(cell, ".") or 0) <= 2200 for cell in below)
    is_clear = len(places) > 2 or not row[0].strip()
    return values[0] == 0 and is_clear and not any(cell.strip().isdecimal() for cell in below)


def _names(header: list[str], below: list[list[str]], width: int) -> list[str]:
    names = [" ".join(name.split()) for name in header]
    if len(names) == width + 1 and re.fullmatch(r"[#%]+|\w+:", names[0]):
        names.pop(0)
    names[0] = re.sub(r"^# ", "", names[0]) if not names[0].startswith("# of") else names[0]
    # R writes row names with no heading. Any other missing heading is a broken file.
    firsts = [cells[0] for cells in below]
    if len(names) == width - 1 and firsts == [str(place + 1) for place in range(len(below))]:
        names = ["", *names] if any(cells[-1].strip() for cells in below) else names
    while len(names) > width and not names[-1]:
        names.pop()
    return names


def is_footer(row: list[str], first: list[str]) -> bool:
    """`first` is the first row of data."""
    filled = [place for place, cell in enumerate(row) if cell.strip()]
    lead = row[filled[0]]
    is_alone = len(first) > 1 and len(filled) == 1 and not is_number(lead)
    # Where classes or names stand in that column, “Average” may be one of them.
    is_total = _TOTAL.fullmatch(folded(lead)) and not (
        re.match("average|mean|平均", folded(lead)) and not is_number(first[min(filled[0], len(first) - 1)])
    )
    is_prose = len(row) != len(first) and not any(map(is_number, row[:1])) and bool(re.search(r"[:：#©]", lead))  # noqa: RUF001
    return is_alone or bool(is_total) or is_prose
