"""The map of folds by rows, and each fold's score on the same lines."""

from itertools import pairwise

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from engine.arrays import Floats, Span, spread_out
from engine.labs.cv.result import shown
from engine.labs.cv.scoring import FOR_CLASSES, LOSSES, METRICS, Evaluation
from engine.labs.cv.splits import MOST_MAPPED, TESTS, TRAINS, VALIDATES, Strip
from engine.result import Undefined
from engine.text import N_, _, number, short
from gui import theme
from gui.plots.canvas import Canvas, argb
from gui.plots.desk import R
from gui.plots.legend import Key
from gui.plots.plot import Plot
from gui.plots.pointer import Drag
from gui.plots.scale import Scale, log_or_linear
from gui.plots.text import elided, text_width

STRIP = 17


def score_scale(span: Span, metric: str, title: str) -> Scale:
    low, high = span
    return (
        log_or_linear(max(low, 1e-9 * high), high, title)
        if metric in LOSSES and low > 0
        else log_or_linear(low, high, title, allow_log=False)
    )


class FoldPlot(Plot[R]):
    """Folds run down the side. A click chooses one."""

    def evaluation(self) -> Evaluation:
        raise NotImplementedError

    def chosen(self) -> int | None:
        return min(int(self.at), len(self.evaluation().scores) - 1)

    def top_margin(self) -> int:
        return 6 + STRIP * len(self.evaluation().plan.strips)

    def fold_scale(self) -> Scale:
        return Scale((len(self.evaluation().plan.folds) + 0.5, 0.5), _("fold"), "whole")

    def fold_at(self, point: QPointF) -> int:
        return min(max(round(self.value_at(point)[1]), 1), len(self.evaluation().plan.folds)) - 1

    def line_area(self, fold: int) -> QRectF:
        top, bottom = self.py(fold + 0.5), self.py(fold + 1.5)
        extra = max(0, 3 - (bottom - top)) / 2
        return QRectF(self.area.left(), top - extra, self.area.width(), bottom - top + 2 * extra)

    def drag_at(self, point: QPointF) -> Drag | None:
        return lambda to: self.desk.seek(self.fold_at(to))


class FoldMap(FoldPlot[R]):
    about = N_(
        "Each line is one fold: the model is fitted on the training rows, and scored on the rows that are held out."
    )

    def title(self) -> str:
        return _("Which rows each fold holds out")

    def _colours(self) -> tuple[str, str, str, str]:
        look = self.look
        return look.page, theme.blend(look.card, look.train, 0.3), look.held, look.test

    def legend(self) -> list[Key]:
        names = {TRAINS: _("training"), VALIDATES: _("held out")}
        if len(self.evaluation().plan.test):
            names[TESTS] = _("test")
        return [Key(name, self._colours()[role], "square") for role, name in names.items()]

    def scales(self) -> tuple[Scale, Scale]:
        plan = self.evaluation().plan
        is_drawn = len(plan.test) and plan.scheme.name not in ("time-series", "group")
        title = _("rows, in the order of the random split") if is_drawn else _("row number")
        return Scale((0.5, plan.rows + 0.5), title, "whole"), self.fold_scale()

    def backdrop_key(self) -> object:
        return self.evaluation().plan

    def draw_backdrop(self, canvas: Canvas) -> None:
        plan, area, look = self.evaluation().plan, self.area, canvas.look
        pixels = np.array([argb(colour) for colour in self._colours()], dtype=np.uint32)[plan.map]
        canvas.picture(area, pixels, smooth=False)
        if len(plan.folds) > area.height() / 3 and len(plan.folds[0].held) <= 5:
            # So few rows would fall between the pixels.
            places = spread_out(len(plan.folds), MOST_MAPPED)
            held = [plan.folds[place].held for place in places]
            canvas.dots(*self.pixels(np.concatenate(held) + 1, places.repeat(list(map(len, held))) + 1), look.held, 3)
        if (height := area.height() / len(plan.folds)) >= 6:
            gap = 3 if height > 14 else 1
            for fold in range(1, len(plan.folds)):
                canvas.box(
                    QRectF(area.left(), round(area.top() + fold * height - gap / 2), area.width(), gap), look.card
                )
        if area.width() / plan.rows >= 7:
            for row in range(1, plan.rows):
                canvas.box(QRectF(round(self.px(row + 0.5)), area.top(), 1, area.height()), look.card)

    def draw_labels(self, canvas: Canvas) -> None:
        done = self.evaluation()
        for place, strip in enumerate(done.plan.strips):
            self._draw_strip(canvas, strip, QRectF(self.area.left(), 2 + STRIP * place, self.area.width(), STRIP - 3))
        if done.progress < 1:
            waiting = QRectF(self.line_area(len(done.scores)).topLeft(), self.area.bottomRight())
            canvas.box(waiting, theme.tint(canvas.look.card, 0.75))
        if (fold := self.chosen()) is not None and len(done.plan.folds) > 1:
            canvas.box(self.line_area(fold), "", canvas.look.ink, radius=2, width=2)

    def _draw_strip(self, canvas: Canvas, strip: Strip, area: QRectF) -> None:
        look = canvas.look
        codes = strip.codes[self.evaluation().plan.mapped].astype(np.intp)
        colours = look.classes if strip.names else (look.faint, look.line, look.muted)
        canvas.picture(
            area,
            np.array([argb(colour) for colour in colours], dtype=np.uint32)[None, codes % len(colours)],
            smooth=False,
        )
        starts = np.flatnonzero(np.diff(codes, prepend=-1)) if strip.names else codes[:0]
        for start, end in pairwise([*starts.tolist(), len(codes)]):
            name, width = strip.names[codes[start]], area.width() / len(codes)
            if text_width(name, 11) + 6 < (end - start) * width:
                canvas.text(area.left() + (start + end) / 2 * width, area.center().y(), name, look.card, 11, align=0.5)
        canvas.text(
            area.left() - 5, area.center().y(), elided(strip.title, area.left() - 5, 12), look.muted, 12, align=1
        )

    def hint_at(self, point: QPointF) -> str:
        plan = self.evaluation().plan
        row = min(max(round(self.value_at(point)[0]), 1), plan.rows) - 1
        named = [strip.names[int(strip.codes[row])] for strip in plan.strips if strip.names]
        fold = self.fold_at(point)
        held = _("fold {fold} holds out {count}").format(fold=fold + 1, count=number(len(plan.folds[fold].held), 9))
        return " · ".join([_("row {row}").format(row=number(row + 1, 9)), *named, held])


