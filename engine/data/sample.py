"""The columns and rows of a table that a lab works on."""

import math
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from engine.arrays import Bools, Floats, Ints, Span, span_of
from engine.data.table import MOST_CLASSES, Column, Table
from engine.errors import InputError
from engine.text import _, listed, ngettext, number

MOST_DRAWN = 1500
MOST_ENCODED = 30_000_000
# Squares and products of numbers outside this range leave floating point.
LARGEST, SMALLEST = 1e30, 1e-30


@dataclass(frozen=True, eq=False)
class Sample:
    features: tuple[str, ...]
    target: str
    x: Floats
    # Numbers, or the place of each row's class in `classes`.
    y: Floats
    classes: tuple[str, ...]
    notes: tuple[str, ...]
    # The table's rows that these are.
    rows: Ints
    # The classes as settings name them, in any language.
    keys: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.y)

    def described(self) -> list[str]:
        count = ngettext("{count} row.", "{count} rows.", len(self)).format(count=number(len(self), 9))
        thinned = [_("Scatter plots show {count} of them.").format(count=number(MOST_DRAWN))]
        notes = [count, *(thinned if len(self) > MOST_DRAWN else [])]
        if self.constant_features:
            notes.append(_("Constant, and so of no use: {names}.").format(names=listed(self.constant_features)))
        return [*notes, *self.notes]

    @cached_property
    def constant_features(self) -> list[str]:
        return [name for name, spread in zip(self.features, np.ptp(self.x, axis=0), strict=True) if spread == 0]

    def subset(self, rows: Ints) -> "Sample":
        return replace(self, x=self.x[rows], y=self.y[rows], rows=self.rows[rows])

    @cached_property
    def spans(self) -> tuple[Span, Span]:
        """Ranges for plotting the target against the first feature."""
        return span_of(self.x[:, 0], 0.03), span_of(self.y, 0.08)

    @cached_property
    def curve_x(self) -> Floats:
        """Where to evaluate a fitted curve: denser at the ends, where polynomials swing."""
        low, high = self.x[:, 0].min(), self.x[:, 0].max()
        return np.asarray(low + (high - low) * (1 - np.cos(np.linspace(0, np.pi, 200))) / 2)


@lru_cache(4)
def take(
    table: Table, features: tuple[Column, ...], target: Column, classes: bool, notes: tuple[str, ...], _language: str
) -> Sample:
    """The language is part of the cache's key, so that all that is built on a Sample is worded afresh."""
    if target in features:
        raise InputError(_("“{name}” cannot be both the target and a feature.").format(name=target.name))
    coded = [column for column in features if not column.is_numeric and column.kind != "date"]
    whole = np.isfinite(target.values if classes else target.numbers())
    for column in features:
        whole &= np.isfinite(column.values if column in coded else column.numbers())
    dropped = [] if whole.all() else [_dropped_note(table, (*features, target), np.flatnonzero(~whole))]
    if not whole.any():
        raise InputError(" ".join([_("No row has a value in every column in use."), *dropped]))
    if whole.sum() < min(3, len(whole) / 10):
        raise InputError(" ".join([_("Hardly a row has a value in every column in use."), *dropped]))
    for column in (*features, target):
        _check_size(column.name, column.values[whole])
    if coded:
        notes = (*notes, _("One-hot encoded: {names}.").format(names=listed(column.name for column in coded)))
    if classes and target.is_numeric and not target.looks_like_classes and len(target.levels) > 2:
        message = _("Each of the {count} numbers in “{name}” is taken as a class. A measure suits Regression metrics.")
        notes = (message.format(count=number(len(target.levels), 9), name=target.name), *notes)
    names, x = _design(features, whole)
    y = target.values[whole]
    keys = target.class_names() if classes else ()
    return Sample(
        tuple(map(table.title, names)),
        table.title(target.name),
        x,
        np.searchsorted(target.levels, y).astype(float) if classes else y,
        tuple(map(table.title, keys)),
        (*dropped, *notes, *(note.worded() for note in table.notes)),
        np.flatnonzero(whole),
        keys,
    )


def _design(features: tuple[Column, ...], rows: Bools) -> tuple[tuple[str, ...], Floats]:
    """Text gives a column of 0 and 1 for each of its values. Of two values, one says it all."""
    codes = {one: np.unique(one.values[rows]).astype(np.intp) for one in features if one.labels}
    codes = {column: found[-1:] if len(found) == 2 else found for column, found in codes.items()}
    width = sum(len(codes.get(column, [0])) for column in features)
    widest = max(codes, key=lambda column: len(codes[column]), default=None)
    if widest and (len(codes[widest]) > MOST_CLASSES or width * rows.sum() > MOST_ENCODED):
        message = _("“{name}” has {count} different values, too many to encode. Leave it out of the features.")
        raise InputError(message.format(name=widest.name, count=number(len(codes[widest]), 9)))
    names: list[str] = []
    x = np.empty((int(rows.sum()), width))
    for column in features:
        first, values = len(names), column.values[rows, None]
        names += (
            [f"{column.name} = {column.labels[code]}" for code in codes[column]] if column.labels else [column.name]
        )
        x[:, first : len(names)] = values == codes[column] if column.labels else values
    return tuple(names), x


def _check_size(name: str, values: Floats) -> None:
    size = np.abs(values).max()
    if size > LARGEST or 0 < size < SMALLEST:
        message = _("The numbers in “{name}” are of size {size}. Change their unit to lie between 1e-30 and 1e30.")
        raise InputError(message.format(name=name, size=number(size, 2)))


def _dropped_note(table: Table, columns: tuple[Column, ...], rows: Ints) -> str:
    lines = rows + 1 if table.lines is None else table.lines[rows]
    return ngettext(
        "{count} row was left out for a missing or infinite value in {columns} (line {lines}).",
        "{count} rows were left out for missing or infinite values in {columns} (lines {lines}).",
        len(rows),
    ).format(
        count=number(len(rows)),
        columns=listed((column.name for column in columns if not np.isfinite(column.values[rows]).all()), 5),
        lines=listed(map(str, lines[:6]), 5),
    )


@lru_cache(8)
def split(count: int, share: float, seed: int, shuffle: bool = True) -> tuple[Ints, Ints]:
    """Training and test rows, as `train_test_split` draws them. Share 0 leaves no test rows."""
    rows = np.arange(count)
    if share == 0:
        return rows, rows[:0]
    if np.ceil(count * share) >= count:
        message = _("Holding out {share} % of {count} rows leaves none to train on.")
        raise InputError(message.format(share=number(share * 100), count=count))
    # Written out, since importing scikit-learn for it would take longer than most whole runs.
    held = math.ceil(count * share)
    if not shuffle:
        return rows[:-held], rows[-held:]
    order = np.random.RandomState(seed).permutation(count)
    return order[held:], order[:held]
