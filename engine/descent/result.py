"""What the results of the race and of the saddle share."""

import math
from dataclasses import dataclass

import numpy as np

from engine.box import Box, Point
from engine.descent.formula_surface import FormulaSurface
from engine.descent.surface import Surface
from engine.descent.track import Course, Track
from engine.result import Columns, Result
from engine.settings import Offer
from engine.text import _


@dataclass(frozen=True, eq=False, kw_only=True)
class DescentResult(Result):
    tracks: tuple[Track, ...]

    @property
    def surface(self) -> Surface:
        return self.tracks[0].course.surface

    @property
    def start(self) -> Point:
        return self.tracks[0].course.start

    @property
    def box(self) -> Box:
        return self.surface.box.holding(self.start)

    @property
    def formula(self) -> str:
        return self.surface.text if isinstance(self.surface, FormulaSurface) else ""

    def table(self) -> Columns:
        names = [track.course.badge.title for track in self.tracks for _update in track.updates]
        titles = {
            "updates": _("updates"),
            "x": _(self.surface.axes[0]),
            "y": _(self.surface.axes[1]),
            "loss": _("loss"),
        }
        trails = [
            (title, np.concatenate([getattr(track, name) for track in self.tracks])) for name, title in titles.items()
        ]
        return [(_("runner"), names), *trails]

    def differs_by_rate(self, course: Course) -> bool:
        """Whether another runner is of the same kind, at another rate."""
        others = (track.course for track in self.tracks)
        return any(other.runner.kind == course.runner.kind and other.rate != course.rate for other in others)

    def track_named(self, name: str) -> Track | None:
        return next((track for track in self.tracks if track.course.badge.name == name), None)

    def descent_offers(self, rate_hint: str = "") -> dict[str, Offer]:
        courses = [track.course for track in self.tracks]
        rates = {course.rate for course in courses}
        return {
            "inspect": Offer(options={"": _("None")} | {one.badge.name: one.badge.title for one in courses}),
            "start": Offer(self.start),
            "rate": Offer(rates.pop() if len(rates) == 1 else None, span=self._rate_span(), hint=rate_hint),
            "runners": Offer(parts=tuple(map(self._runner_offers, courses))),
        }

    def _rate_span(self) -> tuple[float, float]:
        decade = 10.0 ** math.floor(math.log10(self.surface.plain_rate) + 1e-9)
        return decade / 100, max(decade * 1000, min(self.surface.box.width / 4, 10))

    def _runner_offers(self, course: Course) -> dict[str, Offer]:
        return course.runner.optimizer_offers() | {
            "rate": Offer(course.rate, span=self._rate_span()),
            "batch_size": Offer(course.batch_size, is_unused=not self.surface.rows),
            "schedule": Offer(course.schedule),
        }
