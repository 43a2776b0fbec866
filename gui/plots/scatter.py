"""The rows of a sample under a fitted curve."""

import numpy as np

from engine.arrays import Floats, Ints, spread_out
from engine.data.sample import MOST_DRAWN, Sample
from engine.text import N_, _
from gui import theme
from gui.plots.canvas import Canvas
from gui.plots.desk import R
from gui.plots.legend import Key
from gui.plots.plot import Plot
from gui.plots.scale import Scale


def split_keys(has_held: bool = True) -> list[Key]:
    look = theme.current()
    return [Key(_("training"), look.train, "circle"), Key(_("held out"), look.held, "triangle")][: 1 + has_held]


class ScatterPlot(Plot[R]):
    def sample(self) -> Sample:
        raise NotImplementedError

    def scales(self) -> tuple[Scale, Scale]:
        sample = self.sample()
        return Scale(sample.spans[0], sample.features[0]), Scale(sample.spans[1], sample.target)

    def draw_rows(self, canvas: Canvas, sample: Sample, rows: Ints | None, role: str) -> None:
        """`role` is "plain", "train", "held" or "test". Of very many rows, an even choice is drawn."""
        rows = np.arange(len(sample)) if rows is None else rows
        share = min(1.0, MOST_DRAWN / len(self.sample()))
        rows = rows[spread_out(len(rows), max(50, round(share * len(rows))))]
        look, size = canvas.look, 7 if len(self.sample()) <= 100 else 4.5
        x, y = self.pixels(sample.x[rows, 0], sample.y[rows])
        if role in ("plain", "train"):
            canvas.dots(x, y, theme.tint(look.faint, 0.8) if role == "plain" else theme.tint(look.train, 0.5), size)
        else:
            colour, shape = (look.held, "triangle") if role == "held" else (look.test, "diamond")
            canvas.dots(x, y, colour, 11 if len(rows) < 4 else size + 1, shape)


class PredictionPlot(ScatterPlot[R]):
    about = N_("A perfect model would put every row on the dashed line.")

    def scales(self) -> tuple[Scale, Scale]:
        sample = self.sample()
        return Scale(sample.spans[1], sample.target), Scale(sample.spans[1], _("predicted"))

    def draw_marks(self, canvas: Canvas) -> None:
        canvas.stroke(self.area.bottomLeft(), self.area.topRight(), canvas.look.muted, 1, "dash")

    def draw_predictions(self, canvas: Canvas, y: Floats, predicted: Floats, is_held: bool) -> None:
        rows, key = spread_out(len(y), MOST_DRAWN // 2), split_keys()[is_held]
        colour = key.colour if is_held else theme.tint(key.colour, 0.5)
        canvas.dots(*self.pixels(y[rows], predicted[rows]), colour, 7 if len(y) <= 100 else 5, key.mark)
