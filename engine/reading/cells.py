"""From the text of cells to columns of numbers or of classes."""

import contextlib
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, islice, repeat

import numpy as np

from engine.arrays import Floats, Ints
from engine.data.table import MOST_CLASSES, Column, Note, folded
from engine.errors import InputError, checkpoint
from engine.reading.numbers import is_date, is_number, only_mark, to_number
from engine.text import _

# These can be real class names, so they count as missing only among numbers.
NO_NUMBER = frozenset(["none", "missing", "#value!", "#num!", "#ref!"])
# A column is kept as blocks of cells joined by this. A string for each cell would take five times the memory.
JOINT = "\0"
_MARKED = re.compile(r"(?<![^\0])[^\0.,]{0,30}+[.,][^\0]*")
_PERCENT_NAME = re.compile(r"%|pct|percent|百分", re.IGNORECASE)


@dataclass
class Cells:
    name: str
    # The line of each row.
    lines: Ints
    blocks: list[str] = field(default_factory=list)

    def __iter__(self) -> Iterator[str]:
        return chain.from_iterable(map(_split, self.blocks))

    def line_of(self, wanted: str) -> int:
        return int(self.lines[next(place for place, cell in enumerate(self) if cell == wanted)])


def _split(block: str) -> list[str]:
    checkpoint()
    return block.split(JOINT)


def decimal_mark(columns: list[Cells], separator: str) -> str:
    """One mark for the whole file: 1,375 means what 4,5 in the same file shows it to mean."""
    doubtful = None
    for blocks in zip(*(column.blocks for column in columns), strict=True):
        checkpoint()
        votes: Counter[str] = Counter()
        for column, block in zip(columns[:200], blocks, strict=False):
            for match in islice(_MARKED.finditer(block), 60) if "," in block or "." in block else ():
                votes[mark := only_mark(match[0])] += 1
                if not mark and is_number(match[0]) and (separator == "semicolon" or "," in match[0]):
                    doubtful = doubtful or (column, match[0])
        if votes[","] or votes["."]:
            return "," if votes[","] > votes["."] else "."
    if doubtful is None or separator == "comma":
        return "."
    column, cell = doubtful
    message = _(
        "Line {line}, column “{name}”: the mark in “{cell}” could be a decimal mark or a thousands mark. "
        "Choose the number format (--decimal point or --decimal comma)."
    )
    raise InputError(message.format(line=column.line_of(cell), name=column.name, cell=cell))


def build_column(cells: Cells, mark: str, missing: frozenset[str]) -> tuple[Column, list[Note]]:
    """The column, and notes on what was changed on the way."""
    gaps = missing | NO_NUMBER
    if (values := _plain_numbers(cells, mark, gaps)) is not None:
        return Column(cells.name, values), []
    spelled = Counter(cells)
    filled = [cell for cell in _paced(spelled) if folded(cell) not in gaps]
    # Of a million names or dates, a thousand tell that they are no numbers.
    sample = filled[:: max(1, len(filled) // 1000)]
    stray = None
    if (
        2 * sum(spelled[cell] for cell in sample if is_number(cell)) > sum(spelled[cell] for cell in sample)
        or not filled
    ):
        numbers = {cell: to_number(cell, mark) for cell in _paced(filled)}
        notes = _read_percentages(cells.name, numbers)
        stray = next((cell for cell, value in numbers.items() if value is None), None)
        if stray is None:
            return Column(cells.name, _decoded(cells, numbers)), notes
    labels, codes, is_merged = _classes(spelled, missing)
    is_dated = 2 * sum(is_date(cell.strip()) for cell in sample) > len(sample)
    column = Column(
        cells.name,
        _decoded(cells, codes),
        labels,
        None if stray is None else (cells.line_of(stray), stray),
        "date" if is_dated else "",
    )
    return column, [Note("merged", cells.name)] if is_merged else []


def _paced(cells: Iterable[str]) -> Iterator[str]:
    for place, cell in enumerate(cells):
        if place % 4096 == 0:
            checkpoint()
        yield cell


def _decoded(cells: Cells, values: dict[str, float | None]) -> Floats:
    return np.fromiter(map(values.get, cells, repeat(math.nan)), float, len(cells.lines))


def _plain_numbers(cells: Cells, mark: str, gaps: frozenset[str]) -> Floats | None:
    """The quick way, for numbers with no grouping and no units."""
    parts = []
    for block in cells.blocks:
        checkpoint()
        # float() would take the code 1_2 for twelve.
        if "_" in block or (mark == "," and "." in block):
            return None
        texts = block.replace(mark, ".").split(JOINT)
        try:
            parts.append(np.array(texts, dtype=float))
        except ValueError:
            with contextlib.suppress(ValueError):
                parts.append(np.array(["nan" if text.strip().lower() in gaps else text for text in texts], dtype=float))
                continue
            return None
    return np.concatenate(parts)


def _read_percentages(name: str, numbers: dict[str, float | None]) -> list[Note]:
    """12% is 0.12, as in a spreadsheet, unless the column's name makes percent its unit."""
    if _PERCENT_NAME.search(name) or not any(cell.rstrip().endswith(("%", "％")) for cell in numbers):  # noqa: RUF001
        return []
    for cell, value in numbers.items():
        if value:  # Among percentages, a bare number could be meant either way.
            numbers[cell] = float(f"{value / 100:.15g}") if cell.rstrip().endswith(("%", "％")) else None  # noqa: RUF001
    return [Note("percent", name)]


def _classes(spelled: Counter[str], missing: frozenset[str]) -> tuple[tuple[str, ...], dict[str, float | None], bool]:
    """Labels in natural order, the code of each spelling, and whether any spellings were merged."""
    is_short = len(spelled) <= 20 * MOST_CLASSES
    keys = {cell: key if (key := folded(cell)) in missing else key.rstrip(".\u3002") for cell in _paced(spelled)}
    usual: dict[str, str] = {}
    for cell in sorted(spelled, key=spelled.__getitem__, reverse=True) if is_short else spelled:
        if keys[cell] not in missing:
            usual.setdefault(keys[cell], " ".join(cell.split()))
    order = {key: float(place) for place, key in enumerate(sorted(usual, key=_natural) if is_short else usual)}
    codes: dict[str, float | None] = {cell: order[key] for cell, key in keys.items() if key in order}
    return tuple(usual[key] for key in order), codes, is_short and len(set(map(str.strip, codes))) > len(order)


def _natural(label: str) -> list[str]:
    return [part.zfill(20) if part.isdecimal() else part for part in re.split(r"(\d+)", label)]
