"""An axis: its range, its ticks, and where a value lies along it."""

import math
from dataclasses import dataclass

import numpy as np

from engine.arrays import Real, Span
from engine.text import _, rounded, short

Ticks = tuple[tuple[float, str], ...]


@dataclass(frozen=True)
class Scale:
    span: Span
    title: str = ""
    # "linear", "log", "whole" for counts, or "signed-log", which is linear within `knee` of zero.
    kind: str = "linear"
    knee: float = 1.0
    fixed_ticks: Ticks | None = None

    def forward(self, value: Real) -> Real:
        if self.kind == "log":
            return np.log10(np.maximum(value, 1e-300))
        return np.arcsinh(value / self.knee) if self.kind == "signed-log" else value

    def backward(self, place: float) -> float:
        if self.kind == "log":
            return float(10.0 ** min(place, 300))
        return self.knee * math.sinh(min(max(place, -600), 600)) if self.kind == "signed-log" else place

    @property
    def ends(self) -> Span:
        return float(self.forward(self.span[0])), float(self.forward(self.span[1]))

    def held(self, value: float) -> float:
        return min(max(value, min(self.span)), max(self.span))

    def ticks(self, most: int) -> Ticks:
        if self.fixed_ticks is not None:
            return self.fixed_ticks
        low, high = sorted(self.span)
        most = max(most, 2)
        if self.kind == "signed-log":
            above = _decades(self.knee * 2.5, max(-low, high), max(1, most // 2), (1,))
            values = [value for value in (0.0, *above, *(-one for one in above)) if low <= value <= high]
        elif self.kind == "log" and high > 4 * low:
            choices = [_decades(low, high, most, steps) for steps in ((1, 2, 5), (1, 3), (1,))]
            values = next(found for found in choices if len(found) <= most)
            if len(values) < 2:  # One tick says nothing of the scale.
                finer = next(
                    (found for found in choices[::-1] if len(found) > 1),
                    [rounded(low * 1.1, 2), rounded(high / 1.1, 2)],
                )
                values = [finer[0], finer[-1]]
        else:
            for count in (most, 3.2, 5):
                if len(ticks := _even(low, high, count, 1 if self.kind == "whole" else 0)) > 1:
                    break
            return ticks
        return tuple((value, short(value)) for value in values)


def _decades(low: float, high: float, most: int, steps: tuple[int, ...]) -> list[float]:
    low, high = low * 0.999, high * 1.001  # A tick just outside an end still belongs to it.
    first, last = math.floor(math.log10(low)), math.ceil(math.log10(high))
    inside = math.floor(math.log10(high) + 1e-9) - math.ceil(math.log10(low) - 1e-9) + 1
    stride = max(1, math.ceil(inside / most)) if steps == (1,) else 1
    values = (float(f"{step}e{power}") for power in range(first, last + 1) if power % stride == 0 for step in steps)
    return [value for value in values if low <= value <= high]


def _even(low: float, high: float, most: float, least_step: float) -> Ticks:
    rough = max((high - low) / most, least_step, 1e-300)
    unit = 10.0 ** math.floor(math.log10(rough))
    step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= rough * 0.999)
    digits = min(16, max(3, math.ceil(math.log10(max(abs(low), abs(high), step) / step)) + 1))
    counts = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
    return tuple((count * step, short(count * step, digits)) for count in counts)


def log_or_linear(low: float, high: float, title: str, allow_log: bool = True) -> Scale:
    """A logarithmic axis for positive values that differ widely, with a little room at both ends."""
    if allow_log and 0 < 3 * low < high:
        room = (high / low) ** 0.05
        return Scale(
            (low / room, high * room), _("{name} (log scale)").format(name=title) if title else _("log scale"), "log"
        )
    room = (high - low) * 0.08 if high - low > 1e-9 * abs(high) else abs(high) / 10 or 1.0
    return Scale((low - room, high + room), title)
