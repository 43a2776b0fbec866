"""What can be set in the race, and the surface that follows from it."""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Annotated, Any, ClassVar

import numpy as np

from engine.arrays import stream
from engine.controls import Choice, Number, Toggle
from engine.data import generators, sources
from engine.data.positive import Sides, choose_sides
from engine.data.sample import Sample, split
from engine.data.settings import TEST_SHARE, DataSettings, data_control
from engine.data.table import POSITIVE, Table
from engine.descent.fits import Fit, LineFit, LogisticFit
from engine.descent.runner import BATCH_SIZE, ROSTER, Runner, roster
from engine.descent.settings import STEPS, DescentSettings
from engine.descent.surface import Surface
from engine.errors import InputError
from engine.labs.race.surfaces import PRESETS, preset_surface
from engine.settings import Offer
from engine.text import N_, _

FITS = {"line-fit": N_("Line fit"), "logistic-fit": N_("Logistic fit")}
MOST_GENERATED = 100_000
_ON_DATA = roster("batch,sgd,mini-batch")
_ON_FORMULA = roster("batch,momentum,adam")
_COORDINATES = ("start", "rate")
_DATA_FIELDS = {"data", "target", "features", "standardize", "rows", "test_share", "positive", "seed"}


class RaceSettings(DescentSettings, DataSettings):
    sections: ClassVar[Mapping[str, tuple[str, ...]]] = {
        N_("Surface"): ("surface", "formula", "view", "condition", "data", "target", "features", "standardize"),
        N_("Runners"): ("runners",),
        N_("Training"): ("rate", "batch_size", "epochs", "steps", "rows", "tune"),
    }
    resets: ClassVar[Mapping[str, tuple[str, ...]]] = {
        "surface": (*_COORDINATES, "steps", "target", "features", "positive"),
        "data": (*_COORDINATES, "target", "features", "positive", "rows"),
        "target": (*_COORDINATES, "features", "positive"),
        "features": _COORDINATES,
        "positive": ("start",),
        "standardize": ("start",),
        "formula": _COORDINATES,
        "view": ("start",),
        "tune": ("rate",),
    }

    surface: Annotated[
        str,
        Choice(
            N_("Surface"),
            N_("The loss that the runners descend."),
            FITS | {name: preset.title for name, preset in PRESETS.items()} | {"formula": N_("Your own formula")},
        ),
    ] = "line-fit"
    condition: Annotated[
        float,
        Number(N_("Condition number"), N_("The largest curvature over the smallest. 1 is round."), 1, 1000, log=True),
    ] = 10.0
    data: Annotated[str, data_control(*sources.WITH_NUMBERS, *sources.WITH_CLASSES)] = "housing"
    positive: Annotated[tuple[str, ...], POSITIVE] = ()
    test_share: Annotated[float, TEST_SHARE] = 0.0
    rows: Annotated[
        int | None,
        Number(N_("Rows"), N_("How many rows to train on, drawn at random."), 2, 10**7, log=True, whole=True),
    ] = None
    runners: Annotated[tuple[Runner, ...], ROSTER] = _ON_DATA
    batch_size: Annotated[int, BATCH_SIZE] = 32
    clock: Annotated[
        str,
        Choice(
            N_("Clock"),
            N_("Passes give every runner the same work. Updates favour those with large batches."),
            {"passes": N_("Passes over the data"), "updates": N_("Updates")},
        ),
    ] = "passes"
    epochs: Annotated[
        int, replace(STEPS, label=N_("Epochs"), help=N_("How many passes over the data."), slider=(1, 1000))
    ] = 10
    steps: Annotated[int | None, STEPS] = None
    shuffle: Annotated[bool, Toggle(N_("Shuffle"), N_("Take the rows in a new order on every pass."))] = True
    tune: Annotated[
        bool, Toggle(N_("Tune rates"), N_("Try 25 rates for each runner under the same budget, and use the best."))
    ] = False

    def has_rows(self) -> bool:
        return self.surface in FITS

    def counts_passes(self) -> bool:
        return self.has_rows() and self.clock == "passes"

    def wants_classes(self) -> bool:
        return self.surface == "logistic-fit"

    def takes_several_features(self) -> bool:
        return False

    def implied_by(self, changes: Mapping[str, Any]) -> dict[str, Any]:
        surface = changes.get("surface", "formula" if "formula" in changes else self.surface)
        follows: dict[str, Any] = {}
        if surface in FITS and "surface" in changes and "data" not in changes:
            follows |= self.suited_data(classes=surface == "logistic-fit")
        if changes.get("data") and "surface" not in changes and not self.has_rows():
            surface = follows["surface"] = "line-fit"
        if "steps" in changes or "epochs" in changes:
            follows["clock"] = "passes" if "epochs" in changes else "updates"
        implied = super().implied_by({**follows, **changes}) | follows
        if (surface in FITS) != self.has_rows():
            implied["runners"] = _ON_DATA if surface in FITS else _ON_FORMULA
        return implied

    def unused(self) -> set[str]:
        unused = super().unused() | {"steps" if self.counts_passes() else "epochs"}
        if self.surface != "bowl":
            unused.add("condition")
        if not self.has_rows():
            return unused | _DATA_FIELDS | {"batch_size", "shuffle", "clock"}
        if all("batch_size" in runner.unused() or runner.batch_size for runner in self.runners):
            unused.add("batch_size")
        return unused if self.wants_classes() else unused | {"positive"}

    def offers(self) -> dict[str, Offer]:
        return super().offers() if self.has_rows() else {}

    def table(self) -> Table:
        if self.data in sources.CURVES and self.rows:
            return generators.noisy_curve(self.data, self.seed, min(self.rows, MOST_GENERATED))
        return super().table()

    def sides(self) -> Sides | None:
        return choose_sides(self.sample(), self.positive, self.table().roles.positive) if self.wants_classes() else None

    def build_surface(self) -> Surface:
        if self.has_rows():
            return _fit(self.sample(), self.sides(), self.standardize, self.rows, self.test_share, self.seed)
        return self.own_surface() if self.surface == "formula" else preset_surface(self.surface, self.condition)

    def order_seed(self) -> int | None:
        return self.seed if self.shuffle else None

    def budget(self) -> int:
        if self.counts_passes():
            return self.epochs
        return self.steps or (PRESETS[self.surface].steps if self.surface in PRESETS else 200)


@lru_cache(4)
def _fit(sample: Sample, sides: Sides | None, standardize: bool, count: int | None, share: float, seed: int) -> Fit:
    rows = np.sort(split(len(sample), share, seed)[0])
    if count and count < len(rows):
        rows = np.sort(stream(seed, "rows").permutation(rows)[:count])
    if sides is None:
        return LineFit(sample.subset(rows), standardize)
    training = replace(sample, y=sides.truth(sample).astype(float)).subset(rows)
    if np.ptp(training.y) == 0:
        raise InputError(_("A logistic fit needs positive and negative rows, and these rows are all of one kind."))
    return LogisticFit(training, standardize)
