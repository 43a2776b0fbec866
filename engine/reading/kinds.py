"""Tells columns that name or date a row from those that measure it."""

import dataclasses
import re

import numpy as np

from engine.data.table import Column

_ID_NAME = re.compile(
    r"(?i:(.*[\W_])?(id|no\.?|nr\.?)|id[\W_].*|index|idx|row(\W?(names?|num(ber)?))?|obs(ervation)?|serial|s/n|#|unnamed.*)"
    r"|.*[a-z]I[dD]|.*[编序学]号"
)
_DATE_NAME = re.compile(r"(?i)(.*[\W_])?(date|datum|dob)([\W_].*)?|.*日期")


def with_kind(column: Column, is_named: bool, may_count_rows: bool) -> Column:
    """`may_count_rows` says that an unnamed column stands where row numbers would."""
    if column.kind or not column.is_whole or not len(column.levels):
        return column
    kind = "id" if _is_id(column, is_named, may_count_rows) else "date" if _is_dated(column) else ""
    return dataclasses.replace(column, kind=kind) if kind else column


def _is_id(column: Column, is_named: bool, may_count_rows: bool) -> bool:
    are_distinct = len(column.levels) == np.isfinite(column.values).sum()
    if not is_named:
        return may_count_rows and are_distinct
    return _ID_NAME.fullmatch(column.name) is not None and (are_distinct or len(column.levels) > 20)


def _is_dated(column: Column) -> bool:
    """Dates that look like numbers: 20240131, or a spreadsheet's count of days under a name that says so."""
    if column.labels:
        return False
    year, month, day = column.levels // 10_000, column.levels // 100 % 100, column.levels % 100
    are_dates = (year >= 1900) & (year <= 2100) & (month >= 1) & (month <= 12) & (day >= 1) & (day <= 31)
    return bool(are_dates.all() or (_DATE_NAME.fullmatch(column.name) and column.levels[0] > 10_000))
