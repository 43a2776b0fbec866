"""Tells columns that name or date a row from those that measure it."""

import dataclasses
import re

import numpy as np

from engine.data.table import Column

# So few values may be a measurement that happens to go up by one, or the codes of groups.
FEW = 20
_ID_NAME = re.compile(
    r"(?i:(.*[\W_])?(id|no\.?|nr\.?)|id[\W_].*|index|idx|row(\W?(names?|num(ber)?))?|obs(ervation)?|serial|s/n|#|unnamed.*)"
    r"|.*[a-z]I[dD]|.*[编序学]号"
)
_STEP_NAME = re.compile(
    r"(?i)(x\d*|t|n|time|age|step|second|minute|hour|day|week|month|year)s?([\W_].*)?|.*(时间|天|周|月|年)数?"
)
_DATE_NAME = re.compile(r"(?i)(.*[\W_])?(date|datum|dob)([\W_].*)?|.*日期")


def with_kind(column: Column, is_named: bool, has_header: bool, is_first: bool, width: int) -> Column:
    if column.kind or not column.is_whole or not len(column.levels):
        return column
    are_distinct = len(column.levels) == np.isfinite(column.values).sum()
    # Of two columns, the first is the only feature there can be.
    counts_rows = is_first and width > 2 and _counts_up(column)
    if not is_named:
        is_id = counts_rows or (is_first and has_header and are_distinct)
    elif _ID_NAME.fullmatch(column.name):
        is_id = are_distinct or len(column.levels) > FEW
    else:
        is_id = counts_rows and not column.labels and len(column.levels) > FEW and not _STEP_NAME.fullmatch(column.name)
    kind = "id" if is_id else "date" if _is_dated(column) else ""
    return dataclasses.replace(column, kind=kind) if kind else column


def _counts_up(column: Column) -> bool:
    return column.values[0] in (0, 1) and bool((np.diff(column.values) == 1).all())


def _is_dated(column: Column) -> bool:
    """Dates that look like numbers: 20240131, or a spreadsheet's count of days under a name that says so."""
    if column.labels:
        return False
    year, month, day = column.levels // 10_000, column.levels // 100 % 100, column.levels % 100
    are_dates = (year >= 1900) & (year <= 2100) & (month >= 1) & (month <= 12) & (day >= 1) & (day <= 31)
    return bool(are_dates.all() or (_DATE_NAME.fullmatch(column.name) and column.levels[0] > 10_000))
