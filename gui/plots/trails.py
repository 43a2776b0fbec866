"""Lines that grow along the playback. Each frame draws only what is new."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from engine.arrays import Floats
from engine.descent.track import Course, Track
from gui import theme
from gui.plots.canvas import Canvas
from gui.plots.sheet import Sheet

# A noisy trail with more points than this is drawn thin, and under the others.
MOST_THICK = 1500
MOST_DOTS = 100
Pixels = Callable[[Track, slice], tuple[Floats, Floats]]


def _is_thin(track: Track) -> bool:
    return track.course.total > MOST_THICK and track.course.is_noisy


class Trails:
    def __init__(self, line: Pixels, dots: Pixels | None = None) -> None:
        """With `dots`, a short run gets a dot for each update."""
        self._line, self._dots = line, dots
        self._sheets = {True: Sheet(), False: Sheet()}
        # A course outlives the Results that stream its track, so it names the trail.
        self._drawn: dict[Course, int] = {}

    def paint(self, canvas: Canvas, key: object, tracks: tuple[Track, ...], at: float) -> None:
        self._drawn = {track.course: self._drawn.get(track.course, 0) for track in tracks}
        for thin, sheet in self._sheets.items():
            if counts := {track: track.count_at(at) for track in tracks if _is_thin(track) == thin}:
                courses = [track.course for track in counts]
                sheet.grow(canvas, (key, courses), sum(counts.values()), partial(self._extend, counts))

    def _extend(self, counts: dict[Track, int], canvas: Canvas, since: float | None) -> QRectF:
        used = QRectF()
        for track, count in counts.items():
            part = slice(0 if since is None else max(self._drawn[track.course] - 1, 0), count)
            self._drawn[track.course] = count
            if count - part.start > 1:
                colour, (x, y) = canvas.look.nth(track.course.badge.slot), self._line(track, part)
                canvas.line(x, y, *((theme.tint(colour, 0.6), 1) if _is_thin(track) else (colour, 2.2)))
                if self._dots and track.course.total <= MOST_DOTS:
                    canvas.dots(*self._dots(track, part), colour, 6)
                low, high = (
                    QPointF(ends.reduce(x, initial=x_0), ends.reduce(y))
                    for ends, x_0 in ((np.fmin, 1e7), (np.fmax, -1e7))
                )
                used |= QRectF(low, high).adjusted(-6, -6, 6, 6)
        return used
