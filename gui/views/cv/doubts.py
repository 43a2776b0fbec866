"""How far an estimate can be trusted: its spread, and the pitfalls."""

import numpy as np
from PySide6.QtCore import QRectF

from engine.arrays import Floats
from engine.labs.cv.result import (
    STORIES,
    PitfallResult,
    TrustResult,
)
from engine.labs.cv.scoring import Evaluation
from engine.text import N_, _, number
from gui import theme
from gui.plots.canvas import Canvas
from gui.plots.legend import Key
from gui.plots.plot import Plot
from gui.plots.scale import Scale
from gui.views.cv.maps import FoldMap, FoldScores, score_scale


class Estimates(Plot[TrustResult]):
    about = N_("Each mark is a whole estimate, from another shuffle of the same rows.")

    def title(self) -> str:
        return _("The same rows and model, reshuffled")

    def legend(self) -> list[Key]:
        return [Key(_("mean ± one standard deviation"), theme.tint(self.look.faint, 0.5), "square")]

    def scales(self) -> tuple[Scale, Scale]:
        result, settings = self.result, self.result.settings
        names = (0, _("Hold-out")), (1, _("{k}-fold").format(k=settings.folds))
        span = float(result.estimates.min()), float(result.estimates.max())
        title = _("estimated {metric}").format(metric=result.setup.metric_title)
        return score_scale(span, result.setup.metric, title), Scale((1.5, -0.5), fixed_ticks=names)

    def draw_marks(self, canvas: Canvas) -> None:
        result, look = self.result, canvas.look
        count = min(int(self.at) + 1, len(result.estimates))
        for row, (mean, spread) in enumerate(zip(result.means(count), result.spreads(count), strict=True)):
            values = result.estimates[:count, row]
            band = QRectF(self.point(mean - spread, row - 0.32), self.point(mean + spread, row + 0.32))
            canvas.box(band, theme.tint(look.faint, 0.22))
            x, y = self.pixels(values, row + np.linspace(-0.27, 0.27, self.result.total)[:count])
            canvas.dots(x, y, look.held, 8, "triangle", look.card)
            canvas.stroke(self.point(mean, row - 0.32), self.point(mean, row + 0.32), look.ink, 1.6)
            canvas.text(
                self.px(mean),
                band.top() - 14,
                self.answer(f"{number(mean)} ± {number(spread, 2)}"),
                size=16,
                bold=True,
                align=0.5,
            )


class FlawedMap(FoldMap[PitfallResult]):
    def evaluation(self) -> Evaluation:
        return self.result.flawed

    def title(self) -> str:
        return _("Flawed: {way}").format(way=_(STORIES[self.result.settings.pitfall][0]))

    def legend(self) -> list[Key]:
        return super().legend()[1:]  # The title leaves room for one.


class HonestMap(FlawedMap):
    def evaluation(self) -> Evaluation:
        return self.result.honest

    def title(self) -> str:
        return _("Honest: {way}").format(way=_(STORIES[self.result.settings.pitfall][1]))


class FlawedScores(FoldScores[PitfallResult]):
    def evaluation(self) -> Evaluation:
        return self.result.flawed

    def values(self) -> Floats:
        return np.concatenate([self.result.flawed.values, self.result.honest.values])


class HonestScores(FlawedScores):
    def evaluation(self) -> Evaluation:
        return self.result.honest
