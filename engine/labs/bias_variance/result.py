"""The fits to many training sets, and the three parts of their error."""

import math
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from engine.arrays import Floats
from engine.data import sources
from engine.labs.bias_variance.settings import BiasVarianceSettings
from engine.labs.bias_variance.worlds import MOST_TEST_ROWS, SETS, KnownWorld, Parts, RealWorld, World
from engine.models import KNOB_NAMES
from engine.result import Columns, Readout, Result, Timeline, Undefined
from engine.settings import Offer
from engine.text import _, number, rounded, short


def _brief(value: float, total: float) -> float:
    """To the digits that the total shows, so that the sum can be checked by eye. A small part is still no zero."""
    if total <= 1e-25 or value <= 1e-12 * min(total, 1):
        return 0.0
    return round(float(value), 2 - math.floor(math.log10(total))) or rounded(value, 2)


@dataclass(frozen=True, eq=False)
class Profile:
    """The parts of the error along some setting. The arrays are shorter than `values` until all are known."""

    values: tuple[Any, ...]
    bias2: Floats
    variance: Floats
    total: Floats
    test_error: Floats
    train_error: Floats

    @classmethod
    def of(cls, values: tuple[Any, ...], found: list[Parts]) -> Self:
        names = ("bias2", "variance", "total", "test_error", "train_error")
        return cls(values, *(np.concatenate([getattr(parts, name) for parts in found]) for name in names))

    @property
    def best(self) -> int:
        return int(self.total.argmin())

    @property
    def about_right(self) -> tuple[int, int]:
        """The first and the last place whose error is within a tenth of the least."""
        near = np.flatnonzero(self.total <= 1.1 * self.total.min())
        return int(near[0]), int(near[-1])

    @property
    def ceiling(self) -> float:
        """A round top for the axis. An error that explodes may run off it."""
        top = 1.15 * max(min(self.total.max(), max(self.total[0], 2.5 * self.total.min())), 1e-12)
        unit = 10.0 ** math.floor(math.log10(top)) / 2
        return math.ceil(top / unit) * unit

    def place_of(self, value: float) -> float:
        """Between the values, which are evenly spread along the axis."""
        values, places = np.log1p(np.array(self.values) / min(filter(None, self.values))), np.arange(len(self.values))
        order = values.argsort()
        return float(np.interp(np.log1p(value / min(filter(None, self.values))), values[order], places[order]))


@dataclass(frozen=True, eq=False)
class Darts:
    """Each fit's miss at two x, as a point."""

    misses: Floats
    offset: Floats
    spread: float


