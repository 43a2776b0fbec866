"""ROC, precision and recall, and the other curves that a ranking gives."""

from dataclasses import replace
from typing import TypeVar

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from engine.arrays import Floats
from engine.labs.classification.result import PairsResult, Pinned, ScoredResult, ThresholdResult, fixed
from engine.labs.classification.stages import PAIRS, SCORE_KINDS
from engine.metrics.confusion import Score
from engine.metrics.ranking import Ranking
from engine.result import Undefined
from engine.text import N_, _, number, short
from gui import theme
from gui.plots.canvas import Canvas
from gui.plots.labels import along, draw_name
from gui.plots.legend import Key
from gui.plots.plot import Plot
from gui.plots.pointer import Drag
from gui.plots.scale import Scale
from gui.views.classification.cases import drag_threshold, name_room

S = TypeVar("S", bound=ScoredResult)


def rate_scale(title: str) -> Scale:
    return Scale((-0.035, 1.035), title, fixed_ticks=((0, "0"), (0.5, "0.5"), (1, "1")))


def roc_scales() -> tuple[Scale, Scale]:
    return rate_scale(_("false positive rate")), rate_scale(_("true positive rate"))


class RankingPlot(Plot[S]):
    """The ROC curve, unless a subclass says otherwise."""

    about = N_("Recall against the false positive rate, for every threshold. AUC is the area under it.")
    animated = False

    def title(self) -> str:
        return _("ROC curve · AUC {area}").format(area=self.answer(fixed(self.area_of(self.result.scored.ranking))))

    def area_of(self, ranking: Ranking) -> Score:
        return ranking.auc

    def outline(self, ranking: Ranking) -> tuple[Floats, Floats]:
        return ranking.curve.fpr, ranking.curve.tpr

    def chance(self, ranking: Ranking) -> tuple[float, float]:
        return 0, 1

    def scales(self) -> tuple[Scale, Scale]:
        return roc_scales()

    def backdrop_key(self) -> object:
        return self.result.scored, self.result.pinned and self.result.pinned.ranking, self.is_sweeping, self.answer("")

    @property
    def is_sweeping(self) -> bool:
        return False

    def draw_backdrop(self, canvas: Canvas) -> None:
        ranking, pinned, look = self.result.scored.ranking, self.result.pinned, canvas.look
        if isinstance(area := self.area_of(ranking), Undefined):
            canvas.paragraph(canvas.area, area.reason)
            return
        x, y = self.outline(ranking)
        canvas.fill(
            *self.pixels(np.concatenate([[0], x, [1]]), np.concatenate([[0], y, [0]])), theme.tint(look.accent, 0.08)
        )
        if pinned and isinstance(self.area_of(pinned.ranking), Undefined):
            pinned = None
        if pinned:
            canvas.line(*self.pixels([0, 1], self.chance(pinned.ranking)), look.faint, 1, "dot")
            canvas.line(*self.pixels(*self.outline(pinned.ranking)), look.muted, 1.6)
        first, last = self.chance(ranking)
        canvas.line(*self.pixels([0, 1], [first, last]), look.muted, 1, "dash")
        if first == last:
            spot = self.point(0.01, first) - QPointF(0, 9)
        else:  # On the side of the diagonal that the curve leaves free.
            spot = self.point(0.55, 0.55) + (QPointF(6, 12) if area >= 0.5 else QPointF(-46, -12))
        width = canvas.text(spot.x(), spot.y(), _("chance"), look.muted, 12)
        canvas.line(*self.pixels(x, y), theme.blend(look.card, look.accent, 0.25 if self.is_sweeping else 1), 2.4)
        if pinned:
            taken = [*along(*self.pixels(x, y)), QRectF(spot.x(), spot.y() - 8, width, 16)]
            self._name_pinned(canvas, pinned, taken)

    def _name_pinned(self, canvas: Canvas, pinned: Pinned, taken: list[QRectF]) -> None:
        line = along(*self.pixels(*self.outline(pinned.ranking)))
        text = _("pinned: {area}").format(area=self.answer(fixed(self.area_of(pinned.ranking))))
        draw_name(canvas, line[len(line) * 2 // 5].center(), text, 270, taken + line)


class Area(RankingPlot[PairsResult]):
    pass


class Roc(RankingPlot[ThresholdResult]):
    animated = True

    @property
    def is_sweeping(self) -> bool:
        return self.frame.is_playing

    def points(self) -> tuple[Floats, Floats]:
        return self.outline(self.result.scored.ranking)

    def reached(self) -> tuple[Score, Score]:
        return self.result.counts.fpr, self.result.counts.recall

    def grips(self) -> list[QPointF]:
        x, y = self.reached()
        return [] if isinstance(x, Undefined) or isinstance(y, Undefined) else [self.point(x, y)]

    def traced(self) -> int:
        """How many points of the outline the threshold has passed."""
        return self.result.place + 1

    def draw_marks(self, canvas: Canvas) -> None:
        if self.is_sweeping:
            across, up = self.outline(self.result.scored.ranking)
            canvas.line(*self.pixels(across[: self.traced()], up[: self.traced()]), canvas.look.accent, 2.4)

    def draw_labels(self, canvas: Canvas) -> None:
        for spot in self.grips():
            canvas.marker(spot, canvas.look.ink, 13)

    def drag_at(self, point: QPointF) -> Drag | None:
        if isinstance(self.area_of(self.result.scored.ranking), Undefined):
            return None
        return lambda to: self.desk.edits.drag(
            {"threshold": self.result.threshold_of(self.nearest(to, *self.points())[0])}
        )

    def hint_at(self, point: QPointF) -> str:
        place, distance = self.nearest(point, *self.points())
        return _("threshold {value}").format(value=short(self.result.threshold_of(place), 4)) if distance < 30 else ""


class PrecisionRecall(Roc):
    about = N_("Precision against recall, for every threshold. AP, the average precision, is the area under its steps.")

    def title(self) -> str:
        return _("Precision and recall · AP {area}").format(
            area=self.answer(fixed(self.area_of(self.result.scored.ranking)))
        )

    def area_of(self, ranking: Ranking) -> Score:
        return ranking.average_precision

    def outline(self, ranking: Ranking) -> tuple[Floats, Floats]:
        return ranking.curve.precision_steps()

    def chance(self, ranking: Ranking) -> tuple[float, float]:
        return ranking.prevalence, ranking.prevalence

    def scales(self) -> tuple[Scale, Scale]:
        return rate_scale(_("recall")), rate_scale(_("precision"))

    def points(self) -> tuple[Floats, Floats]:
        curve = self.result.scored.ranking.curve
        return curve.tpr, curve.precision

    def reached(self) -> tuple[Score, Score]:
        return self.result.counts.recall, self.result.counts.precision

    def traced(self) -> int:
        return 2 * self.result.place


class ThresholdPlot(Plot[ThresholdResult]):
    animated, has_grid, margins = False, True, (7, 18)

    def grips(self) -> list[QPointF]:
        return [self.grip_on(self.result.threshold)]

    def threshold_scale(self) -> Scale:
        scored = self.result.scored
        return Scale(scored.span, _("threshold on the {score}").format(score=_(SCORE_KINDS[scored.kind])))

    def steps(self, values: Floats) -> tuple[Floats, Floats]:
        """A value holds from its threshold down to the next one."""
        edges = np.concatenate([self.xs.span[1:], self.result.scored.ranking.curve.thresholds[1:], self.xs.span[:1]])
        x, y = np.repeat(edges, 2)[1:-1], np.repeat(values, 2)
        return self.pixels(x[~np.isnan(y)], y[~np.isnan(y)])

    def drag_at(self, point: QPointF) -> Drag | None:
        return drag_threshold(self)


class Tradeoff(ThresholdPlot):
    about = N_("Raising the threshold never raises recall, and usually raises precision.")

    def title(self) -> str:
        return _("Against the threshold")

    def _scores(self) -> list[tuple[Score, Key]]:
        counts, look = self.result.counts, self.look
        return [
            (counts.precision, Key(_("precision"), look.nth(2), "diamond")),
            (counts.recall, Key(_("recall"), look.positive, "circle")),
            (counts.f1, Key(_("F1"), look.nth(7), "triangle")),
        ]

    def legend(self) -> list[Key]:
        return [replace(key, text=f"{key.text} {self.answer(fixed(score))}") for score, key in self._scores()]

    def tick_room(self) -> float:
        return name_room(self.result.scored)

    def scales(self) -> tuple[Scale, Scale]:
        return self.threshold_scale(), rate_scale("")

    def backdrop_key(self) -> object:
        return self.result.scored

    def draw_backdrop(self, canvas: Canvas) -> None:
        curve = self.result.scored.ranking.curve
        for values, key in zip((curve.precision, curve.tpr, curve.f1), self.legend(), strict=True):
            canvas.line(*self.steps(values), key.colour, 2.2)

    def draw_labels(self, canvas: Canvas) -> None:
        self.draw_slider_line(canvas, self.result.threshold)
        for score, key in self._scores():
            if not isinstance(score, Undefined):
                canvas.marker(self.within(self.point(self.result.threshold, score)), key.colour, 13, key.mark)


class Costs(ThresholdPlot):
    about = N_("The cost of all misses and false alarms, for every threshold.")

    def title(self) -> str:
        settings, counts = self.result.settings, self.result.counts
        return _("Cost: {miss} × {fn} misses + {alarm} × {fp} alarms = {cost}").format(
            miss=number(settings.miss_cost),
            fn=counts.fn,
            alarm=number(settings.alarm_cost),
            fp=counts.fp,
            cost=self.answer(number(self.result.cost)),
        )

    def scales(self) -> tuple[Scale, Scale]:
        return self.threshold_scale(), Scale((0, 1.05 * float(self.result.costs.max()) or 1))

    def draw_marks(self, canvas: Canvas) -> None:
        canvas.line(*self.steps(self.result.costs), canvas.look.accent, 2.2)
        self.draw_slider_line(canvas, self.result.threshold)
        canvas.marker(self.point(self.result.threshold, self.result.cost), canvas.look.ink, 12)


class WinRate(Plot[PairsResult]):
    about = N_("The share of random pairs in the right order settles on the AUC.")
    has_grid = True

    def title(self) -> str:
        return _("Share of pairs in the right order")

    def legend(self) -> list[Key]:
        return [
            Key(
                _("AUC {area}").format(area=self.answer(fixed(self.result.scored.ranking.auc))),
                self.look.accent,
                "dash",
            )
        ]

    def scales(self) -> tuple[Scale, Scale]:
        return Scale((0.9, 1.1 * PAIRS), _("pairs drawn"), "log"), rate_scale("")

    def draw_marks(self, canvas: Canvas) -> None:
        count, area = self.result.drawn(self.at), self.result.scored.ranking.auc
        if not isinstance(area, Undefined):
            self.level(canvas, area, canvas.look.accent, 2, "dash")
        rates = self.result.pairs.win_rates[:count]
        canvas.line(*self.pixels(np.arange(count) + 1, rates), canvas.look.ink, 2)
        canvas.marker(self.point(count, rates[-1]), canvas.look.ink, 10)
