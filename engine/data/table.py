"""A table of named columns, wherever it came from."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.arrays import Floats, Ints
from engine.errors import InputError
from engine.text import _, listed, plain

MOST_CLASSES = 500
_ID_NAME = re.compile(r"(?i:(.*[\W_])?(id|no\.?|nr\.?)|index|row(names?)?|#|unnamed.*)|.*[a-z]I[dD]|.*[编序学]号")


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    # Numbers, or for a column of text the place of each cell in `labels`. NaN is a missing cell.
    values: Floats
    labels: tuple[str, ...] = ()
    # Why a column that is mostly numbers cannot be used as numbers.
    fault: str = ""
    unnamed: bool = False

    @property
    def is_numeric(self) -> bool:
        return not self.labels or bool(self.fault)

    @cached_property
    def levels(self) -> Floats:
        return np.unique(self.values[np.isfinite(self.values)])

    @cached_property
    def is_id(self) -> bool:
        named_so = self.unnamed or _ID_NAME.fullmatch(self.name) is not None
        return named_so and len(self.levels) == len(self.values) and self._is_whole

    @property
    def looks_like_classes(self) -> bool:
        repeats = 0 < len(self.levels) <= min(MOST_CLASSES, len(self.values) - 1)
        return repeats and (not self.is_numeric or (self._is_whole and len(self.levels) <= 20))

    @property
    def names_classes(self) -> bool:
        """Whether it is taken for classes where numbers would do as well."""
        return not self.is_numeric or (self.looks_like_classes and len(self.levels) <= 2)

    @property
    def _is_whole(self) -> bool:
        return bool(np.all(self.levels == self.levels.round()))

    def class_names(self) -> tuple[str, ...]:
        """A name for each of `levels`."""
        if len(self.levels) > MOST_CLASSES:
            message = _("“{name}” has {count} different values, too many to be classes (the limit is {most}).")
            raise InputError(message.format(name=self.name, count=len(self.levels), most=MOST_CLASSES))
        return self.labels or tuple(plain(level, 15) for level in self.levels)

    def numbers(self) -> Floats:
        if self.labels:
            message = _("“{name}” holds text such as “{label}”, and numbers are needed here.")
            raise InputError(self.fault or message.format(name=self.name, label=self.labels[0]))
        return self.values


@dataclass(frozen=True, eq=False)
class Table:
    columns: tuple[Column, ...]
    notes: tuple[str, ...] = ()
    # The line of the file that each row came from.
    lines: Ints | None = None
    # What a built-in table suggests.
    feature: str = ""
    positive: str = ""
    groups: str = ""

    def column(self, key: str) -> Column:
        """The column of this name, in any letter case, or with this number from 1."""
        names = [column.name for column in self.columns]
        if (place := find_name(key, names)) is not None:
            return self.columns[place]
        if key.isdecimal() and 1 <= int(key) <= len(names):
            return self.columns[int(key) - 1]
        message = _("There is no column “{name}”. The columns are: {names}.")
        raise InputError(message.format(name=key, names=listed(names)))


def find_name(key: str, names: list[str] | tuple[str, ...]) -> int | None:
    if key in names:
        return names.index(key)
    return next((place for place, name in enumerate(names) if folded(name) == folded(key)), None)


def folded(text: str) -> str:
    return " ".join(text.casefold().split())
