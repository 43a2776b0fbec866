"""Many copies of one runner, each with noise of its own."""

import dataclasses
import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from engine.arrays import Floats, Real, stream
from engine.descent.track import Course, Run, Track
from engine.labs.saddle.settings import SaddleSettings
from engine.labs.saddle.surfaces import Saddle


@dataclass(frozen=True, eq=False)
class Swarm:
    steps: int
    # Every particle's x and y after each `stride` steps.
    frames: tuple[Floats, ...]
    stride: int
    # The step at which each particle escaped, in order. Infinite if it has not.
    escapes: Floats
    # The same for the runner with no noise.
    quiet_escape: float

    def frame_at(self, at: float) -> Floats:
        return self.frames[min(int(at) // self.stride, len(self.frames) - 1)]

    def quiet_shares(self, end: float) -> tuple[list[float], list[float]]:
        """The corners of the share against the step, up to `end`. Without noise, all leave at once."""
        step, share = min(self.quiet_escape, end), float(end >= self.quiet_escape)
        return [0, step, step, end], [0, 0, share, share]

    def share_by(self, steps: Real) -> Real:
        return self.escapes.searchsorted(steps, "right") / len(self.escapes)


def escape_step(saddle: Saddle, track: Track) -> float:
    escaped = saddle.has_escaped(track.x, track.y, track.loss, float(track.loss[0]))
    return float(track.updates[escaped.argmax()]) if escaped.any() else math.inf


MOST_FRAMES = 400


def aimed(settings: SaddleSettings, saddle: Saddle, draws: Real) -> tuple[Real, Real]:
    first, second = settings.strength * draws
    return (first, second) if settings.direction == "all" else (first * saddle.along[0], first * saddle.along[1])


def run_swarm(settings: SaddleSettings, saddle: Saddle, course: Course) -> Iterator[Swarm]:
    """The swarm always has noise, to set beside the runner without: all quiet copies would move as one."""
    quiet = Run(dataclasses.replace(course, feed=partial(saddle.surface.batches, 1, None), is_noisy=False))
    quiet.advance_to(settings.steps)
    quiet_escape = escape_step(saddle, quiet.track())
    surface, count, steps = saddle.surface.for_swarm, settings.particles, settings.steps
    across, up = course.runner.optimizer(), course.runner.optimizer()
    slope, random = across.slope_on(surface), stream(settings.seed, "swarm")
    x, y = np.full(count, course.start[0]), np.full(count, course.start[1])
    first_loss = float(surface.loss(*course.start))
    far = np.array(surface.box.at(np.array([-1e4, 1e4]), np.array([-1e4, 1e4]))).T[..., None]
    stride = math.ceil(steps / MOST_FRAMES)
    frames, escapes = [np.clip([x, y], *far).astype(np.float32)], np.full(count, np.inf)
    escapes[saddle.has_escaped(x, y, surface.loss(x, y), first_loss)] = 0
    noisy = settings.is_noisy_at(np.arange(steps)) | (not course.is_noisy)
    between_results = max(1, int(2000 / (60 + count / 25)))
    for step, rate in enumerate(course.rates(0, steps), 1):
        with np.errstate(all="ignore"):
            gx, gy = slope(x, y, aimed(settings, saddle, random.normal(size=(2, count)) * noisy[step - 1]))
            x, y = across.step(x, gx, rate), up.step(y, gy, rate)
            escapes[saddle.has_escaped(x, y, surface.loss(x, y), first_loss) & (escapes > step)] = step
            if step % stride == 0:
                # Those that have fallen far must still fit a float once they are turned into pixels.
                frames.append(np.clip([x, y], *far).astype(np.float32))
        if step % between_results == 0 or step == steps:
            yield Swarm(step, tuple(frames), stride, np.sort(escapes), quiet_escape)