class FoldScores(FoldPlot[R]):
    about = N_("The score of each fold, with their mean, which is the estimate, and their standard deviation.")
    is_answer = True

    def values(self) -> Floats:
        """The scores that the axis must hold."""
        return self.evaluation().values

    def title(self) -> str:
        done = self.evaluation()
        if isinstance(done.mean, Undefined):
            return _("Pooled: {score}").format(score=self.answer(shown(done.pooled)))
        if isinstance(done.spread, Undefined):
            return _("Score {score}").format(score=self.answer(shown(done.mean)))
        return _("Mean {mean} · spread ± {spread}").format(
            mean=self.answer(shown(done.mean)), spread=self.answer(shown(done.spread, 3))
        )

    def scales(self) -> tuple[Scale, Scale]:
        metric, known = self.evaluation().metric, self.values()[~np.isnan(self.values())]
        title, low, high = _(METRICS[metric]), known.min(initial=np.inf), known.max(initial=0)
        if metric in FOR_CLASSES:
            scale = Scale((-0.03, 1.03), title)
        elif metric in LOSSES and high > 30 * np.median(known) > 0:
            scale = score_scale((low, high), metric, title)
        else:
            scale = log_or_linear(min(low, 0), high, title, allow_log=False)
        folds = self.fold_scale()
        return scale, Scale(folds.span, kind="whole")

    def backdrop_key(self) -> object:
        return self.evaluation()

    def draw_backdrop(self, canvas: Canvas) -> None:
        done, look = self.evaluation(), canvas.look
        if not isinstance(done.mean, Undefined):
            if not isinstance(done.spread, Undefined):
                left, right = (self.within(self.point(done.mean + side * done.spread, 0)).x() for side in (-1, 1))
                canvas.box(
                    QRectF(left, self.area.top(), right - left, self.area.height()), theme.tint(look.faint, 0.22)
                )
            self.upright(canvas, done.mean, look.ink, 1.5)
        x, y = self.pixels(done.values, np.arange(len(done.values)) + 1)
        height = self.area.height() / len(done.plan.folds)
        canvas.dots(x, y, look.held, min(11, max(4, 0.6 * height)), "triangle")
        for place in np.isnan(done.values).nonzero()[0] if height >= 12 else ():
            canvas.text(self.area.center().x(), y[place], _("undefined"), look.muted, 12, align=0.5)

    def draw_labels(self, canvas: Canvas) -> None:
        done, fold = self.evaluation(), self.chosen() or 0
        line = self.line_area(fold)
        if len(done.plan.folds) > 1:
            canvas.box(line, "", canvas.look.faint, radius=2)
        if not np.isnan(score := done.values[fold]):
            spot = self.within(self.point(score, fold + 1))
            canvas.marker(spot, canvas.look.held, 12, "triangle", canvas.look.ink)
            # Away from the line of the mean, where there is room.
            is_low = not isinstance(done.mean, Undefined) and score < done.mean
            side = int(spot.x() > self.area.right() - 60 or (is_low and spot.x() > self.area.left() + 60))
            height = min(max(spot.y(), self.area.top() + 7), self.area.bottom() - 7)
            canvas.label(spot.x() + 13 - 26 * side, height, short(score, 4), bold=True, align=side)

    def hint_at(self, point: QPointF) -> str:
        scores = self.evaluation().scores
        fold = min(self.fold_at(point), len(scores) - 1)
        score = scores[fold]
        return (
            score.reason
            if isinstance(score, Undefined)
            else _("fold {fold}: {score}").format(fold=fold + 1, score=shown(score))
        )
