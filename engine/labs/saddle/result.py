"""The runners at the saddle, at any place in the playback."""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from engine.arrays import Floats, Span
from engine.descent.formula import tidied
from engine.descent.result import DescentResult
from engine.descent.standing import joined, why_stopped
from engine.descent.surface import NO_VALUE, Curvature
from engine.descent.track import Track
from engine.labs.saddle.settings import SaddleSettings
from engine.labs.saddle.surfaces import Saddle
from engine.labs.saddle.swarm import Swarm, escape_step
from engine.result import Readout, Timeline, Undefined
from engine.settings import Offer
from engine.text import N_, _, ngettext, number

STATES = {
    "approaching": N_("coming down"),
    "stuck": N_("near the saddle"),
    "escaped": N_("escaped"),
    "diverged": N_("diverged"),
    "undefined": N_("lost: no slope here"),
}


@dataclass(frozen=True)
class Probe:
    """The slope and the curvature under a runner."""

    slope: float
    curvature: Curvature
    # What the point is, once the slope is next to nothing. Empty on a slope.
    verdict: str


@dataclass(frozen=True, eq=False, kw_only=True)
class SaddleResult(DescentResult):
    settings: SaddleSettings
    saddle: Saddle
    swarm: Swarm | None = None

    @cached_property
    def escapes(self) -> dict[Track, float]:
        return {track: escape_step(self.saddle, track) for track in self.tracks}

    @cached_property
    def distances(self) -> dict[Track, Floats]:
        """How far each runner is from the ridge, at each point of its trail."""
        return {track: np.abs(self.saddle.coordinates(track.x, track.y)[1]) for track in self.tracks}

    @property
    def distance_span(self) -> Span:
        """For a log axis whose lowest value stands for zero."""
        smallest = min(
            self.offset or 1, self.settings.strength * 1e-2 if self.has_noise else 1, self.saddle.reach / 100
        )
        return 10.0 ** (math.floor(math.log10(max(smallest, 1e-30))) - 1), 8 * self.saddle.reach

    @cached_property
    def is_floor_zero(self) -> bool:
        """Whether every distance below the span is exactly zero."""
        return not any(((one > 0) & (one < self.distance_span[0])).any() for one in self.distances.values())

    @property
    def offset(self) -> float:
        return float(self.distances[self.tracks[0]][0])

    @property
    def has_noise(self) -> bool:
        return self.tracks[0].course.is_noisy

    def state(self, track: Track, at: float) -> str:
        if (stop := track.stop_at(at)) in ("diverged", "undefined"):
            return stop
        if at >= self.escapes[track] or stop:
            return "escaped"
        along = self.saddle.coordinates(*track.point_at(at))[0]
        return "stuck" if abs(along) < self.saddle.reach / 2 else "approaching"

    def probe(self, track: Track, at: float) -> Probe | None:
        surface, point = self.surface, track.point_at(at)
        try:
            slope = math.hypot(*surface.gradient(*point, surface.everything))
            if not math.isfinite(slope + sum(surface.hessian(*point))):
                return None
        except NO_VALUE:
            return None
        flat = surface.flat_point_near(point)
        is_there = flat is not None and math.dist(flat, point) < self.saddle.reach / 5
        return Probe(slope, surface.curvature(point), surface.verdict(flat) if flat and is_there else "")

    def noisy_stretches(self) -> list[tuple[float, float]]:
        settings = self.settings
        edges = [0.0, *sorted(min(max(flip, 0), settings.steps) for flip in settings.flips), settings.steps]
        return list(pairwise(edges))[not settings.noise :: 2]

    def readouts(self) -> dict[str, Readout]:
        end = self.settings.steps
        escapes = self.swarm.escapes if self.swarm and self.has_noise else np.array([self.escapes[self.tracks[0]]])
        median = float(np.median(escapes))
        readouts: dict[str, Readout] = {
            "escaped_share": float(np.isfinite(escapes).mean()),
            "median_escape_step": median
            if math.isfinite(median)
            else Undefined(_("No more than half have escaped by the last step.")),
            "offset": self.offset,
            "eigenvalues": list(self.saddle.curvature.values),
            "verdict": self.surface.verdict(self.saddle.point),
        }
        for track, escape in self.escapes.items():
            name = track.course.badge.name
            readouts[f"{name}.position"] = list(track.point_at(end))
            readouts[f"{name}.loss"] = float(track.loss[-1])
            readouts[f"{name}.state"] = self.state(track, end)
            readouts[f"{name}.escape_step"] = (
                int(escape) if math.isfinite(escape) else Undefined(_("It has not escaped by the last step."))
            )
        return readouts

    def notes(self) -> list[str]:
        message = _("The surface is {formula}. A runner has escaped once it is {reach} away from the ridge.")
        notes = [message.format(formula=tidied(self.formula), reach=number(self.saddle.reach, 3))]
        if self.saddle.falling_sides:
            notes.append(_("Going as far down the valley behind the saddle counts too."))
        if self.settings.surface == "formula":
            notes.append(_("The ridge is taken as a straight line; where the true one bends, runners slip off it."))
        return notes

    def takeaway(self, at: float) -> str:
        groups: dict[str, list[Track]] = {}
        for track in self.tracks:
            groups.setdefault(self.state(track, at), []).append(track)
        if failed := groups.get("diverged") or groups.get("undefined"):
            return why_stopped(failed[0])
        if self.swarm and self.has_noise and at > 0:
            message = _("After {step} steps, {noisy} % of the swarm has escaped with noise, and {quiet} % without.")
            step = min(int(at), self.swarm.steps)
            share = self.swarm.share_by(step)
            noisy, quiet = (
                number(100 * (share if share == 1 else min(share, 0.999)), 3),
                100 * (step >= self.swarm.quiet_escape),
            )
            return message.format(step=number(step, 9), noisy=noisy, quiet=quiet)
        escaped = sorted(groups.get("escaped", []), key=self.escapes.__getitem__)
        left = [track for track in self.tracks if track not in escaped]
        sentences = [self._escape_sentence(escaped)] if escaped else []
        if left:
            sentences.append(self._waiting_sentence(groups.get("stuck", []), left, at))
        return " ".join(sentences)

    def _escape_sentence(self, escaped: list[Track]) -> str:
        parts = [
            _("{name} at step {step}").format(name=track.course.badge.title, step=number(self.escapes[track], 9))
            for track in escaped
            if math.isfinite(self.escapes[track])
        ]
        message = _("Escaped: {runners}.") if self.has_noise else _("Escaped with no noise: {runners}.")
        return message.format(runners=joined(parts[:3])) if parts else ""

    def _waiting_sentence(self, stuck: list[Track], left: list[Track], at: float) -> str:
        is_noisy = self.settings.shown_at(at)["noise"]
        on_ridge = all(self.distances[track][track.count_at(at) - 1] == 0 for track in left)
        names = joined([track.course.badge.title for track in stuck or left])
        if not stuck:
            message = ngettext("{names} is coming down the ridge.", "{names} are coming down the ridge.", len(left))
        elif all(track.course.runner.kind == "newton" for track in stuck):
            message = _("{names} is drawn to the saddle: it seeks any point with no slope.")
        elif on_ridge and not is_noisy:
            message = ngettext(
                "{names} is stuck at the saddle: exactly on the ridge, no slope leads off it. Noise would free it.",
                "{names} are stuck at the saddle: exactly on the ridge, no slope leads off it. Noise would free them.",
                len(stuck),
            )
        elif on_ridge and self.settings.direction == "ridge":
            message = _("Noise along the ridge shakes {names} to and fro, but never off it.")
        else:
            message = ngettext(
                "{names} lingers at the saddle, where the slope is nearly zero.",
                "{names} linger at the saddle, where the slope is nearly zero.",
                len(stuck),
            )
        return message.format(names=names)

    def timeline(self) -> Timeline:
        return Timeline.counting(0, self.settings.steps, 12, _("step {now} of {end}"), opening="play")

    def offers(self) -> dict[str, Offer]:
        hint = _("Exactly on the ridge") if self.offset == 0 else _("Beside the ridge")
        return self.descent_offers() | {"offset": Offer(self.offset, hint=hint)}
