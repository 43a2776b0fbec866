"""How each runner is doing, in a word and in a sentence."""

import math
from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats
from engine.box import Point
from engine.descent.surface import Surface
from engine.descent.track import Track
from engine.text import N_, _, listed, ngettext, number

# How close counts as there, as a share of the view.
CLOSE = 0.01
STATES = {
    "ready": N_("at the start"),
    "descending": N_("descending"),
    "trapped": N_("local minimum"),
    "stuck": N_("stuck, no slope"),
    "jittering": N_("near the minimum"),
    "swinging": N_("swinging around it"),
    "stalled": N_("not gaining"),
    "overshooting": N_("overshooting"),
    "diverging": N_("climbing"),
    "diverged": N_("diverged"),
    "fell": N_("falling for ever"),
    "undefined": N_("lost: no slope here"),
}


@dataclass(frozen=True)
class Standing:
    track: Track
    updates: int
    point: Point
    loss: float
    state: str
    # The rate of its latest update.
    rate: float
    # The place in the playback since which it has stayed at the minimum. Infinite unless it has arrived.
    arrival: float


def standing_at(track: Track, at: float) -> Standing:
    count, point = track.count_at(at), track.point_at(at)
    updates, state = int(track.updates[count - 1]), track.stop_at(at) or _state(track, count)
    (rate,) = track.course.rates(max(updates - 1, 0), 1)
    arrival = _arrival(track, count, point) if state == "arrived" else math.inf
    return Standing(track, updates, point, float(track.course.surface.loss(*point)), state, rate, arrival)


def _arrival(track: Track, count: int, point: Point) -> float:
    box, (x, y) = track.course.surface.box, track.course.surface.flat_point_near(point) or point
    across, up = (track.x[:count] - x) / box.width, (track.y[:count] - y) / box.height
    away = np.flatnonzero(across * across + up * up >= CLOSE * CLOSE)
    return float(track.ticks[min(away[-1] + 1, count - 1)]) if len(away) else 0.0


def _state(track: Track, count: int) -> str:
    if count == 1:
        return "ready"
    course, surface = track.course, track.course.surface
    # The last fifth of the way. An odd stride keeps both sides of a zigzag.
    length = min(count, max(4, count // 5))
    recent = np.arange(count - 1, count - 1 - length, -(length // 100 | 1))
    loss = track.loss[recent]
    if course.must_diverge and loss[0] > loss[1]:
        return "diverging"
    x, y = track.x[recent], track.y[recent]
    if goal := surface.flat_point_near((float(x[0]), float(y[0]))):
        offsets = np.array([(x - goal[0]) / surface.box.width, (y - goal[1]) / surface.box.height])
        if state := _state_near(surface, goal, offsets, course.is_noisy):
            return state
    half = len(loss) // 2
    if loss[:half].mean() < loss[half:].mean():
        return "descending"
    return "overshooting" if loss[0] > loss[1] > loss[-1] and "beta" not in course.runner.unused() else "stalled"


def _state_near(surface: Surface, goal: Point, offsets: Floats, is_noisy: bool) -> str:
    """`offsets` runs from the latest point backwards."""
    distances = np.hypot(*offsets)
    is_there = (distances if is_noisy else distances[:3]).max() < CLOSE
    is_around = np.hypot(*offsets.mean(axis=1)) < 0.7 * distances.mean() or (is_noisy and distances.max() < 3 * CLOSE)
    if not (is_there or is_around):
        return ""
    is_lowest = surface.minimum is not None and surface.loss(*goal) <= surface.floor + 1e-9 * abs(surface.levels[1])
    if not is_lowest and surface.verdict(goal) != "minimum":
        return "stuck" if distances[:3].max() < CLOSE / 100 else ""
    if is_there:
        return "arrived" if is_lowest else "trapped"
    return "jittering" if is_noisy and distances.mean() < 0.2 else "swinging"


def summary(standings: list[Standing]) -> str:
    """One clause for each state that some runner is in."""
    groups: dict[str, list[str]] = {}
    for standing in standings:
        groups.setdefault(standing.state, []).append(standing.track.course.badge.title)
    return _("; ").join(_clause(state, len(names)).format(names=joined(names)) for state, names in groups.items())


def joined(names: list[str]) -> str:
    if len(names) > 3:
        return _("{count} runners").format(count=len(names))
    return _("{some} and {last}").format(some=listed(names[:-1]), last=names[-1]) if names[1:] else names[0]


def _clause(state: str, count: int) -> str:
    return {
        "ready": ngettext("{names} has yet to move", "{names} have yet to move", count),
        "descending": ngettext("{names} is still on its way", "{names} are still on their way", count),
        "arrived": ngettext("{names} has arrived", "{names} have arrived", count),
        "trapped": ngettext("{names} sits in a local minimum", "{names} sit in a local minimum", count),
        "stuck": ngettext("{names} is stuck on a flat spot", "{names} are stuck on a flat spot", count),
        "jittering": ngettext("{names} jitters around the minimum", "{names} jitter around the minimum", count),
        "swinging": ngettext("{names} swings around a minimum", "{names} swing around a minimum", count),
        "stalled": ngettext("{names} is not gaining", "{names} are not gaining", count),
        "overshooting": ngettext("{names} is carried uphill", "{names} are carried uphill", count),
        "diverging": ngettext("{names} climbs with every step", "{names} climb with every step", count),
    }[state]


def why_stopped(track: Track) -> str:
    course = track.course
    values = {"name": course.badge.title, "step": number(track.stop_update, 9), "rate": number(course.rate, 3)}
    if track.stop == "fell":
        return _("{name} was stopped at step {step}: the surface falls without end.").format(**values)
    if track.stop == "undefined":
        return _("{name} stopped at step {step}: the formula or its slope is undefined there.").format(**values)
    if course.limit is not None and course.is_over_limit:
        digits = next((n for n in range(2, 9) if number(course.rate, n) != number(course.limit, n)), 9)
        message = _("{name} diverged at step {step}: the rate {rate} is above the stable limit {limit}.")
        values |= {"rate": number(course.rate, max(digits, 3)), "limit": number(course.limit, digits)}
    elif course.is_noisy and course.surface.rows:
        message = _("{name} diverged at step {step}: the rate {rate} is too large for its steepest batches.")
    elif course.runner.kind == "newton":
        message = _("{name} diverged at step {step}: its quadratic model of the surface misled it.")
    else:
        message = _("{name} diverged at step {step}: the rate {rate} is too large for the slopes that it met.")
    return message.format(**values)
