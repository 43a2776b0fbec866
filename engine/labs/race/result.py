"""A race, at any place in its playback."""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache

from engine.arrays import Span
from engine.data import sources
from engine.data.positive import Sides
from engine.descent.fits import Fit
from engine.descent.formula import tidied
from engine.descent.result import DescentResult
from engine.descent.standing import Standing, standing_at, summary, why_stopped
from engine.descent.tuning import Sweep
from engine.labs.race.settings import MOST_GENERATED, RaceSettings
from engine.result import Readout, Timeline, Undefined
from engine.settings import Offer
from engine.text import _, ngettext, number


@dataclass(frozen=True, eq=False, kw_only=True)
class RaceResult(DescentResult):
    settings: RaceSettings
    sides: Sides | None
    available_rows: int
    sweeps: tuple[Sweep, ...] = ()
    is_tuning: bool = False

    def standings(self, at: float) -> list[Standing]:
        return _standings(self, at)

    @cached_property
    def loss_span(self) -> Span:
        """From the lowest loss in view to the start's, with room for a climb if one must come."""
        floor, first = self.surface.floor, float(self.tracks[0].loss[0])
        depth = max(first - floor, 1e-3 * (self.surface.levels[1] - floor))
        if any(track.course.must_diverge for track in self.tracks):
            depth *= 100
        # A loss that can reach zero still gets a log axis, over six decades.
        return floor + 1e-6 * depth if abs(floor) < 1e-6 * depth else floor, floor + depth

    def readouts(self) -> dict[str, Readout]:
        surface = self.surface
        no_minimum = Undefined(_("The surface has no curved minimum in view."))
        readouts: dict[str, Readout] = {"rows": surface.rows} if surface.rows else {}
        readouts["stable_rate"] = surface.stable_rate or no_minimum
        readouts["minimum"] = list(surface.minimum) if surface.minimum else no_minimum
        readouts["condition"] = surface.condition or no_minimum
        standings = self.standings(self.settings.budget())
        readouts["leader"] = standings[0].track.course.badge.name
        for standing in sorted(standings, key=lambda standing: self.tracks.index(standing.track)):
            name = standing.track.course.badge.name
            readouts[f"{name}.position"] = list(standing.point)
            readouts[f"{name}.loss"] = standing.loss
            readouts[f"{name}.state"] = standing.state
            readouts[f"{name}.updates"] = standing.updates
            readouts[f"{name}.rate"] = standing.track.course.rate
        return readouts

    def notes(self) -> list[str]:
        if isinstance(self.surface, Fit):
            return self.surface.sample.described()
        notes = [_("The surface is {formula}.").format(formula=tidied(self.formula))]
        if any(runner.kind in ("sgd", "mini-batch") for runner in self.settings.runners):
            notes.append(_("It has no rows to sample, so SGD and mini-batch are plain descent here."))
        return notes

    def takeaway(self, at: float) -> str:
        if self.is_tuning:
            return _("Trying rates: every runner gets the same start and the same budget.")
        standings = self.standings(at)
        stopped = [standing.track for standing in standings if standing.track.stop_at(at)]
        going = [standing for standing in standings if not standing.track.stop_at(at)]
        if all(standing.state == "ready" for standing in standings):
            return _("All runners begin at the white circle. Drag it, or press Play.")
        sentences = [why_stopped(stopped[0])] if stopped else []
        if others := len(stopped[1:]):
            more = ngettext("{count} more runner has stopped.", "{count} more runners have stopped.", others)
            sentences.append(more.format(count=others))
        if going:
            count = math.floor(min(at, self.progress * self.settings.budget()) + 1e-9)
            if not self.settings.counts_passes():
                message = ngettext("After {count} step, {summary}.", "After {count} steps, {summary}.", count)
            elif count == 0:
                message = _("In the first pass over the data, {summary}.")
            else:
                message = ngettext(
                    "After {count} pass over the data, {summary}.",
                    "After {count} passes over the data, {summary}.",
                    count,
                )
            sentences.append(message.format(count=number(count, 9), summary=summary(going)))
        return " ".join(sentences)

    def timeline(self) -> Timeline:
        end, passes = self.settings.budget(), self.settings.counts_passes()
        caption = _("epoch {now} of {end}") if passes else _("step {now} of {end}")
        return Timeline.counting(0, end, min(10, 2 + end / 2), caption, smooth=passes, opening="play")

    def offers(self) -> dict[str, Offer]:
        settings, surface = self.settings, self.surface
        hint = ""
        if surface.stable_rate:
            if not surface.rows:
                hint = _("Plain descent can stay at the lowest minimum only below {rate}")
            elif surface.is_quadratic:
                hint = _("Batch descent is stable below {rate}")
            else:
                hint = _("Batch descent settles only below {rate}")
            hint = hint.format(rate=number(surface.stable_rate, 3))
        offers = self.descent_offers(hint) | {"steps": Offer(None if settings.counts_passes() else settings.budget())}
        if isinstance(surface, Fit):
            most = MOST_GENERATED if settings.data in sources.CURVES else self.available_rows
            offers["rows"] = Offer(surface.rows, span=(2, max(most, 3)))
            if self.sides:
                offers["positive"] = self.sides.offer(surface.sample)
        return offers


@lru_cache(1)
def _standings(result: RaceResult, at: float) -> list[Standing]:
    """Best first. The table, the labels and the sentence of one frame all ask for the same."""
    standings = [standing_at(track, at) for track in result.tracks]
    return sorted(standings, key=lambda one: (one.state in ("diverged", "undefined"), one.arrival, one.loss))
