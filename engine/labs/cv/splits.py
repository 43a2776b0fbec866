"""Which rows each fold holds out. scikit-learn's splitters decide."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Floats, Ints, spread_out
from engine.data.sample import Sample, split
from engine.data.table import Column
from engine.errors import InputError, checkpoint
from engine.libraries import sklearn
from engine.text import N_, _, ngettext, number

SCHEMES = {
    "holdout": N_("Hold-out"),
    "repeated-holdout": N_("Repeated hold-out"),
    "kfold": N_("k-fold"),
    "repeated": N_("Repeated k-fold"),
    "stratified": N_("Stratified k-fold"),
    "group": N_("Group k-fold"),
    "time-series": N_("Time series"),
    "loo": N_("Leave one out"),
}
MOST_FOLDS = 5000
MOST_MAPPED = 600
UNUSED, TRAINS, VALIDATES, TESTS = range(4)


@dataclass(frozen=True)
class Scheme:
    name: str
    folds: int
    repeats: int
    shuffle: bool
    # The share that one hold-out validates on, and the share set aside before any fold is made.
    held_share: float
    test_share: float
    seed: int


@dataclass(frozen=True, eq=False)
class Fold:
    held: Ints
    # None where all other rows train, in their order.
    listed_train: Ints | None = None

    def train(self, rows: int) -> Ints:
        return np.delete(np.arange(rows), self.held) if self.listed_train is None else self.listed_train


@dataclass(frozen=True, eq=False)
class Strip:
    """A property of each row, shown above the map."""

    title: str
    codes: Floats
    names: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Plan:
    """The folds index `working`: the rows that are left once the test rows are set aside."""

    scheme: Scheme
    working: Sample
    test: Sample
    folds: list[Fold]
    strips: tuple[Strip, ...]

    @property
    def rows(self) -> int:
        return len(self.working) + len(self.test)

    @cached_property
    def mapped(self) -> Ints:
        return spread_out(self.rows, MOST_MAPPED)

    @cached_property
    def map(self) -> NDArray[np.uint8]:
        """The role of each mapped row in each fold. Of very many folds, an even choice."""
        lines = []
        for place in spread_out(len(self.folds), MOST_MAPPED):
            fold, roles = self.folds[place], np.full(self.rows, TESTS, dtype=np.uint8)
            roles[: len(self.working)] = TRAINS if fold.listed_train is None else UNUSED
            if fold.listed_train is not None:
                roles[fold.listed_train] = TRAINS
            roles[fold.held] = VALIDATES
            lines.append(roles[self.mapped])
        return np.array(lines)


@lru_cache(6)
def make_plan(sample: Sample, groups: Column | None, scheme: Scheme, groups_title: str = "") -> Plan:
    group_codes = _group_codes(sample, groups)
    working, test = _set_aside(len(sample), scheme, group_codes)
    strips = []
    if sample.classes:
        strips.append(Strip(sample.target, sample.y, sample.classes))
    elif scheme.name == "stratified":
        strips.append(_quarters(sample, working))
    if group_codes is not None:
        strips.append(Strip(groups_title, group_codes, ()))
    strata = strips[0].codes[working] if strips else np.zeros(len(working))
    if scheme.name == "stratified":
        _check_strata(strata, strips[0].names, scheme.folds)
    folds = _folds(scheme, strata, None if group_codes is None else group_codes[working])
    order = np.concatenate([working, test])
    shown = tuple(Strip(strip.title, strip.codes[order], strip.names) for strip in strips)
    return Plan(scheme, sample.subset(working), sample.subset(test), folds, shown)


def _group_codes(sample: Sample, groups: Column | None) -> Floats | None:
    if groups is None:
        return None
    values = groups.values[sample.rows]
    if not np.isfinite(values).all():
        raise InputError(_("Some rows have no value in the group column “{name}”.").format(name=groups.name))
    return np.searchsorted(groups.levels, values).astype(float)


def _set_aside(rows: int, scheme: Scheme, groups: Floats | None) -> tuple[Ints, Ints]:
    """The test rows must be as foreign to training as the validation rows: later in time, or of other groups."""
    if scheme.name == "group" and groups is not None and scheme.test_share:
        names = np.unique(groups)
        is_test = np.isin(groups, names[split(len(names), scheme.test_share, scheme.seed)[1]])
        return np.flatnonzero(~is_test), np.flatnonzero(is_test)
    return split(rows, scheme.test_share, scheme.seed, scheme.name != "time-series")


def _quarters(sample: Sample, working: Ints) -> Strip:
    edges = np.unique(np.quantile(sample.y[working], [0.25, 0.5, 0.75], method="higher"))
    names = (f"< {number(edges[0], 3)}", *(f"≥ {number(edge, 3)}" for edge in edges))
    return Strip(sample.target, np.searchsorted(edges, sample.y, "right").astype(float), names)


def _check_strata(strata: Floats, names: tuple[str, ...], folds: int) -> None:
    codes, counts = np.unique(strata, return_counts=True)
    if (count := int(counts.min())) < folds:
        message = ngettext(
            "“{name}” has only {count} row, too few for {folds} stratified folds. Use another scheme.",
            "“{name}” has only {count} rows, too few for {folds} stratified folds. Use fewer folds.",
            count,
        )
        raise InputError(message.format(name=names[int(codes[counts.argmin()])], count=count, folds=folds))


def _folds(scheme: Scheme, strata: Floats, groups: Floats | None) -> list[Fold]:
    rows = len(strata)
    _check_counts(scheme, rows, groups)
    if scheme.name == "loo":
        return [Fold(held) for held in np.arange(rows)[:, None]]
    if "holdout" in scheme.name:
        train, held = split(rows, scheme.held_share, scheme.seed, scheme.shuffle or scheme.name != "holdout")
        if scheme.name == "holdout":
            return [Fold(held, train)]
    keeps_train = scheme.name in ("repeated-holdout", "time-series")
    folds = []
    for train, held in _splitter(scheme).split(strata, strata, groups if scheme.name == "group" else None):
        checkpoint()
        folds.append(Fold(held, train if keeps_train else None))
    return folds


def _splitter(scheme: Scheme) -> Any:
    library = sklearn("model_selection")
    order = {"shuffle": scheme.shuffle, "random_state": scheme.seed if scheme.shuffle else None}
    match scheme.name:
        case "repeated-holdout":
            return library.ShuffleSplit(scheme.repeats, test_size=scheme.held_share, random_state=scheme.seed)
        case "repeated":
            return library.RepeatedKFold(n_splits=scheme.folds, n_repeats=scheme.repeats, random_state=scheme.seed)
        case "time-series":
            return library.TimeSeriesSplit(scheme.folds)
    kinds = {"kfold": library.KFold, "stratified": library.StratifiedKFold, "group": library.GroupKFold}
    return kinds[scheme.name](scheme.folds, **order)


def _check_counts(scheme: Scheme, rows: int, groups: Floats | None) -> None:
    values = {"folds": scheme.folds, "rows": number(rows, 9), "most": number(MOST_FOLDS)}
    if rows < 2:
        raise InputError(_("Cross-validation needs at least two rows."))
    if "holdout" in scheme.name:
        if scheme.held_share == 0:
            raise InputError(_("Hold-out needs a held-out share above 0."))
    elif scheme.name == "loo":
        if rows > MOST_FOLDS:
            raise InputError(_("Leave-one-out is limited to {most} rows. Use k-fold on these {rows}.").format(**values))
    elif scheme.folds + (scheme.name == "time-series") > rows:
        raise InputError(_("{rows} rows are too few for {folds} folds. Use fewer folds.").format(**values))
    elif scheme.name == "repeated" and scheme.folds * scheme.repeats > MOST_FOLDS:
        raise InputError(_("Folds times repeats can be {most} at most.").format(**values))
    elif scheme.name == "time-series" and scheme.folds * rows > 20_000_000:
        raise InputError(_("{folds} folds of a time series of {rows} rows are too many.").format(**values))
    elif scheme.name == "group":
        if groups is None:
            raise InputError(_("Group k-fold needs a column that names each row’s group. Choose one under Groups."))
        if (count := len(np.unique(groups))) < scheme.folds:
            message = _("{count} groups are too few for {folds} folds. Use fewer folds.")
            raise InputError(message.format(count=count, **values))
