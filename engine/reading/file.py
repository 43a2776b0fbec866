"""The bytes that a table is read from, and the limits on them."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self, TypeAlias

from engine.errors import InputError
from engine.files import read_bytes
from engine.text import _, number

MOST_BYTES = 250_000_000
MOST_CELLS = 10_000_000
MOST_COLUMNS = 20_000
# The line on which it begins, and its cells.
Row: TypeAlias = tuple[int, list[str]]


@dataclass(frozen=True, eq=False)
class File:
    name: str
    data: bytes

    @classmethod
    def at(cls, path: Path) -> Self:
        return cls(path.name, read_bytes(path, MOST_BYTES))


def check_cells(rows: int, columns: int) -> None:
    if rows * columns > MOST_CELLS:
        raise InputError(_("The table has more than {limit} cells.").format(limit=number(MOST_CELLS)))
    if columns > MOST_COLUMNS:
        raise InputError(_("The table has more than {limit} columns.").format(limit=number(MOST_COLUMNS)))
