"""The readouts, and the numbers behind the main plot, as CSV that a spreadsheet opens rightly."""

import codecs
import csv
import math
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from engine.errors import checkpoint
from engine.files import replacing
from engine.result import Readout, Result, Undefined
from engine.text import _

# A spreadsheet would run a cell that begins with one of these.
_FORMULA_STARTS = (*"=+-@", *(chr(ord(sign) + 0xFEE0) for sign in "=+-@"))


def save_numbers(result: Result, path: Path) -> None:
    columns = result.table()
    width, count = max(3, len(columns)), len(columns[0][1])
    lines: list[list[object]] = [["readout", "item", "value"]]
    for name, value in result.readouts().items():
        lines += _readout_lines(name, value, result.item_names(name))
    lines += [[], [name for name, _values in columns]]
    with replacing(path) as file:
        # Without the byte order mark, Excel reads UTF-8 as the system's own code page.
        writer = csv.writer(codecs.getwriter("utf-8-sig")(file))
        for line in lines:
            writer.writerow([*map(_cell, line), *[""] * (width - len(line))])
        padding = [""] * (width - len(columns))
        for first in range(0, count, 2000):
            checkpoint(first / count)
            parts = (values[first : first + 2000] for _name, values in columns)
            rows = zip(*(part.tolist() if isinstance(part, np.ndarray) else part for part in parts), strict=True)
            writer.writerows([*map(_cell, row), *padding] for row in rows)


def _readout_lines(name: str, value: Readout, items: tuple[str, ...], item: str = "") -> Iterator[list[object]]:
    if not isinstance(value, list):
        yield [name, item, value]
        return
    for place, part in enumerate(value):
        own = items[place] if items else str(place + 1)
        yield from _readout_lines(name, part, items, f"{item} → {own}" if item else own)


def _cell(value: object) -> object:
    if isinstance(value, Undefined) or (isinstance(value, float) and not math.isfinite(value)):
        return _("undefined")
    return f"'{value}" if isinstance(value, str) and value.lstrip().startswith(_FORMULA_STARTS) else value
