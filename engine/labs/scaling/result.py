"""Two features before and after scaling."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.arrays import Floats, Span, span_of
from engine.data.sample import Sample
from engine.labs.scaling.effects import CLOSER, Neighbourhood, Valley
from engine.labs.scaling.settings import METHODS, ScalingSettings
from engine.result import Columns, Readout, Result, Timeline, Undefined
from engine.scaling import Scaler
from engine.settings import Offer
from engine.text import _, number

STEPS = 60
BINS = 22


@dataclass(frozen=True, eq=False)
class Side:
    scaler: Scaler
    train: Floats
    test: Floats
    valley: Valley
    near: Neighbourhood

    @cached_property
    def skews(self) -> list[Readout]:
        z = Scaler.z_score(self.train)(self.train)
        return [
            float(np.mean(one * one * one)) if one.any() else Undefined(_("A constant has no shape.")) for one in z.T
        ]


@dataclass(frozen=True, eq=False, kw_only=True)
class ScalingResult(Result):
    settings: ScalingSettings
    sample: Sample
    # Of the training rows, without the outlier.
    classes: Floats | None
    raw_spans: tuple[Span, Span]
    outlier: Floats | None
    probe: Floats
    before: Side
    after: Side
    refits: bool

    @property
    def names(self) -> tuple[str, ...]:
        return (*self.sample.features, self.sample.target)[:2]

    @property
    def ordinary(self) -> slice:
        """The training rows that are not the outlier."""
        return slice(None if self.outlier is None else -1)

    @cached_property
    def scaled_spans(self) -> tuple[Span, Span]:
        """The same for both features, and fixed where it can be, so that squeezing shows."""
        if self.settings.method == "none":
            return self.raw_spans
        usual = {"min-max": (0.0, 1.0), "z-score": (-3.0, 3.0), "robust": (-2.0, 2.0)}[self.settings.method]
        low, high = np.quantile(np.vstack([self.after.train[self.ordinary], self.after.test]), [0.0005, 0.9995])
        span = span_of(np.array([*usual, low, high]), 0.09)
        return span, span

    @cached_property
    def histograms(self) -> list[tuple[Floats, Floats]]:
        """For each feature, the raw edges of its bins and their heights. Scaling only moves the edges."""
        found = [
            np.histogram(column, np.linspace(*span_of(column, 1e-9), BINS + 1))
            for column in self.before.train[self.ordinary].T
        ]
        return [(edges, counts / counts.max()) for counts, edges in found]

    @property
    def proper_test(self) -> Floats:
        return self.after.scaler(self.before.test)

    @property
    def shared_neighbours(self) -> int:
        return len(np.intersect1d(self.before.near.rows, self.after.near.rows))

    def votes(self, side: Side) -> list[int]:
        """How many of the nearest rows are of each class. The outlier has none."""
        if self.classes is None:
            return []
        codes = self.classes[side.near.rows[side.near.rows < len(self.classes)]].astype(np.intp)
        return list(np.bincount(codes, minlength=len(self.sample.classes)).tolist())

    @property
    def refit_shift(self) -> float:
        return float(np.abs(self.after.test - self.proper_test).max())

    def readouts(self) -> dict[str, Readout]:
        before, after, none = self.before, self.after, Undefined(_("No rows are held out."))
        return {
            "rows": len(self.sample),
            "condition_before": before.valley.condition,
            "condition_after": after.valley.condition,
            "steps_before": before.valley.steps,
            "steps_after": after.valley.steps,
            "centre": after.scaler.centre.tolist(),
            "scale": after.scaler.scale.tolist(),
            "skew_before": before.skews,
            "skew_after": after.skews,
            "test_min": after.test.min(axis=0).tolist() if len(after.test) else none,
            "test_max": after.test.max(axis=0).tolist() if len(after.test) else none,
            "refit_shift": self.refit_shift if len(after.test) else none,
            "shared_neighbours": self.shared_neighbours,
        }

    def warm_up(self) -> None:
        _ready = self.notes(), self.after.skews, self.histograms, self.scaled_spans

    def item_names(self, readout: str) -> tuple[str, ...]:
        return self.names

    def table(self) -> Columns:
        raw, scaled = (np.vstack([side.train, side.test]).T for side in (self.before, self.after))
        sides = [_("training")] * len(self.before.train) + [_("held out")] * len(self.before.test)
        titles = [*self.names, *(_("{name}, scaled").format(name=name) for name in self.names)]
        return [*zip(titles, [*raw, *scaled], strict=True), (_("role"), sides)]

    def notes(self) -> list[str]:
        notes = self.sample.described()
        if self.settings.show == "valley":
            notes.insert(
                0,
                _("Each descent uses its best fixed rate, until it is {times} times closer.").format(
                    times=number(CLOSER)
                ),
            )
            if len(self.sample.features) == 2:
                notes.insert(1, _("The intercept is kept at its best."))
        elif len(self.sample.features) == 1:
            notes.insert(1, _("With one feature, the target serves as the second column."))
        return notes

    def takeaway(self, at: float) -> str:
        if self.settings.show == "valley":
            before, after = self.before.valley.steps, self.after.valley.steps
            if isinstance(before, Undefined):
                return before.reason
            if isinstance(after, Undefined):
                return after.reason
            if self.settings.method == "none":
                message = _("On the raw values, gradient descent needs {before} steps. Choose a scaling to compare.")
                return message.format(before=number(before))
            message = _("Steps that gradient descent needs: {before} on the raw values, and {after} after scaling.")
            return message.format(before=number(before), after=number(after))
        if self.settings.show == "neighbours":
            message = _("Of the {k} nearest neighbours in raw units, {shared} stay nearest after scaling.")
            return message.format(k=len(self.before.near.rows), shared=self.shared_neighbours)
        return self._about_values()

    def _about_values(self) -> str:
        after, method = self.after, self.settings.method
        if method == "none":
            spreads = self.before.train.std(axis=0)
            message = _("Unscaled, {first} varies by ± {one} and {second} by ± {other}.")
            return message.format(
                first=self.names[0], second=self.names[1], one=number(spreads[0], 2), other=number(spreads[1], 2)
            )
        if self.refits:
            message = _("Refitted on themselves, held-out rows shift by up to {shift} along one axis.")
            return message.format(shift=number(self.refit_shift, 2))
        if self.outlier is not None:
            without = self.before.train[self.ordinary]
            ratios = after.scaler.scale / Scaler.named(method, without).scale
            message = _("The outlier changes the divisor of {name} by a factor of {ratio}. Drag it.")
            return message.format(name=self.names[int(ratios.argmax())], ratio=number(float(ratios.max()), 3))
        if method == "min-max" and len(after.test) and (beyond := np.abs(after.test - 0.5)).max() > 0.5:
            message = _("Training rows span exactly 0 to 1, yet a held-out row lands at {value}.")
            return message.format(value=number(float(after.test.flat[beyond.argmax()])))
        narrow, wide = sorted(zip(self.before.train.std(axis=0).tolist(), self.names, strict=True))
        if wide[0] > 10 * narrow[0] > 0:
            message = _("Raw, {wide} varies {times} times as much as {narrow}. Scaling puts both on one footing.")
            return message.format(wide=wide[1], narrow=narrow[1], times=number(wide[0] / narrow[0], 2))
        skews = [
            (abs(skew), skew, name)
            for skew, name in zip(after.skews, self.names, strict=True)
            if isinstance(skew, float)
        ]
        if not skews:
            return _("Both features are constant, and scale to 0.")
        _size, skew, name = max(skews, key=lambda entry: entry[0])
        message = _(
            "Scaling moves and stretches each axis, and keeps the shape: {name} has a skew of {skew} before and after."
        )
        return message.format(name=name, skew=number(round(skew, 9), 3))

    def timeline(self) -> Timeline:
        settings, methods = self.settings, list(METHODS)
        if settings.show == "valley":
            return Timeline.counting(0, STEPS, 10, _("step {now} of {end}"), opening="play")
        if settings.show == "neighbours":
            return Timeline(
                29,
                8,
                lambda at: f"k = {settings.k}",
                edit_for=lambda at: {"k": int(at) + 1},
                place=min(settings.k - 1, 29),
            )
        return Timeline(
            len(methods) - 1,
            6,
            lambda at: _(METHODS[settings.method]),
            edit_for=lambda at: {"method": methods[int(at)]},
            place=methods.index(settings.method),
        )

    def offers(self) -> dict[str, Offer]:
        outlier = None if self.outlier is None else tuple(self.outlier.tolist())
        return {"outlier": Offer(outlier), "probe": Offer(tuple(self.probe.tolist()))}
