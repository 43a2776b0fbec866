"""A table of named columns, wherever it came from."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated, ClassVar, NamedTuple

import numpy as np

from engine.arrays import Floats, Ints
from engine.controls import Pick, Picks
from engine.errors import InputError
from engine.settings import Fields
from engine.text import N_, _, listed, plain

MOST_CLASSES = 500
TARGET = Pick(N_("Target"), N_("The column to predict."))
FEATURES = Picks(N_("Features"), N_("The columns to predict it from."))
GROUPS = Pick(N_("Groups"), N_("The column that names each row’s group, such as its patient."))
SCORES = Pick(N_("Ready scores"), N_("A column of probabilities or margins to use in place of a model."))
POSITIVE = Picks(N_("Positive class"), N_("The class, or classes, that the model is looking for."))
# Workspaces store these keys.
NOTES = {
    "sheet": N_("Read from the sheet “{detail}”."),
    "encoding": N_("The encoding is {detail}."),
    "semicolon": N_("Semicolons separate the cells."),
    "tab": N_("Tabs separate the cells."),
    "bar": N_("Vertical bars separate the cells."),
    "spaces": N_("Spaces separate the cells."),
    "gaps": N_("Gaps of two or more spaces separate the cells."),
    "title": N_("The text above line {detail} was skipped."),
    "no-header": N_("There is no header, so the columns are numbered."),
    "units": N_("Line {detail} was skipped as units."),
    "footer": N_("Line {detail} was skipped as a total or a footnote."),
    "decimal-comma": N_("Commas in numbers are read as decimal marks."),
    "thousands-comma": N_("Commas in numbers are read as thousands marks."),
    "percent": N_("Percentages in “{detail}” are read as shares: 12% is 0.12."),
    "merged": N_("In “{detail}”, spellings that differ only in case, spaces or a final full stop were merged."),
}


class Note(NamedTuple):
    """Something that was understood on reading. It is worded when it is shown, in the language of that time."""

    kind: str
    detail: str = ""

    def worded(self) -> str:
        return _(NOTES[self.kind]).format(detail=self.detail)


class Roles(Fields):
    """What a table's columns are for, wherever a tab has not been told otherwise."""

    sections: ClassVar[Mapping[str, tuple[str, ...]]] = {
        N_("Columns"): ("target", "features", "positive", "scores", "groups")
    }
    resets: ClassVar[Mapping[str, tuple[str, ...]]] = {"target": ("features", "positive")}

    target: Annotated[str, TARGET] = ""
    features: Annotated[tuple[str, ...], FEATURES] = ()
    positive: Annotated[tuple[str, ...], POSITIVE] = ()
    scores: Annotated[str | None, SCORES] = None
    groups: Annotated[str, GROUPS] = ""


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    # Numbers, or for a column of text the place of each cell in `labels`. NaN is a missing cell.
    values: Floats
    labels: tuple[str, ...] = ()
    # The line and the text of a cell that spoils a column of numbers.
    stray: tuple[int, str] | None = None
    # "id" or "date" for a column that measures nothing.
    kind: str = ""

    @property
    def is_numeric(self) -> bool:
        return not self.labels or self.stray is not None

    @cached_property
    def levels(self) -> Floats:
        return np.unique(self.values[np.isfinite(self.values)])

    @property
    def looks_like_classes(self) -> bool:
        repeats = 0 < len(self.levels) <= min(MOST_CLASSES, len(self.values) - 1)
        return repeats and (not self.is_numeric or (self.is_whole and len(self.levels) <= 20))

    @property
    def names_classes(self) -> bool:
        """Whether it is taken for classes where numbers would do as well."""
        return not self.is_numeric or (self.looks_like_classes and len(self.levels) <= 2)

    @cached_property
    def is_whole(self) -> bool:
        return np.array_equal(self.values, self.values.round(), equal_nan=True)

    def class_names(self) -> tuple[str, ...]:
        """A name for each of `levels`."""
        if len(self.levels) > MOST_CLASSES:
            message = _("“{name}” has {count} different values, too many to be classes (the limit is {most}).")
            raise InputError(message.format(name=self.name, count=len(self.levels), most=MOST_CLASSES))
        return self.labels or tuple(plain(level, 15) for level in self.levels)

    def numbers(self) -> Floats:
        if self.stray:
            message = _(
                "Line {line}, column “{name}”: “{cell}” is not a number like the others. "
                "Correct it, or mark it as missing when you open the table (--missing)."
            )
            raise InputError(message.format(line=self.stray[0], name=self.name, cell=self.stray[1]))
        if self.labels:
            message = (
                _("“{name}” holds dates such as “{label}”. Turn them into a number, such as days since the first.")
                if self.kind == "date"
                else _("“{name}” holds text such as “{label}”, and numbers are needed here.")
            )
            raise InputError(message.format(name=self.name, label=self.labels[0]))
        return self.values

    def cell(self, row: int) -> str:
        value = float(self.values[row])
        if np.isnan(value):
            return ""
        return self.labels[int(value)] if self.labels else plain(value, 15) if np.isfinite(value) else str(value)

    def is_like(self, other: "Column") -> bool:
        is_named_alike = (self.name, self.labels, self.kind) == (other.name, other.labels, other.kind)
        return is_named_alike and np.array_equal(self.values, other.values, equal_nan=True)


@dataclass(frozen=True, eq=False)
class Table:
    columns: tuple[Column, ...]
    notes: tuple[Note, ...] = ()
    # The line of the file that each row came from. Built-in tables have none.
    lines: Ints | None = None
    roles: Roles = field(default_factory=Roles)
    # The feature that a built-in table suggests where a tab takes only one.
    feature: str = ""

    def __len__(self) -> int:
        return len(self.columns[0].values)

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    def column(self, key: str) -> Column:
        """The column of this name, in any letter case, or with this number from 1."""
        if (place := find_name(key, self.names, or_number=True)) is None:
            message = _("There is no column “{name}”. The columns are: {names}.")
            raise InputError(message.format(name=key, names=listed(self.names)))
        return self.columns[place]

    def title(self, name: str) -> str:
        """A column's or a class's name as shown. The user's own are never translated."""
        return _(name) if self.lines is None else name

    def titles(self, columns: Iterable[Column]) -> dict[str, str]:
        return {column.name: self.title(column.name) for column in columns}

    def is_like(self, other: "Table") -> bool:
        is_shaped_alike = (self.roles, len(self.columns)) == (other.roles, len(other.columns))
        return is_shaped_alike and all(map(Column.is_like, self.columns, other.columns))


def find_name(key: str, names: Sequence[str], or_number: bool = False) -> int | None:
    if key in names:
        return names.index(key)
    numbered = int(key) - 1 if or_number and key.isdecimal() and len(key) < 9 and 0 < int(key) <= len(names) else None
    return next((place for place, name in enumerate(names) if folded(name) == folded(key)), numbered)


def folded(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())
