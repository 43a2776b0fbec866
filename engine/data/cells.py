"""From the text of cells to columns of numbers or of classes."""

import contextlib
import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from engine.arrays import Floats, Ints
from engine.data.table import Column, folded
from engine.errors import InputError, checkpoint
from engine.text import _

MISSING = frozenset(["", "?", "-", "--", "–", "—", ".", "na", "n/a", "n.a.", "nan", "null", "#n/a", "#div/0!"])
# These can be real class names, so they count as missing only among numbers.
MISSING_NUMBER = MISSING | {"none", "missing", "#value!", "#num!"}

# The minus of word processors, and the full-width forms of Chinese keyboards.
_PLAIN_CHARACTERS = {ord("−"): ord("-")} | {code + 0xFEE0: code for code in range(0x21, 0x7F)}
_UNITS = re.compile(r"^([-+]?)[$€£¥]\s*|\s*[$€£¥%]$")
_SPELLINGS = {
    mark: re.compile(
        rf"[-+]?((\d+|[1-9]\d{{0,2}}([{group}'’\s]\d{{3}})+)(\{mark}\d*)?|\{mark}\d+)(e[-+]?\d+)?|[-+]?inf(inity)?",
        re.IGNORECASE,
    )
    for mark, group in ((".", ","), (",", "."))
}


def to_number(cell: str, mark: str) -> float | None:
    """The value of a cell whose decimal mark is `mark`. A percentage keeps its figure: 12% is 12."""
    text = _UNITS.sub(r"\1", cell.strip().translate(_PLAIN_CHARACTERS))
    if not _SPELLINGS[mark].fullmatch(text):
        return None
    return float(re.sub(rf"[^\w+\-{mark}]", "", text).replace(",", "."))


def is_number(cell: str) -> bool:
    return any(to_number(cell, mark) is not None for mark in _SPELLINGS)


def is_missing(cell: str) -> bool:
    return folded(cell) in MISSING_NUMBER


def build_columns(
    names: Sequence[str], cells: Sequence[Sequence[str]], lines: Ints, separator: str
) -> tuple[tuple[Column, ...], list[str]]:
    """The columns, and notes on what was changed on the way."""
    quick = [_plain_numbers(column) for column in cells]
    odd = [column for column, values in zip(cells, quick, strict=True) if values is None]
    mark = _decimal_mark(odd, cells, lines, separator)
    columns, notes = [], [_("Commas in numbers are read as decimal marks.")] if mark == "," else []
    for given, name, column, values in zip(names, _distinct(names), cells, quick, strict=True):
        checkpoint()
        if values is not None and mark == ".":
            columns.append(Column(name, values, unnamed=not given))
            continue
        spelled = Counter(column)
        numbers = {cell: math.nan if is_missing(cell) else to_number(cell, mark) for cell in spelled}
        strays = [cell for cell, value in numbers.items() if value is None]
        if not strays:
            columns.append(Column(name, np.array([numbers[cell] for cell in column]), unnamed=not given))
            continue
        fault = ""
        filled = [cell for cell in spelled if not is_missing(cell)]
        if 2 * sum(spelled[cell] for cell in filled if is_number(cell)) > sum(map(spelled.__getitem__, filled)):
            message = _("Line {line}, column “{name}”: “{cell}” is not a number like the others.")
            fault = message.format(line=lines[column.index(strays[0])], name=name, cell=strays[0])
        labels, codes, merged = _classes(spelled)
        columns.append(Column(name, np.array([codes[cell] for cell in column]), labels, fault, not given))
        if merged:
            message = _("In “{name}”, spellings that differ only in case or spaces were merged.")
            notes.append(message.format(name=name))
    return tuple(columns), notes


def _plain_numbers(column: Sequence[str]) -> Floats | None:
    checkpoint()
    # float() would take the code 1_2 for twelve.
    if "_" not in "".join(column):
        with contextlib.suppress(ValueError):
            return np.array(column, dtype=float)
    return None


def _decimal_mark(odd: Sequence[Sequence[str]], cells: Sequence[Sequence[str]], lines: Ints, separator: str) -> str:
    """One mark for the whole file: 1,375 means what 4,5 in the same file shows it to mean."""
    with_comma = [cell for column in odd for cell in dict.fromkeys(column) if "," in cell and is_number(cell)]
    if not with_comma:
        return "."
    if any(to_number(cell, ".") is None for cell in with_comma):
        return ","
    shows_point = any(to_number(cell, ",") is None and is_number(cell) for column in cells for cell in column)
    if shows_point or separator == ",":
        return "."
    cell = with_comma[0]
    line = next(lines[column.index(cell)] for column in odd if cell in column)
    message = _(
        "Line {line}: the comma in “{cell}” could be a decimal mark or a thousands mark. "
        "Save the file with decimal points and no thousands marks."
    )
    raise InputError(message.format(line=line, cell=cell))


def _classes(spelled: Counter[str]) -> tuple[tuple[str, ...], dict[str, float], bool]:
    """Labels in natural order, the code of each spelling, and whether any spellings were merged."""
    usual: dict[str, str] = {}
    for cell, _count in spelled.most_common():
        if folded(cell) not in MISSING:
            usual.setdefault(folded(cell), cell.strip())
    order = {key: float(place) for place, key in enumerate(sorted(usual, key=_natural))}
    codes = {cell: order.get(folded(cell), math.nan) for cell in spelled}
    merged = len({cell.strip() for cell in spelled if folded(cell) in order}) > len(order)
    return tuple(usual[key] for key in order), codes, merged


def _natural(label: str) -> list[str]:
    return [part.zfill(20) if part.isdecimal() else part for part in re.split(r"(\d+)", label)]


def _distinct(names: Iterable[str]) -> list[str]:
    given = [name or _("column {number}").format(number=place) for place, name in enumerate(names, 1)]
    taken = set(given)
    used: dict[str, None] = {}
    for name in given:
        fresh, copy = name, 1
        while fresh in used or (copy > 1 and fresh in taken):
            copy += 1
            fresh = f"{name} ({copy})"
        used[fresh] = None
    return list(used)
