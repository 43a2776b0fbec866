"""Which columns a tab uses until it is told otherwise, and why it leaves out the rest."""

import re
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from engine.data.table import Column, Table
from engine.errors import InputError
from engine.text import N_, _, listed

# Text with more values than this is used as a feature only on request.
FEW_CATEGORIES = 30
_TARGET_NAME = re.compile(r"(?i)y|y_true|target|labels?|class|outcome|survived|actual|truth|标签|类别|目标")
_SCORE_NAME = re.compile(r"(?i)(.*[\W_])?(scores?|prob\w*|margin|logit|pred\w*)([\W_].*)?|.*(分数|得分|概率)")
REASONS = {
    "id": N_("Left out as row numbers or IDs: {names}."),
    "date": N_("Left out as dates: {names}."),
    "free": N_("Left out as text with too many different values: {names}."),
    "sparse": N_("Left out for their many gaps: {names}."),
    "copy": N_("Left out as a copy of the target: {names}."),
}


def _candidates(table: Table, besides: Column | None = None) -> list[Column]:
    return [one for one in table.columns if not one.kind and one is not besides and one.name != table.roles.groups]


def _is_sparse(column: Column, rows: int) -> bool:
    """Text with many gaps is usually a column of remarks. Numbers are worth the loss of more rows."""
    return bool(np.isfinite(column.values).sum() < (0.5 if column.is_numeric else 0.75) * rows)


def _likeliest(table: Table, suitable: list[Column]) -> Column:
    """The one that the user chose, or that is named like a target, or the last that most rows have."""
    chosen = [column for column in suitable if column.name == table.roles.target]
    named = [column for column in suitable if _TARGET_NAME.fullmatch(column.name)]
    # Beside x and z, y is a coordinate. And a school's or a ticket's class is no label.
    named = [column for column in named if column.name.lower() not in ("y", "class") or len(table.columns) == 2]
    filled = [column for column in suitable if not _is_sparse(column, len(table))]
    return (chosen or named or filled or suitable)[-1]


def any_target(table: Table) -> Column:
    """Where numbers and classes are both welcome."""
    if table.roles.target:
        return table.column(table.roles.target)
    suitable = [column for column in _candidates(table) if column.is_numeric or column.looks_like_classes]
    return _likeliest(table, suitable or list(table.columns))


@lru_cache(8)
def default_target(table: Table, classes: bool, besides: Column | None = None) -> Column:
    if table.roles.target:
        chosen = table.column(table.roles.target)
        if chosen.looks_like_classes if classes else chosen.is_numeric:
            return chosen
    usable = _candidates(table, besides)
    if classes:
        suitable = [column for column in usable if column.looks_like_classes]
        # A label has few values; a last column of marks out of ten should not pass for one.
        clear = [one for one in suitable if one.names_classes or _TARGET_NAME.fullmatch(one.name)]
        suitable = clear or suitable
    else:
        suitable = [column for column in usable if column.is_numeric]
    if not suitable:
        raise InputError(
            _("No column of this table looks like classes. Choose the target yourself, or other data.")
            if classes
            else _("No column of this table holds numbers.")
        )
    return _likeliest(table, suitable)


@dataclass(frozen=True)
class Features:
    columns: tuple[Column, ...]
    # The names that were left out, under each reason.
    left_out: dict[str, list[str]]

    def notes(self) -> list[str]:
        return [_(REASONS[reason]).format(names=listed(names)) for reason, names in self.left_out.items()]


@lru_cache(8)
def default_features(table: Table, target: Column, with_text: bool) -> Features:
    roles = table.roles
    others = [one for one in table.columns if one is not target and one.name != roles.groups]
    others = [column for column in others if column.is_numeric or column.kind or with_text]
    if chosen := [column for column in others if column.name in roles.features]:
        return Features(tuple(chosen), {})
    kept, left_out = [], dict[str, list[str]]()
    for column in others:
        if reason := _reason_against(column, target):
            left_out.setdefault(reason, []).append(column.name)
        else:
            kept.append(column)
    if not kept:
        message = _("The table needs a column of numbers besides the target “{target}”.")
        raise InputError(" ".join([message.format(target=target.name), *Features((), left_out).notes()]))
    return Features(tuple(kept), left_out)


def _reason_against(column: Column, target: Column) -> str:
    if column.kind:
        return column.kind
    if not column.is_numeric and not (column.looks_like_classes and len(column.levels) <= FEW_CATEGORIES):
        return "free"
    if _is_sparse(column, int(np.isfinite(target.values).sum())):
        return "sparse"
    return "copy" if _relabels(column, target) else ""


def _relabels(column: Column, target: Column) -> bool:
    """Whether it holds the target's classes under other names. In a few rows that can be chance."""
    if len(column.values) < 50 or not (column.labels or column.is_whole) or not target.looks_like_classes:
        return False
    both = np.isfinite(column.values) & np.isfinite(target.values)
    count = len(target.levels)
    return 1 < count == len(column.levels) == len(np.unique(column.values[both] + 1j * target.values[both]))


def likely_scores(table: Table, target: Column) -> Column | None:
    """A table's only column of numbers is taken as ready scores if it is named like them."""
    if table.roles.scores is not None:
        return table.column(table.roles.scores) if table.roles.scores else None
    numeric = [column for column in _candidates(table, target) if column.is_numeric]
    is_likely = len(numeric) == 1 and not table.roles.features and _SCORE_NAME.fullmatch(numeric[0].name)
    return numeric[0] if is_likely else None