@dataclass(frozen=True, eq=False, kw_only=True)
class BiasVarianceResult(Result):
    settings: BiasVarianceSettings
    world: World
    knob: str
    value: float
    parts: Parts
    # The same model without its irrelevant and its better features, if it has any.
    plain: Parts | None
    profile: Profile | None = None

    @property
    def curves(self) -> Floats:
        return np.asarray(self.parts.curves[0])

    def mean_fit(self, count: int) -> Floats:
        return np.asarray(self.curves[:count].mean(axis=0))

    def training_set(self, place: int) -> tuple[Floats, Floats]:
        x, y = self.world.sets
        return x[place % len(x)], y[place]

    def probe_places(self, probes: tuple[float, ...] | None) -> list[int]:
        x = self.world.curve_x
        return [int(np.abs(x - probe).argmin()) for probe in probes or (x[len(x) // 5], x[7 * len(x) // 10])]

    @property
    def board_radius(self) -> float:
        low, high = self.world.spans[1]
        return rounded((high - low) / (3 if self.world.truth is not None else 12), 2)

    def darts(self, probes: tuple[float, ...] | None, count: int) -> Darts:
        """Where the truth is unknown, they are measured from the mean of all fits."""
        places, truth = self.probe_places(probes), self.world.truth
        misses = self.curves[:count, places] - (self.mean_fit(SETS) if truth is None else truth)[places]
        offset = misses.mean(axis=0)
        return Darts(misses, offset, float(np.sqrt(((misses - offset) ** 2).sum(axis=1).mean())))

    def readouts(self) -> dict[str, Readout]:
        parts, unknown = (
            self.parts,
            Undefined(_("On real data the truth is unknown, so bias² and noise cannot be told apart.")),
        )
        is_known = self.world.truth is not None
        readouts: dict[str, Readout] = {
            "rows": self.world.rows,
            "bias2": float(parts.bias2[0]) if is_known else unknown,
            "variance": float(parts.variance[0]),
            "noise": parts.noise if is_known else unknown,
            "bias2_plus_noise": float(parts.bias2[0]) + parts.noise,
            "expected_error": float(parts.total[0]),
            "test_error": float(parts.test_error[0]),
            "train_error": float(parts.train_error[0]),
        }
        if self.profile and self.settings.show == "complexity":
            readouts["best"] = self.profile.values[self.profile.best]
        return readouts

    def table(self) -> Columns:
        profile = self.profile
        assert profile
        return [
            (_("rows") if self.settings.show == "learning" else _(KNOB_NAMES[self.knob]), profile.values),
            (_("bias² + noise") if self.world.truth is None else _("bias²"), profile.bias2),
            (_("variance"), profile.variance),
            (_("squared error"), profile.total),
            (_("measured test error"), profile.test_error),
            (_("training error"), profile.train_error),
        ]

    def notes(self) -> list[str]:
        world = self.world
        if isinstance(world, RealWorld):
            message = _("Each of {sets} sets draws {rows} training rows with replacement.")
            notes = [message.format(sets=SETS, rows=number(world.rows)), *world.sample.described()]
            if not world.test_share:
                notes.insert(
                    1, _("With no held-out rows, the error is measured on the training rows, which flatters it.")
                )
            if len(world.sample) * (world.test_share or 1) > MOST_TEST_ROWS:
                notes.insert(1, _("The error is measured on {count} rows.").format(count=number(MOST_TEST_ROWS)))
            return notes
        assert isinstance(world, KnownWorld)
        notes = [_(sources.ABOUT[world.shape])]
        if world.is_exact(self.settings.model_in_use()):
            notes.append(
                _("Bias² and variance are exact; the errors are measured on {sets} training sets.").format(sets=SETS)
            )
        else:
            notes.append(_("All parts are estimated from {sets} training sets.").format(sets=SETS))
        if self.knob == "degree" and self.value + world.irrelevant + world.better >= world.rows:
            notes.append(_("There are more weights than rows, so the highest powers go unused."))
        return [*notes, _("Bias here is the miss of the mean fit, not the intercept b.")]

    def takeaway(self, at: float) -> str:
        parts = self.parts
        named = {"bias": parts.bias2[0], "variance": parts.variance[0], "noise": parts.noise, "total": parts.total[0]}
        brief = {name: _brief(value, parts.total[0]) for name, value in named.items()}
        values = {name: short(value) for name, value in brief.items()}
        values["is"] = "=" if math.isclose(2 * brief["total"], sum(brief.values())) else "≈"
        if self.world.truth is None:
            message = _(
                "Error {total} {is} variance {variance} + bias² and noise {bias}. "
                "Real data cannot tell those two apart."
            )
            return message.format(**values)
        sum_of_parts = _("Error {total} {is} bias² {bias} + variance {variance} + noise {noise}.").format(**values)
        return f"{sum_of_parts} {self._diagnosis()}"

    def _diagnosis(self) -> str:
        bias2, variance, noise = float(self.parts.bias2[0]), float(self.parts.variance[0]), self.parts.noise
        if self.plain and self.settings.better:
            return _("Without the added features, bias² would be {value}.").format(
                value=short(_brief(self.plain.bias2[0], self.plain.total[0]))
            )
        if self.plain:
            return _("Without the irrelevant features, variance would be {value}.").format(
                value=short(_brief(self.plain.variance[0], self.plain.total[0]))
            )
        large = max(0.3 * noise, 1e-3)
        if max(bias2, variance) < large:
            return _("Little is left but the noise.")
        if min(bias2, variance) > 0.25 * max(bias2, variance):
            return _("The fits both miss and scatter.")
        if bias2 > variance:
            return _("The fits agree, and miss: underfitting.")
        return _("The fits follow the chance in each set: overfitting.")

    def timeline(self) -> Timeline:
        return Timeline.counting(1, SETS, 25, _("set {now} of {end}"))

    def offers(self) -> dict[str, Offer]:
        model, x = self.settings.model_in_use(), self.world.curve_x
        return {
            "noise": Offer(hint=_("It adds σ² = {value} to the error").format(value=short(self.parts.noise))),
            "rows": Offer(self.world.rows),
            "degree": Offer(model.degree, span=(model.name == "ridge", 15)),
            "alpha": Offer(model.alpha, span=(1e-10, 1e3)),
            "k": Offer(model.k, span=(1, min(self.world.rows, 500))),
            "probes": Offer(tuple(x[self.probe_places(self.settings.probes)].tolist())),
        }
