"""One update, taken apart."""

import dataclasses
import math
from dataclasses import dataclass
from functools import lru_cache

from engine.arrays import Ints
from engine.box import Point
from engine.descent.fits import Fit
from engine.descent.optimizers import Adam, Momentum
from engine.descent.track import Track

_SYMBOLS = {"beta": "β", "rho": "ρ", "weight_decay": "λ"}


@dataclass(frozen=True)
class Anatomy:
    number: int
    origin: Point
    target: Point
    gradient: Point
    # The part of the step that comes from earlier gradients, for optimizers that have one.
    momentum: Point | None
    constants: dict[str, float]
    # Each line of the update in LaTeX, with its value for the two coordinates.
    lines: list[tuple[str, Point]]
    rows: Ints | None

    @property
    def is_finite(self) -> bool:
        return all(math.isfinite(value) for _latex, values in self.lines for value in values)

    @property
    def step(self) -> Point:
        return self.target[0] - self.origin[0], self.target[1] - self.origin[1]

    @property
    def downhill(self) -> Point:
        """Minus the gradient, at the length of the step without its momentum."""
        length = math.dist(self.step, self.momentum or (0.0, 0.0)) / (math.hypot(*self.gradient) or 1.0)
        return -length * self.gradient[0], -length * self.gradient[1]


@lru_cache(1)
def next_step(track: Track, at: float) -> Anatomy | None:
    """The update that leaves the point shown at `at`; at the end of the trail, the last one."""
    course = track.course
    done = min(int(track.updates[track.count_at(at) - 1]), int(track.updates[-1]) - 1)
    if done < 0:
        return None
    before = track.state_after(done)
    after = course.follow(before, 1)[2]
    (rate,), (batch,) = course.rates(done, 1), course.feed(done, 1)
    gradient = course.surface.gradient(*before.point, batch)
    across, up = after.optimizers
    working, rule = across.working, across.rule
    if isinstance(across, Adam) and not across.bias_correction:
        working = working | {"v_hat": r"\hat{v} = v", "s_hat": r"\hat{s} = s"}
    lines = [
        (r"\theta", before.point),
        (r"g = \nabla L(\theta)", gradient),
        *((latex, (getattr(across, name), getattr(up, name))) for name, latex in working.items()),
        (rule, after.point),
    ]
    constants = {symbol: getattr(across, name) for name, symbol in _SYMBOLS.items() if hasattr(across, name)}
    momentum = None
    if isinstance(across, Momentum | Adam):
        # The step is linear in the old velocity, so a twin without it shows the velocity's share.
        twins = [dataclasses.replace(optimizer, v=0.0) for optimizer in before.optimizers]  # type: ignore[call-arg]
        x, y = (twin.step(theta, g, rate) for twin, theta, g in zip(twins, before.point, gradient, strict=True))
        momentum = after.point[0] - x, after.point[1] - y
    rows = None
    if isinstance(course.surface, Fit):
        rows = next(course.surface.rows_of(course.batch_size, course.order_seed, done, 1))[0]
    return Anatomy(done + 1, before.point, after.point, gradient, momentum, {"η": rate} | constants, lines, rows)
